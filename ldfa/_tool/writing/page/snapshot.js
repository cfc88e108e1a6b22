// The present view as a PNG, with its whole title and legend.

const TITLE_FONT = "600 16px system-ui, sans-serif", KEY_FONT = "13px system-ui, sans-serif";
const EDGE = 12, TITLE_LINE = 20, KEY_WIDTH = 280, KEY_LINE = 17, SWATCH_ROOM = 17;

// The text in lines that fit. A word is broken only if it is longer than a line.
function linesWithin(text, font, width) {
  pen.font = font;
  const fits = (line) => pen.measureText(line.trimEnd()).width <= width, lines = [""];
  for (const piece of text.split(/(?<=[\s;/_])/).flatMap((word) => (fits(word) ? [word] : [...word]))) {
    if (fits(lines.at(-1) + piece)) lines.push(lines.pop() + piece);
    else lines.push(piece);
  }
  return lines;
}

// The legend's entries and their places, in as many columns of this height as they need.
function laidOutKey(height) {
  const { name, range, hidden } = state.colouring;
  const entries = [
    ...(name ? [{ title: name }] : []),
    ...legendNotes().map((title) => ({ title })),
    ...(range ? [{ title: "", isBar: true }, { title: barEnds().join("  to  ") }] : []),
    ...legendEntries().filter(({ code }) => !hidden.has(code)),
  ];
  let left = 0, top = 0;
  return entries.map((entry) => {
    const lines = linesWithin(entry.title, KEY_FONT, KEY_WIDTH - SWATCH_ROOM - EDGE);
    if (top && top + KEY_LINE * lines.length > height) [left, top] = [left + KEY_WIDTH, 0];
    const placed = { ...entry, lines, left, top };
    top += KEY_LINE * lines.length + 2;
    return placed;
  });
}

function paintKeyEntry(sheet, { lines, left, top, code, isBar }) {
  if (isBar) {
    content.shades.forEach((shade, place) => {
      sheet.fillStyle = shade;
      sheet.fillRect(left + place, top, 2, 14);
    });
  } else if (code !== undefined) {
    sheet.fillStyle = colourOfCode(code);
    sheet.fillRect(left, top + 1, 11, 11);
  }
  sheet.fillStyle = INK;
  lines.forEach((line, place) => sheet.fillText(line, left + (code === undefined ? 0 : SWATCH_ROOM), top + KEY_LINE * place));
}

function savePicture() {
  paint();
  const scale = canvas.width / view.width, key = laidOutKey(view.height);
  const width = view.width + (key.length ? EDGE + key.at(-1).left + KEY_WIDTH : 0);
  const title = linesWithin(document.title, TITLE_FONT, width - 2 * EDGE), top = 2 * EDGE + TITLE_LINE * title.length;
  const picture = element("canvas", { width: width * scale, height: (top + view.height) * scale }), sheet = picture.getContext("2d");
  sheet.fillStyle = "white";
  sheet.fillRect(0, 0, picture.width, picture.height);
  sheet.scale(scale, scale);
  sheet.drawImage(canvas, 0, top, view.width, view.height);
  Object.assign(sheet, { font: TITLE_FONT, textBaseline: "top", fillStyle: INK });
  title.forEach((line, place) => sheet.fillText(line, EDGE, EDGE + TITLE_LINE * place));
  sheet.font = KEY_FONT;
  sheet.translate(view.width + EDGE, top);
  for (const entry of key) paintKeyEntry(sheet, entry);
  picture.toBlob((blob) => downloadFile(blob, "map.png"));
}
