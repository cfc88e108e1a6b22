// What is said of one row: on hover, and in the panel when it is pinned.

const MOST_LISTED = 50, HOVER_LETTERS = 300, HOVER_LINES = 14, LISTED_LETTERS = 140;

const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const swatch = (colour) => element("span", { className: "swatch", style: `background: ${colour}` });
const inFigures = (value) => value.toLocaleString("en", Math.abs(value) < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function thumbnails(point) {
  const packed = content.thumbnails[point - firstMapped];
  return packed ? [element("img", { src: `data:image/jpeg;base64,${packed}`, alt: "" })] : [];
}

// The row's ids, the value that colours it and its text come first, so that a short list has them.
function about(point, mostLetters, mostLines) {
  const coloured = state.colouring.column;
  const columns = [...new Set([...content.ids.map(columnNamed), coloured, columnNamed(content.text), ...content.columns])].filter((column) => column && cellOf(column, point));
  const line = (column) => {
    const name = column.unit ? `${column.name}, ${column.unit}` : column.name;
    return element("div", {}, element("b", {}, `${name}: `), shortened(cellOf(column, point), mostLetters));
  };
  return element("div", { className: "about" }, ...thumbnails(point), ...columns.slice(0, mostLines).map(line));
}

// The part of a row's text in which the search found it, or else its start.
function excerpt(point) {
  const column = columnNamed(content.text), text = column ? cellOf(column, point) : "";
  const start = folded(text).indexOf(folded(byId("search").value).trim().split(/\s/)[0]) - 30;
  return shortened(start > 0 ? `…${text.slice(start)}` : text, LISTED_LETTERS);
}

// A list item for each row, with a button that pins it. A text says more of a row than its classes do.
function rowItems(listed) {
  const naming = [...content.ids, ...(content.text ? [] : content.classes)].map(columnNamed).filter((column) => column && !column.meaning);
  const items = listed.slice(0, MOST_LISTED).map((point) => {
    const cells = naming.map((column) => column.titles[column.codes[point] - 1] ?? cellOf(column, point)).filter(Boolean);
    const words = [nameOf(point), ...cells].join(" · ");
    const onclick = () => {
      pin(point);
      byId("pinned").querySelector("button").focus({ preventScroll: true });
    };
    return element("li", {}, element("button", { onclick }, ...thumbnails(point), swatch(colourOf(point)), words, element("small", {}, excerpt(point))));
  });
  const more = listed.length - items.length;
  return more ? [...items, element("li", {}, `and ${more.toLocaleString("en")} more`)] : items;
}

function pin(point) {
  const panel = byId("pinned");
  state.pinned = point;
  panel.hidden = point === null;
  repaint();
  if (point === null) return;
  bringIntoView(point);
  const list = (id, title, listed) => (listed.length ? [element("h2", {}, title), element("ul", { id }, ...rowItems(listed))] : []);
  const under = pointsUnder(point);
  function unpin() {
    pin(null);
    canvas.focus();
  }
  panel.replaceChildren(
    element("div", { className: "heading" }, element("h2", {}, nameOf(point)), element("button", { onclick: unpin }, "Unpin")),
    about(point, Infinity, Infinity),
    ...list("under", `${counted(under.length, "more row")} in this place`, under),
    ...list("nearest", "Nearest in the data", nearestInData(point)),
    nearest ? "" : element("p", {}, "This page was drawn from coordinates alone, so it can't list the nearest rows in the data."),
  );
  panel.scrollTop = 0;
}

function hover(point, event) {
  const box = byId("hover");
  box.hidden = point === null;
  if (point === null) return;
  const under = pointsUnder(point).length;
  box.replaceChildren(element("b", {}, nameOf(point)), about(point, HOVER_LETTERS, HOVER_LINES), under ? `and ${counted(under, "more row")}: click to list them` : "");
  const beside = (at, length, room) => `${Math.max(0, at + 14 + length > room ? at - 14 - length : at + 14)}px`;
  box.style.left = "0";
  box.style.left = beside(event.clientX, box.offsetWidth, innerWidth);
  box.style.top = beside(event.clientY, box.offsetHeight, innerHeight);
}
