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

function selectedRows() {
  const { columns } = content, axes = content.secondAxis === "row" ? ["dim1"] : ["dim1", "dim2"];
  const cells = (point) => [point < firstMapped ? nameOf(point) : rowNumbers[point], ...columns.map((column) => cellOf(column, point)), ...axes.map((_, axis) => points[2 * point + axis])];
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
