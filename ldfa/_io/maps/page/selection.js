// Selecting rows, by a search or a lasso, and handing them over.

function select(chosen) {
  state.selected = chosen && new Set(chosen);
  byId("selection").hidden = !chosen;
  byId("count").textContent = chosen ? `${counted(chosen.length, "row")} selected` : "";
  byId("found").replaceChildren(...rowItems(chosen ?? []));
  repaint();
}

const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

// Rows that hold every word, in any column. Those with a cell that is just the query come first.
function search(query) {
  const whole = folded(query).trim(), columns = ownLayer.columns.filter((column) => !content.scores.includes(column.name));
  if (!whole) return select(null);
  const holding = (test) => {
    const hits = columns.map((column) => (column.folded ??= column.texts.map(folded)).map(test));
    return (point) => columns.some((column, place) => hits[place][column.codes[point - firstOwn]]);
  };
  const words = whole.split(/\s+/).map((word) => holding((text) => text.includes(word)));
  const isCell = holding((text) => text === whole), row = Number(whole.replace(/^row /, "")) - 1;
  const isExact = (point) => isCell(point) || (point - firstOwn === row && (!columns.length || whole.startsWith("row")));
  const partly = pointsWhere((point) => !isExact(point) && words.every((holds) => holds(point)), firstOwn);
  select(pointsWhere(isExact, firstOwn).concat(partly));
}

// A spreadsheet would run a cell that starts like a formula.
function asCell(text, separator) {
  const risky = /^\s*[=+\-@]/.test(text) && Number.isNaN(Number(text)) && /[^\s+\-/]/.test(text);
  const inert = risky ? `'${text}` : text;
  return /["\r\n;]/.test(inert) || inert.includes(separator) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function selectedRows(separator) {
  const { columns } = ownLayer, axes = content.secondAxis === "row" ? ["dim1"] : ["dim1", "dim2"];
  const cells = (point) => [rowOf(point) + 1, ...columns.map((column) => cellOf(column, point)), ...axes.map((_, axis) => points[2 * point + axis])];
  const rows = [["row", ...columns.map((column) => column.name), ...axes], ...[...state.selected].sort((a, b) => a - b).map(cells)];
  return rows.map((row) => `${row.map((cell) => asCell(`${cell}`, separator)).join(separator)}\r\n`).join("");
}

function download() {
  // The mark at the start tells Excel that the file is UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", selectedRows(",")], { type: "text/csv" }));
  element("a", { href, download: "selected-rows.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function copy() {
  try {
    await navigator.clipboard.writeText(selectedRows("\t"));
    byId("count").textContent = `${counted(state.selected.size, "row")} copied`;
  } catch {
    byId("count").textContent = "This browser won't copy here. Download the rows instead.";
  }
}
