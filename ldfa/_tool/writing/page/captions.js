// The clusters' names. Each stands where it covers no other cluster or name, with a line to its cluster.

const CELL = 8, LINE_HEIGHT = 15, WRAPPED_LETTERS = 26, FURTHEST = 120, MANY = 65535, NO_CLUSTER = "-1";
const captions = new Map(content.captions);
const clusterCodes = new Map(content.captions.map(([number], place) => [number, place + 1]));
const clusterOf = unpacked(content.clusters);

function wrapped(text) {
  const lines = [];
  for (const word of text.split(/(?<=,) /)) {
    if (lines.length && lines.at(-1).length + word.length < WRAPPED_LETTERS) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

// For each cell of the screen, the cluster that lies in it, or MANY. A name may cover rows in no cluster.
function occupancy(shown) {
  const across = Math.ceil(view.width / CELL), owners = new Uint16Array(across * Math.ceil(view.height / CELL));
  const sizes = new Map();
  for (const point of shown) {
    if (clusterOf[point] === clusterCodes.get(NO_CLUSTER)) continue;
    const cell = Math.floor(pointY(point) / CELL) * across + Math.floor(pointX(point) / CELL);
    const cluster = clusterOf[point] || MANY;
    if (!owners[cell]) sizes.set(cluster, (sizes.get(cluster) ?? 0) + 1);
    owners[cell] = owners[cell] && owners[cell] !== cluster ? MANY : cluster;
  }
  function* cellsUnder({ left, top, width, height }) {
    for (let y = Math.floor(top / CELL); y * CELL < top + height; y++) {
      for (let x = Math.floor(left / CELL); x * CELL < left + width; x++) yield y * across + x;
    }
  }
  return { owners, sizes, cellsUnder };
}

function isFree(box, code, { owners, sizes, cellsUnder }) {
  if (box.left < 0 || box.top < 0 || box.left + box.width > view.width || box.top + box.height > view.height) return false;
  let hidden = 0;
  for (const cell of cellsUnder(box)) {
    if (owners[cell] && owners[cell] !== code) return false;
    if (owners[cell] === code) hidden++;
  }
  return hidden <= 0.05 * sizes.get(code);
}

const sideOf = ([start, end], { x, y }) => Math.sign((end.x - start.x) * (y - start.y) - (end.y - start.y) * (x - start.x));
const linesCross = (one, other) => sideOf(one, other[0]) !== sideOf(one, other[1]) && sideOf(other, one[0]) !== sideOf(other, one[1]);

// A line that passes through a box crosses one of its diagonals.
function crossesBox(line, { left, top, width, height }) {
  const diagonal = (from, to) => [{ x: left, y: from }, { x: left + width, y: to }];
  return linesCross(line, diagonal(top, top + height)) || linesCross(line, diagonal(top + height, top));
}

function clash(one, other) {
  const overlap = one.left < other.left + other.width && other.left < one.left + one.width && one.top < other.top + other.height && other.top < one.top + one.height;
  return overlap || linesCross(one.line, other.line) || crossesBox(one.line, other) || crossesBox(other.line, one);
}

// The nearest free box for these lines of text, with its line from the cluster's anchor.
function freeBox(lines, { number, x, y }, grid, placed) {
  const width = Math.max(...lines.map((line) => pen.measureText(line).width)) + 6, height = LINE_HEIGHT * lines.length + 2;
  const others = [...placed.values()].filter((other) => other.number !== number);
  // A small cluster among many would be hard to trace along a long line.
  const furthest = grid.sizes.size > 12 ? FURTHEST / 2 : 2 * FURTHEST;
  for (let gap = -CELL; gap <= furthest; gap += CELL) {
    for (let turn = 0; turn < (gap < 0 ? 1 : 16); turn++) {
      const angle = (turn * Math.PI) / 8 - Math.PI / 2, away = gap < 0 ? 0 : 1;
      const left = x + away * (gap + width / 2) * Math.cos(angle) - width / 2, top = y + away * (gap + height / 2) * Math.sin(angle) - height / 2;
      const end = { x: Math.min(Math.max(x, left), left + width), y: Math.min(Math.max(y, top), top + height) };
      const box = { number, lines, width, height, left, top, line: [{ x, y }, end] };
      if (isFree(box, clusterCodes.get(number), grid) && !others.some((other) => clash(box, other))) return box;
    }
  }
  return null;
}

// Every cluster gets its number, which the legend explains, and then its name if there is still room.
function placedCaptions(shown) {
  const grid = occupancy(shown), placed = new Map();
  const anchors = content.anchors.map(([number, x, y]) => ({ number, x: toScreenX(x), y: toScreenY(y) }));
  const visible = anchors.filter(({ number, x, y }) => isOnScreen(x, y) && grid.sizes.has(clusterCodes.get(number)));
  for (const linesOf of [(number) => [number], (number) => wrapped(captions.get(number))]) {
    for (const anchor of visible) {
      const box = freeBox(linesOf(anchor.number), anchor, grid, placed);
      if (box) placed.set(anchor.number, box);
    }
  }
  return [...placed.values()];
}

function paintCaptions(shown) {
  Object.assign(pen, { font: "600 12px system-ui, sans-serif", textBaseline: "top", lineWidth: 1 });
  state.captions = placedCaptions(shown);
  for (const { lines, left, top, width, height, line } of state.captions) {
    pen.beginPath();
    for (const { x, y } of line) pen.lineTo(x, y);
    pen.stroke();
    pen.fillStyle = "#ffffffcc";
    pen.fillRect(left, top, width, height);
    pen.fillStyle = INK;
    lines.forEach((line, place) => pen.fillText(line, left + 3, top + 2 + place * LINE_HEIGHT));
  }
}
