// The rows, and what is known of each. Any training rows come first, and the mapped rows start at firstMapped.

const byId = (id) => document.getElementById(id);
const content = JSON.parse(byId("content").textContent);

function unpacked({ kind, bytes: text }) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = letters.charCodeAt(place);
  return new window[kind](bytes.buffer);
}

const points = unpacked(content.points), size = points.length / 2, firstMapped = size - content.mappedRows;
const rowNumbers = unpacked(content.rowNumbers), nearest = content.nearest && unpacked(content.nearest);
for (const column of content.columns) {
  column.codes = unpacked(column.codes);
  if (column.kind === "numbers") column.values = Float64Array.from(column.texts, (text) => (text.trim() ? Number(text) : NaN));
}
const columnNamed = (name) => content.columns.find((column) => column.name === name);

const state = {
  colouring: null,
  hidden: new Uint8Array(size), // whether each point is of a hidden class, in any colouring
  selected: null, // a set of points
  pinned: null,
  outline: null, // of the lasso, while it is drawn
  showsNames: true,
  captions: [], // as they were last placed
};

const isShown = (point) => !state.hidden[point];
const nameOf = (point) => `${point >= firstMapped ? "row" : "training row"} ${rowNumbers[point]}`;
const cellOf = (column, point) => column.texts[column.codes[point]];

function pointsWhere(test, first = 0) {
  const found = [];
  for (let point = first; point < size; point++) if (isShown(point) && test(point)) found.push(point);
  return found;
}

function nearestInData(point) {
  if (!nearest || point < firstMapped) return [];
  const count = nearest.length / content.mappedRows, start = (point - firstMapped) * count;
  return [...nearest.subarray(start, start + count)].filter(Boolean).map((other) => other - 1);
}

// Whether each point lies exactly on another.
const sharesItsPlace = new Uint8Array(size);
{
  const seen = new Map();
  for (let point = 0; point < size; point++) {
    const x = points[2 * point], other = seen.get(x);
    if (other !== undefined && points[2 * other + 1] === points[2 * point + 1]) {
      sharesItsPlace[point] = sharesItsPlace[other] = 1;
    }
    seen.set(x, point);
  }
}

// Users' text goes into the page only as text nodes, through this.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
