// Marking images on the review sheet. The page changes no file: it only hands over the list.

const marks = [...document.querySelectorAll("fieldset")];
const actionOf = (mark) => mark.querySelector("input:checked")?.value;
const folderOf = (mark) => mark.querySelector("[list]");

function markedRows() {
  const row = (mark) => [mark.dataset.file, actionOf(mark), actionOf(mark) === "move" ? folderOf(mark).value : ""];
  return [...new Map(marks.filter(actionOf).map((mark) => [mark.dataset.file, row(mark)])).values()];
}

// An image may be on the sheet twice, and has one mark.
document.oninput = ({ target }) => {
  const changed = target.closest("fieldset"), action = target.list ? "move" : target.value, folder = folderOf(changed).value;
  for (const mark of marks.filter((other) => other.dataset.file === changed.dataset.file)) {
    mark.querySelector(`[type=radio][value=${action}]`).checked = true;
    folderOf(mark).value = folder;
  }
  document.getElementById("count").textContent = `${markedRows().length} marked`;
};

document.getElementById("download").onclick = () => downloadTable([["file", "action", "move_to"], ...markedRows()], "review.csv");
