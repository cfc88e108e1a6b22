// The rows, and what is known of each. A point's number runs through all the layers in turn.

const byId = (id) => document.getElementById(id);
const content = JSON.parse(byId("content").textContent);

function unpacked(text, Kind) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = letters.charCodeAt(place);
  return new Kind(bytes.buffer);
}

const points = unpacked(content.points, Float64Array), size = points.length / 2;
const ownLayer = content.layers.at(-1), firstOwn = size - ownLayer.size;
const nearest = content.nearest && unpacked(content.nearest, Int32Array);
for (const coded of [...content.colourings, ...content.layers.flatMap((layer) => layer.columns)]) {
  coded.codes = unpacked(coded.codes, Int32Array);
}

const state = {
  colouring: content.colourings[0],
  hiddenClasses: new Set(),
  selected: null, // a set of points
  pinned: null,
  outline: null, // of the lasso, while it is drawn
  showsNames: true,
};

const isShown = (point) => !state.hiddenClasses.has(state.colouring.codes[point]);
const layerOf = (point) => (point >= firstOwn ? ownLayer : content.layers[0]);
const rowOf = (point) => (point >= firstOwn ? point - firstOwn : point);
const cellOf = (column, point) => column.texts[column.codes[rowOf(point)]];

function pointsWhere(test, first = 0) {
  const found = [];
  for (let point = first; point < size; point++) if (isShown(point) && test(point)) found.push(point);
  return found;
}

function nearestInData(point) {
  if (!nearest || point < firstOwn) return [];
  const count = nearest.length / ownLayer.size, start = rowOf(point) * count;
  return [...nearest.subarray(start, start + count)].filter((other) => other >= 0);
}

// Whether each point has just the place of another.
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
