// The mouse, fingers and keys on the map.

const STILL = 6, KEY_PAN = 60, KEY_ZOOM = 1.5; // the first two in pixels
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const pressed = new Map(); // where each pointer is
let pressedAt = null; // until the press becomes a drag or a pinch

const placeOf = (event) => ({ x: event.offsetX, y: event.offsetY });
const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
const reachOf = (event) => (event.pointerType === "touch" ? 22 : 9);

function clearAll() {
  byId("search").value = "";
  select(null);
  pin(null);
}

function reset() {
  showAll();
  showEveryClass();
  clearAll();
}

canvas.onpointerdown = (event) => {
  if (event.button) return;
  canvas.setPointerCapture(event.pointerId);
  pressed.set(event.pointerId, placeOf(event));
  pressedAt = pressed.size === 1 ? placeOf(event) : null;
  state.outline = pressedAt && (event.shiftKey || byId("lasso").ariaPressed === "true") ? [pressedAt] : null;
  hover(null);
};

canvas.onpointermove = (event) => {
  const now = placeOf(event), before = pressed.get(event.pointerId);
  if (!before) return hover(event.pointerType === "touch" ? null : pointAt(now.x, now.y, reachOf(event)), event);
  if (pressedAt && apart(now, pressedAt) < STILL) return;
  pressedAt = null;
  pressed.set(event.pointerId, now);
  const other = [...pressed.values()].find((place) => place !== now);
  if (other) zoomAbout(other.x, other.y, apart(now, other) / (apart(before, other) || 1));
  else if (state.outline) state.outline.push(now);
  else pan(now.x - before.x, now.y - before.y);
  repaint();
};

canvas.onpointerup = canvas.onpointercancel = (event) => {
  const { outline } = state, ended = pressed.delete(event.pointerId) && event.type === "pointerup";
  if (ended && pressedAt) {
    pin(pointAt(pressedAt.x, pressedAt.y, reachOf(event)));
  } else if (ended && outline) {
    clearAll();
    select(pointsWhere((point) => isInside(outline, pointX(point), pointY(point)), firstMapped));
  }
  pressedAt = state.outline = null;
  repaint();
};

canvas.onpointerleave = () => hover(null);

canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  // A pinch on a trackpad arrives as small turns of the wheel, with Control.
  const perUnit = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002;
  zoomAbout(event.offsetX, event.offsetY, Math.exp(-event.deltaY * perUnit));
  hover(null);
  repaint();
}, { passive: false });

function zoomByKey(factor) {
  const centre = state.pinned === null ? [view.width / 2, view.height / 2] : [pointX(state.pinned), pointY(state.pinned)];
  zoomAbout(...centre, factor);
}

canvas.onkeydown = (event) => {
  const { key } = event, arrow = ARROWS[key];
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (arrow && event.shiftKey) pan(-KEY_PAN * arrow[0], -KEY_PAN * arrow[1]);
  else if (arrow) pin(nextPoint(state.pinned, ...arrow));
  else if (key === "+" || key === "=") zoomByKey(KEY_ZOOM);
  else if (key === "-") zoomByKey(1 / KEY_ZOOM);
  else if (key === "Enter" && (state.pinned ?? -1) >= firstMapped) select([...new Set(state.selected).add(state.pinned)]);
  else if (key === "Escape") clearAll();
  else if (key === "0") reset();
  else return;
  event.preventDefault();
  repaint();
};
