// Which part of the map is on the screen, and which points lie where.

const canvas = byId("map");
const view = { x: 0, y: 0, zoom: 1, width: 1, height: 1, xScale: 1, yScale: 1 };
const MARGIN = content.anchors.length ? 44 : 24, MOST_ZOOM = 1e5; // Names need room.

const bounds = [0, 1].map((axis) => {
  let low = Infinity, high = -Infinity;
  for (let place = axis; place < points.length; place += 2) {
    low = Math.min(low, points[place]);
    high = Math.max(high, points[place]);
  }
  return { middle: (low + high) / 2, span: high - low || 1 };
});

function fitToCanvas() {
  [view.width, view.height] = [canvas.clientWidth, canvas.clientHeight];
  const scales = [view.width, view.height].map((room, axis) => Math.max(1, room - 2 * MARGIN) / bounds[axis].span);
  // Two dimensions share a scale. One dimension and the rows' numbers do not.
  [view.xScale, view.yScale] = content.secondAxis === "row" ? scales : scales.map(() => Math.min(...scales));
}

function showAll() {
  Object.assign(view, { x: bounds[0].middle, y: bounds[1].middle, zoom: 1 });
}

const toScreenX = (x) => view.width / 2 + (x - view.x) * view.xScale * view.zoom;
const toScreenY = (y) => view.height / 2 - (y - view.y) * view.yScale * view.zoom;
const pointX = (point) => toScreenX(points[2 * point]);
const pointY = (point) => toScreenY(points[2 * point + 1]);
const isOnScreen = (x, y) => x >= 0 && y >= 0 && x < view.width && y < view.height;

function pan(right, down) {
  view.x -= right / (view.xScale * view.zoom);
  view.y += down / (view.yScale * view.zoom);
}

function zoomAbout(x, y, factor) {
  pan(view.width / 2 - x, view.height / 2 - y);
  view.zoom = Math.min(MOST_ZOOM, Math.max(0.5, view.zoom * factor));
  pan(x - view.width / 2, y - view.height / 2);
}

function bringIntoView(point) {
  if (!isOnScreen(pointX(point), pointY(point))) [view.x, view.y] = points.subarray(2 * point, 2 * point + 2);
}

// The shown point, from `first` on, whose place on the screen has the lowest finite cost.
function cheapest(cost, first) {
  let best = null, least = Infinity;
  for (let point = first; point < size; point++) {
    const value = isShown(point) ? cost(pointX(point), pointY(point)) : Infinity;
    if (value < least) [best, least] = [point, value];
  }
  return best;
}

// New rows lie over training rows, and are found first.
function pointAt(x, y, reach) {
  const cost = (dotX, dotY) => {
    const squared = (dotX - x) ** 2 + (dotY - y) ** 2;
    return squared <= reach ** 2 ? squared : Infinity;
  };
  return cheapest(cost, firstMapped) ?? (firstMapped ? cheapest(cost, 0) : null);
}

function pointsUnder(point) {
  const x = pointX(point), y = pointY(point);
  return pointsWhere((other) => other !== point && (pointX(other) - x) ** 2 + (pointY(other) - y) ** 2 < 1);
}

function nextPoint(from, right, down) {
  if (from === null) return pointAt(view.width / 2, view.height / 2, Infinity);
  const fromX = pointX(from), fromY = pointY(from);
  const cost = (x, y) => {
    const along = (x - fromX) * right + (y - fromY) * down;
    return along > 0 ? along + 2 * Math.abs((x - fromX) * down - (y - fromY) * right) : Infinity;
  };
  return cheapest(cost, firstMapped) ?? from;
}

function isInside(outline, x, y) {
  let inside = false;
  for (let one = 0, other = outline.length - 1; one < outline.length; other = one++) {
    const start = outline[one], end = outline[other];
    if (start.y > y !== end.y > y && x < start.x + ((y - start.y) * (end.x - start.x)) / (end.y - start.y)) inside = !inside;
  }
  return inside;
}
