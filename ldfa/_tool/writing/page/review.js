// Marking images on the review sheet. The page changes no file: it only hands over the list.

const marks = [...document.querySelectorAll("fieldset")];
const actionOf = (mark) => mark.querySelector("input:checked")?.value;
const folderOf = (mark) => mark.querySelector("[list]");

const lacksFolder = (mark) => actionOf(mark) === "move" && !folderOf(mark).value.trim();
const storageKey = document.currentScript.dataset.key;

// An image may be on the sheet twice, and has one mark.
function markedRows() {
  const row = (mark) => [mark.dataset.file, actionOf(mark), actionOf(mark) === "move" ? folderOf(mark).value.trim() : ""];
  return [...new Map(marks.filter(actionOf).map((mark) => [mark.dataset.file, row(mark)])).values()];
}

function setMark(file, action, folder) {
  for (const mark of marks.filter((other) => other.dataset.file === file)) {
    mark.querySelector(`[type=radio][value=${action}]`).checked = true;
    folderOf(mark).required = action === "move";
    if (action === "move") folderOf(mark).value = folder;
  }
}

function showCount() {
  const rows = markedRows(), unfinished = rows.filter(([, action, folder]) => action === "move" && !folder).length;
  document.getElementById("count").textContent = `${rows.length - unfinished} marked${unfinished ? `, and ${unfinished} to move without a folder` : ""}`;
}

// A browser that stores nothing for this page asks before it leaves the marks.
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    onbeforeunload = (event) => void (markedRows().length && event.preventDefault());
  }
}

document.oninput = ({ target }) => {
  const changed = target.closest("fieldset");
  setMark(changed.dataset.file, target.list ? "move" : target.value, folderOf(changed).value);
  if (lacksFolder(changed)) folderOf(changed).focus();
  withStorage((storage) => storage.setItem(storageKey, JSON.stringify(markedRows())));
  showCount();
};

document.getElementById("download").onclick = () => {
  const unfinished = marks.find(lacksFolder);
  if (unfinished) folderOf(unfinished).reportValidity();
  else downloadTable([["file", "action", "move_to"], ...markedRows()], "review.csv");
};

withStorage((storage) => JSON.parse(storage.getItem(storageKey) ?? "[]").forEach((row) => setMark(...row)));
showCount();
