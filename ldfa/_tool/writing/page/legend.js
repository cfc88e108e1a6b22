// The legend, and the switch for the colour.

const MOST_IN_LEGEND = 200;
const classTitle = (column, text) => (column.name === content.clusterColumn && captions.get(text)) || text;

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
  const classes = column.texts.slice(1).map((text) => classTitle(column, text));
  return { name: column.name, classes, codes: Int32Array.from(column.codes, (code) => code - 1) };
}

function barEnds() {
  const { range: [low, high], extremes: [least, most] } = state.colouring;
  return [
    least < low ? `≤ ${inFigures(low)} (down to ${inFigures(least)})` : inFigures(low),
    most > high ? `≥ ${inFigures(high)} (up to ${inFigures(most)})` : inFigures(high),
  ];
}

function legendEntries() {
  const { name, classes = [], codes } = state.colouring, counts = new Map();
  for (const code of codes.subarray(firstMapped)) counts.set(code, (counts.get(code) ?? 0) + 1);
  const entries = classes.slice(0, MOST_IN_LEGEND).map((title, code) => ({ title, code, count: counts.get(code) ?? 0 }));
  return name && counts.has(-1) ? [...entries, { title: "(no value)", code: -1, count: counts.get(-1) }] : entries;
}

const legendNotes = () => (firstMapped ? ["Outlined dots are the new rows.", "Faint dots are the training rows."] : []);

function hideClasses(codes) {
  state.hiddenClasses = new Set(codes);
  for (const toggle of byId("legend").querySelectorAll("[aria-pressed]")) toggle.ariaPressed = `${!state.hiddenClasses.has(Number(toggle.value))}`;
  showSelection();
}

function showAlone(code) {
  const others = [-1, ...(state.colouring.classes ?? content.shades).keys()].filter((other) => other !== code);
  const isAlone = !state.hiddenClasses.has(code) && others.every((other) => state.hiddenClasses.has(other));
  hideClasses(isAlone ? [] : others);
}

function classItem({ title, code, count }) {
  function toggle() {
    if (state.hiddenClasses.has(code)) state.hiddenClasses.delete(code);
    else state.hiddenClasses.add(code);
    hideClasses(state.hiddenClasses);
  }
  function selectAll() {
    if (state.hiddenClasses.has(code)) toggle();
    byId("search").value = "";
    select(pointsWhere((point) => state.colouring.codes[point] === code, firstMapped));
  }
  return element(
    "li",
    {},
    element("button", { onclick: toggle, ariaPressed: "true", value: code, title }, swatch(colourOfCode(code)), shortened(title, 100)),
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
  state.colouring = colouringBy(columnNamed(name));
  const { classes = [], range } = state.colouring, items = legendEntries().map(classItem);
  if (classes.length > MOST_IN_LEGEND) items.push(element("li", {}, `and ${classes.length - MOST_IN_LEGEND} more: search for them`));
  const notes = legendNotes().map((note) => element("div", {}, note));
  byId("legend").hidden = !name && !notes.length;
  byId("legend").replaceChildren(element("h2", {}, state.colouring.name), ...notes, ...(range ? colourBar() : []), element("ul", {}, ...items));
  hideClasses([]);
  pin(state.pinned);
}
