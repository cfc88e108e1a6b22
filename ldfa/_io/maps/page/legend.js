// The legend, and the switch for the colour.

const MOST_IN_LEGEND = 200;

function classItem(name, code, count) {
  const toggle = element("button", { ariaPressed: `${!state.hiddenClasses.has(code)}`, title: name }, swatch(colourOfCode(code)), shortened(name, 100));
  toggle.onclick = () => {
    if (!state.hiddenClasses.delete(code)) state.hiddenClasses.add(code);
    toggle.ariaPressed = `${!state.hiddenClasses.has(code)}`;
    repaint();
  };
  const onclick = () => select(pointsWhere((point) => state.colouring.codes[point] === code, firstOwn));
  return element("li", {}, toggle, element("button", { onclick, ariaLabel: `Select the ${counted(count, "row")} of ${name}` }, count.toLocaleString("en")));
}

function colourBar(range) {
  const ends = range.map((end) => element("span", {}, `${Number(end.toPrecision(4))}`));
  return [
    element("div", { className: "bar", style: `background: linear-gradient(to right, ${content.shades})` }),
    element("div", { className: "ends" }, ...ends),
  ];
}

function showLegend() {
  const { name, classes = [], range, codes } = state.colouring, counts = new Map();
  for (const code of codes.subarray(firstOwn)) counts.set(code, (counts.get(code) ?? 0) + 1);
  const captions = new Map(/^(ldfa_)?cluster$/.test(name) ? content.captions.map(([text]) => [text.split(":")[0], text]) : []);
  const items = classes.slice(0, MOST_IN_LEGEND).map((own, code) => classItem(captions.get(own) ?? own, code, counts.get(code) ?? 0));
  if (counts.has(-1)) items.push(classItem("(no value)", -1, counts.get(-1)));
  if (classes.length > MOST_IN_LEGEND) items.push(element("li", {}, `and ${classes.length - MOST_IN_LEGEND} more: search for them`));
  byId("legend").hidden = !name;
  byId("legend").replaceChildren(element("h2", {}, name), ...(range ? colourBar(range) : []), element("ul", {}, ...items));
}

function colourBy(place) {
  state.colouring = content.colourings[place];
  state.hiddenClasses.clear();
  showLegend();
  select(state.selected && [...state.selected]);
  pin(state.pinned);
}
