// Handing rows and pictures to the person, as files.

// A spreadsheet would run a cell that starts like a formula.
function asCell(text, separator) {
  const risky = /^\s*[=+\-@]/.test(text) && Number.isNaN(Number(text)) && /[^\s+\-/]/.test(text);
  const inert = risky ? `'${text}` : text;
  return /["\r\n;]/.test(inert) || inert.includes(separator) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

const asTable = (rows, separator) => rows.map((row) => `${row.map((cell) => asCell(`${cell}`, separator)).join(separator)}\r\n`).join("");

function downloadFile(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// The mark at the start tells Excel that the file is UTF-8.
const downloadTable = (rows, name) => downloadFile(new Blob(["\ufeff", asTable(rows, ",")], { type: "text/csv" }), name);
