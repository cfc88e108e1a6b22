// What is said of one row: on hover, and in the panel when it is pinned.

const MOST_LISTED = 50, HOVER_LETTERS = 300;

const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const swatch = (colour) => element("span", { className: "swatch", style: `background: ${colour}` });
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function thumbnails(point) {
  const packed = layerOf(point).thumbnails[rowOf(point)];
  return packed ? [element("img", { src: `data:image/jpeg;base64,${packed}`, alt: "" })] : [];
}

function about(point, mostLetters) {
  const layer = layerOf(point);
  const cells = layer.columns.map((column) => [column.name, shortened(cellOf(column, point), mostLetters)]);
  const lines = [[layer.heading, `${rowOf(point) + 1}`], ...cells.filter(([, cell]) => cell)];
  const line = ([name, cell]) => element("div", {}, element("b", {}, `${name}: `), cell);
  return element("div", { className: "about" }, ...lines.map(line), ...thumbnails(point));
}

// Each is a button that pins its row.
function rowItems(listed) {
  const items = listed.slice(0, MOST_LISTED).map((point) => {
    const layer = layerOf(point), cells = layer.columns.slice(0, 3).map((column) => cellOf(column, point));
    const words = shortened([`${layer.heading} ${rowOf(point) + 1}`, ...cells.filter(Boolean)].join(" · "), HOVER_LETTERS);
    const onclick = () => {
      pin(point);
      byId("pinned").querySelector("button").focus();
    };
    return element("li", {}, element("button", { onclick, title: words }, ...thumbnails(point), swatch(colourOf(point)), words));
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
  panel.replaceChildren(
    about(point, Infinity),
    element("button", { onclick: () => (pin(null), canvas.focus()) }, "Unpin"),
    ...list("under", `${counted(under.length, "more row")} in this place`, under),
    ...list("nearest", "Nearest in the data", nearestInData(point)),
    nearest ? "" : element("p", {}, "This page was drawn from coordinates alone, so it doesn't know the row's nearest in the data."),
  );
  panel.parentElement.scrollTop = 0;
}

function hover(point, event) {
  const box = byId("hover");
  box.hidden = point === null;
  if (point === null) return;
  const under = pointsUnder(point).length;
  box.replaceChildren(about(point, HOVER_LETTERS), under ? `and ${counted(under, "more row")}: click to list them` : "");
  const beside = (at, own, room) => `${Math.max(0, at + 14 + own > room ? at - 14 - own : at + 14)}px`;
  box.style.left = "0";
  box.style.left = beside(event.clientX, box.offsetWidth, innerWidth);
  box.style.top = beside(event.clientY, box.offsetHeight, innerHeight);
}
