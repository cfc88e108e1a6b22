// Painting the canvas.

const pen = canvas.getContext("2d");
const MOST_SMOOTH_DOTS = 6000, MOST_RINGS = 2000, MOST_CIRCLED = 30, FAINT = 0.25, INK = "#202020", GREY = "#b0b0b0";

function colourOfCode(code) {
  if (code < 0) return state.colouring.classes?.length === 0 && !firstMapped ? content.palette[0] : GREY;
  if (code === state.colouring.unclustered) return GREY;
  if (state.colouring.range) return content.shades[code];
  return content.palette[code] ?? `hsl(${(code * 137.508) % 360} 65% ${32 + (code % 3) * 12}%)`;
}

const colourOf = (point) => colourOfCode(state.colouring.codes[point]);
const isFaint = (point) => (state.selected ? !state.selected.has(point) : point < firstMapped);

// In the file's order, the last class would hide those that it is mixed with.
const drawingOrder = Uint32Array.from({ length: size }, (_, point) => point);
for (let place = size - 1, random = 1; place > 0; place--) {
  random = (random * 48271) % 2147483647;
  const other = random % (place + 1);
  [drawingOrder[place], drawingOrder[other]] = [drawingOrder[other], drawingOrder[place]];
}

function circle(point, radius) {
  pen.beginPath();
  pen.arc(pointX(point), pointY(point), radius, 0, 2 * Math.PI);
}

function paintSmoothly(shown, radius) {
  for (const point of shown) {
    const faint = isFaint(point), isNew = firstMapped && point >= firstMapped;
    pen.globalAlpha = faint ? FAINT : 0.9;
    pen.fillStyle = colourOf(point);
    circle(point, radius + (!faint && (isNew || state.selected) ? 1 : 0));
    pen.fill();
    if (isNew) pen.stroke();
  }
  pen.globalAlpha = 1;
}

// A colour over white, as the four bytes of a pixel.
function asPixel(colour, strength) {
  pen.fillStyle = colour;
  const channels = pen.fillStyle.match(/\w\w/g).map((hex) => 255 - strength * (255 - parseInt(hex, 16)));
  return new Uint32Array(Uint8Array.from([...channels, 255]).buffer)[0];
}

// Setting pixels is many times quicker than filling a path for each dot.
function paintQuickly(shown, radius, density) {
  const image = pen.createImageData(canvas.width, canvas.height), pixels = new Uint32Array(image.data.buffer);
  const width = canvas.width, offsets = [], known = new Map(), reach = Math.ceil(radius * density);
  for (let down = -reach; down <= reach; down++) {
    for (let right = -reach; right <= reach; right++) {
      if (Math.hypot(right, down) <= radius * density) offsets.push(down * width + right);
    }
  }
  for (const point of shown) {
    const faint = isFaint(point), key = 2 * state.colouring.codes[point] + (faint ? 1 : 0);
    if (!known.has(key)) known.set(key, asPixel(colourOf(point), faint ? FAINT : 1));
    const x = Math.round(pointX(point) * density), pixel = known.get(key);
    const centre = Math.round(pointY(point) * density) * width + x;
    if (x >= reach && x < width - reach) for (const offset of offsets) pixels[centre + offset] = pixel;
  }
  pen.putImageData(image, 0, 0);
}

function paintPin(radius) {
  for (const other of nearestInData(state.pinned)) {
    circle(other, radius + 1.5);
    pen.moveTo(pointX(other), pointY(other));
    pen.lineTo(pointX(state.pinned), pointY(state.pinned));
    pen.stroke();
  }
  Object.assign(pen, { lineWidth: 2.5, fillStyle: colourOf(state.pinned) });
  circle(state.pinned, radius + 4);
  pen.fill();
  pen.stroke();
}

function paint() {
  const density = Math.min(devicePixelRatio, 2), faint = [], strong = [];
  [canvas.width, canvas.height] = [view.width * density, view.height * density];
  if (!canvas.width || !canvas.height) return;
  pen.scale(density, density);
  pen.strokeStyle = INK;
  for (const point of drawingOrder) {
    if (isShown(point) && isOnScreen(pointX(point), pointY(point))) (isFaint(point) ? faint : strong).push(point);
  }
  const count = faint.length + strong.length, room = Math.sqrt((view.width * view.height) / size);
  const radius = Math.min(7, Math.max(1, Math.min(4, 0.15 * room)) * view.zoom ** 0.4);
  if (count <= MOST_SMOOTH_DOTS) {
    paintSmoothly(faint.concat(strong), radius);
  } else if (strong.length <= MOST_SMOOTH_DOTS) {
    paintQuickly(faint, radius, density);
    paintSmoothly(strong, Math.max(radius, 1.5));
  } else {
    paintQuickly(faint.concat(strong), radius, density);
  }
  const stacked = strong.filter((point) => sharesItsPlace[point]);
  for (const point of stacked.slice(0, MOST_RINGS)) {
    pen.strokeStyle = colourOf(point);
    circle(point, radius + 2.5);
    pen.stroke();
  }
  pen.strokeStyle = INK;
  if (state.selected && strong.length <= MOST_CIRCLED) {
    pen.lineWidth = 1.5;
    for (const point of strong) {
      circle(point, radius + 7);
      pen.stroke();
    }
  }
  if (state.showsNames) paintCaptions(faint.concat(strong));
  if (state.pinned !== null) paintPin(radius);
  if (state.outline) {
    pen.beginPath();
    for (const { x, y } of state.outline) pen.lineTo(x, y);
    pen.closePath();
    pen.stroke();
  }
}

let frame = null;
function repaint() {
  frame ??= requestAnimationFrame(() => {
    frame = null;
    paint();
    canvas.dataset.ready = "true";
  });
}
