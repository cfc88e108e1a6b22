// The legend, and the switch for the colour.

const MOST_IN_LEGEND = 200;
const colourings = new Map(); // those that were used, by their column, each with its hidden classes
const classTitle = (column, code) => (column.name === content.clusterColumn && captions.get(column.texts[code])) || column.titles[code - 1];

// The ends are the 1st and 99th percentiles of the first layer with any, so that outliers don't flatten the rest.
function byNumber(column) {
  const all = Float64Array.from(column.codes, (code) => column.values[code]);
  const sorted = (values) => values.filter(Number.isFinite).sort();
  const every = sorted(all), ruling = [sorted(all.subarray(0, firstMapped)), every].find((values) => values.length) ?? [0];
  const inner = [0.01, 0.99].map((share) => ruling[Math.round(share * (ruling.length - 1))]);
  const [low, high] = inner[0] < inner[1] ? inner : [ruling[0], ruling.at(-1)];
  const shade = (value) => (Number.isNaN(value) ? -1 : 254 * Math.min(1, Math.max(0, (value - low) / (high - low || 1))));
  const name = [column.name, column.unit].filter(Boolean).join(", ");
  return { name, range: [low, high], extremes: [every[0], every.at(-1)], codes: Int16Array.from(all, shade) };
}

function colouringBy(column) {
  if (!column) return { name: "", classes: [], codes: new Int8Array(size).fill(-1) };
  if (column.kind === "numbers") return byNumber(column);
  const texts = column.texts.slice(1), classes = texts.map((_, code) => classTitle(column, code + 1));
  const unclustered = column.name === content.clusterColumn ? texts.indexOf(NO_CLUSTER) : -1;
  return { name: column.name, classes, unclustered, codes: Int32Array.from(column.codes, (code) => code - 1) };
}

function barEnds() {
  const { range: [low, high], extremes: [least, most] } = state.colouring;
  return [
    least < low ? `≤ ${inFigures(low)} (down to ${inFigures(least)})` : inFigures(low),
    most > high ? `≥ ${inFigures(high)} (up to ${inFigures(most)})` : inFigures(high),
  ];
}

const otherHiders = () => [...colourings.values()].filter((other) => other !== state.colouring && other.hidden.size);
const isHiddenBy = (hiders, point) => hiders.some(({ hidden, codes }) => hidden.has(codes[point]));

// The counts leave out the rows that another colouring hides.
function legendEntries() {
  const { name, classes = [], codes } = state.colouring, counts = new Map(), hiders = otherHiders();
  for (let point = firstMapped; point < size; point++) {
    if (!isHiddenBy(hiders, point)) counts.set(codes[point], (counts.get(codes[point]) ?? 0) + 1);
  }
  const entries = classes.slice(0, MOST_IN_LEGEND).map((title, code) => ({ title, code, count: counts.get(code) ?? 0 }));
  return name && counts.has(-1) ? [...entries, { title: "(no value)", code: -1, count: counts.get(-1) }] : entries;
}

function hiddenNote({ name, classes = [], hidden }) {
  const shown = classes.filter((_, code) => !hidden.has(code));
  return shown.length === 1 ? `Only ${name}: ${shown[0]}.` : `Some rows are hidden by ${name}.`;
}

const legendNotes = () => [...otherHiders().map(hiddenNote), ...(firstMapped ? ["Outlined dots are the new rows.", "Faint dots are the training rows."] : [])];

function hideClasses(codes) {
  const hidden = (state.colouring.hidden = new Set(codes)), hiders = [state.colouring, ...otherHiders()];
  state.hidden = state.hidden.map((_, point) => isHiddenBy(hiders, point));
  for (const toggle of byId("legend").querySelectorAll("[aria-pressed]")) toggle.ariaPressed = `${!hidden.has(Number(toggle.value))}`;
  showSelection();
}

function showEveryClass() {
  for (const { hidden } of colourings.values()) hidden.clear();
  colourBy(byId("colour").value);
}

function showAlone(code) {
  const { classes, hidden } = state.colouring;
  const others = [-1, ...(classes ?? content.shades).keys()].filter((other) => other !== code);
  const isAlone = !hidden.has(code) && others.every((other) => hidden.has(other));
  hideClasses(isAlone ? [] : others);
}

function classItem({ title, code, count }) {
  function toggle() {
    const { hidden } = state.colouring;
    if (hidden.has(code)) hidden.delete(code);
    else hidden.add(code);
    hideClasses(hidden);
  }
  function selectAll() {
    if (state.colouring.hidden.has(code)) toggle();
    byId("search").value = "";
    select(pointsWhere((point) => state.colouring.codes[point] === code, firstMapped));
  }
  return element(
    "li",
    {},
    element("button", { onclick: toggle, ariaPressed: "true", value: code }, swatch(colourOfCode(code)), title),
    element("button", { onclick: selectAll, ariaLabel: `Select the ${counted(count, "row")} of ${title}` }, count.toLocaleString("en")),
    element("button", { onclick: () => showAlone(code), className: "alone", ariaLabel: `Show only ${title}` }, "only"),
  );
}

function colourBar() {
  return [
    element("div", { className: "bar", style: `background: linear-gradient(to right, ${content.shades})` }),
    element("div", { className: "ends" }, ...barEnds().map((end) => element("span", {}, end))),
  ];
}

function colourBy(name) {
  if (!colourings.has(name)) colourings.set(name, { ...colouringBy(columnNamed(name)), column: columnNamed(name), hidden: new Set() });
  state.colouring = colourings.get(name);
  const { classes = [], range } = state.colouring, items = legendEntries().map(classItem);
  if (classes.length > MOST_IN_LEGEND) items.push(element("li", {}, `and ${classes.length - MOST_IN_LEGEND} more: search for them`));
  const notes = legendNotes().map((note) => element("div", {}, note));
  if (otherHiders().length) notes.push(element("button", { onclick: showEveryClass }, "Show all rows"));
  byId("legend").hidden = !name && !notes.length;
  byId("legend").replaceChildren(element("h2", {}, state.colouring.name), ...notes, ...(range ? colourBar() : []), element("ul", {}, ...items));
  hideClasses(state.colouring.hidden);
  pin(state.pinned);
}
