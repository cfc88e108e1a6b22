// Selecting rows, by a search, a lasso or the legend, and handing them over.

// The rows of a hidden class stay chosen, but count only while they are shown.
const selectedPoints = () => [...(state.selected ?? [])].filter(isShown);

function showSelection() {
  const chosen = selectedPoints(), hidden = (state.selected?.size ?? 0) - chosen.length;
  byId("selection").hidden = !state.selected;
  byId("count").textContent = `${counted(chosen.length, "row")} selected${hidden ? `, and ${hidden.toLocaleString("en")} hidden` : ""}`;
  byId("contrast").replaceChildren(...contrast(chosen));
  byId("found").replaceChildren(...rowItems(chosen));
  repaint();
}

function select(chosen) {
  state.selected = chosen && new Set(chosen);
  showSelection();
}

const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const searched = content.columns.filter(({ meaning, kind }) => !meaning && kind !== "numbers");

function rowsHolding(test) {
  const hits = searched.map((column) => (column.folded ??= column.texts.map(folded)).map(test));
  return (point) => searched.some((column, place) => hits[place][column.codes[point]]);
}

// Selects the rows with a cell that equals the query, then those that hold all its words.
// If there are none, the query is taken for a list, such as of ids.
function search(query) {
  const whole = folded(query).trim();
  if (!whole) return select(null);
  const rows = Array.from({ length: size - firstMapped }, (_, row) => firstMapped + row);
  const isCell = rowsHolding((text) => text === whole), row = Number(whole.replace(/^row /, "")) - 1;
  const isExact = (point) => isCell(point) || (point - firstMapped === row && (!searched.length || whole.startsWith("row")));
  const words = whole.split(/\s+/).slice(0, 12).map((word) => rowsHolding((text) => text.includes(word)));
  const found = [...rows.filter(isExact), ...rows.filter((point) => words.every((holds) => holds(point)))];
  const listed = new Set([...whole.split(/\s*[,;]\s*/), ...whole.split(/[\s,;]+/)]);
  select(found.length ? found : rows.filter(rowsHolding((text) => text && listed.has(text))));
}

function selectedRows() {
  const { columns } = content, axes = content.secondAxis === "row" ? ["dim1"] : ["dim1", "dim2"];
  const cells = (point) => [rowOf(point) + 1, ...columns.map((column) => cellOf(column, point)), ...axes.map((_, axis) => points[2 * point + axis])];
  return [["row", ...columns.map((column) => column.name), ...axes], ...selectedPoints().sort((a, b) => a - b).map(cells)];
}

const download = () => downloadTable(selectedRows(), "selected-rows.csv");

async function copy() {
  try {
    await navigator.clipboard.writeText(asTable(selectedRows(), "\t"));
    byId("count").textContent = `${counted(selectedPoints().length, "row")} copied`;
  } catch {
    byId("count").textContent = "This browser does not allow copying from this page. Download the rows instead.";
  }
}
