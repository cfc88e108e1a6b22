// The present view as a PNG, with its title and legend.

const TITLE_HEIGHT = 40, KEY_WIDTH = 280, KEY_LINE = 18;

function paintKey(sheet, left) {
  const { name, range } = state.colouring;
  let top = TITLE_HEIGHT;
  const write = (text, indent) => {
    sheet.fillStyle = INK;
    sheet.fillText(shortened(text, 44), left + indent, top, KEY_WIDTH - indent - 16);
    top += KEY_LINE;
  };
  write(name, 0);
  if (range) {
    content.shades.forEach((shade, place) => {
      sheet.fillStyle = shade;
      sheet.fillRect(left + place, top, 2, 14);
    });
    top += KEY_LINE;
    write(barEnds().join("  to  "), 0);
  }
  for (const { title, code } of legendEntries().filter(({ code }) => !state.hiddenClasses.has(code))) {
    sheet.fillStyle = colourOfCode(code);
    sheet.fillRect(left, top + 1, 11, 11);
    write(title, 17);
  }
  for (const note of legendNotes()) write(note, 0);
}

function savePicture() {
  paint();
  const scale = canvas.width / view.width, lines = legendEntries().length + 6, keyed = state.colouring.name || firstMapped;
  const width = view.width + (keyed ? KEY_WIDTH : 0), height = TITLE_HEIGHT + Math.max(view.height, KEY_LINE * lines);
  const picture = element("canvas", { width: width * scale, height: height * scale }), sheet = picture.getContext("2d");
  sheet.scale(scale, scale);
  sheet.fillStyle = "white";
  sheet.fillRect(0, 0, width, height);
  sheet.drawImage(canvas, 0, TITLE_HEIGHT, view.width, view.height);
  Object.assign(sheet, { font: "600 16px system-ui, sans-serif", textBaseline: "top", fillStyle: INK });
  sheet.fillText(document.title, 12, 12, width - 24);
  sheet.font = "13px system-ui, sans-serif";
  if (keyed) paintKey(sheet, view.width + 8);
  picture.toBlob((blob) => downloadFile(blob, "map.png"));
}
