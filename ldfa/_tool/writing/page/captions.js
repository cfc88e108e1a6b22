// The clusters' names. Each stands where it covers no other cluster or name, with a line to its cluster.

const CELL = 8, LINE_HEIGHT = 15, WRAPPED_LETTERS = 26, MANY = 65535, NAME = 65534;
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

// For each cell of the screen, the cluster that lies in it, or MANY.
function occupancy(shown) {
  const across = Math.ceil(view.width / CELL), owners = new Uint16Array(across * Math.ceil(view.height / CELL));
  const sizes = new Map();
  for (const point of shown) {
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

function freeBox(lines, x, y, code, grid) {
  const width = Math.max(...lines.map((line) => pen.measureText(line).width)) + 6, height = LINE_HEIGHT * lines.length + 2;
  for (let reach = 0; reach < 260; reach += 16) {
    for (let turn = 0; turn < (reach ? 16 : 1); turn++) {
      const angle = (turn * Math.PI) / 8 - Math.PI / 2;
      const box = { lines, width, height, left: x + reach * Math.cos(angle) - width / 2, top: y + reach * Math.sin(angle) - height / 2 };
      if (isFree(box, code, grid)) return box;
    }
  }
  return null;
}

// A name for which there is no room is cut to its number, which the legend explains.
function placedCaptions(shown) {
  const grid = occupancy(shown), placed = [];
  for (const [number, mapX, mapY] of content.anchors) {
    const x = toScreenX(mapX), y = toScreenY(mapY), code = clusterCodes.get(number);
    if (!isOnScreen(x, y) || !grid.sizes.has(code)) continue;
    const box = freeBox(wrapped(captions.get(number)), x, y, code, grid) ?? freeBox([number], x, y, code, grid);
    if (!box) continue;
    for (const cell of grid.cellsUnder(box)) grid.owners[cell] = NAME;
    placed.push({ ...box, x, y, number });
  }
  return placed;
}

function paintCaptions(shown) {
  Object.assign(pen, { font: "600 12px system-ui, sans-serif", textBaseline: "top", lineWidth: 1 });
  state.captions = placedCaptions(shown);
  for (const { lines, left, top, width, height, x, y } of state.captions) {
    pen.beginPath();
    pen.moveTo(x, y);
    pen.lineTo(Math.min(Math.max(x, left), left + width), Math.min(Math.max(y, top), top + height));
    pen.stroke();
    pen.fillStyle = "#ffffffcc";
    pen.fillRect(left, top, width, height);
    pen.fillStyle = INK;
    lines.forEach((line, place) => pen.fillText(line, left + 3, top + 2 + place * LINE_HEIGHT));
  }
}
