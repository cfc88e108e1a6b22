// Finding rows by what is typed. An exact match wins over a part of a word.

const MOST_WORDS_SEARCHED = 12, LETTER = `(?![${UNSPACED}])[\\p{L}\\p{N}]`;
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().trim();
const searched = content.columns.filter(({ meaning, kind }) => !meaning && kind !== "numbers");
const everyPoint = [...rowNumbers.keys()];
const foldedTexts = (column) => (column.folded ??= column.texts.map(folded));
const isCell = (term) => searched.some((column) => (column.known ??= new Set(foldedTexts(column))).has(term));

// The points with a cell that passes the test. A training row is found only by its id.
function withCell(test, columns = searched) {
  const hits = columns.map((column) => foldedTexts(column).map((text) => text && test(text)));
  const passes = (point) => columns.some(({ name, codes }, place) => hits[place][codes[point]] && (point >= firstMapped || content.ids.includes(name)));
  return everyPoint.filter(passes);
}

// The points that one of these terms names: as a whole cell, or as the row's number.
function namedBy(terms) {
  const wanted = new Set(terms), cells = withCell((text) => wanted.has(text));
  const names = new Set(terms.filter((term) => !isCell(term)).map((term) => term.replace(/^(?=\d)|row:? ?/, "row ")));
  return [...cells, ...everyPoint.filter((point) => names.has(nameOf(point)))];
}

// The points that this word names or whose text has it, or else those that have it within a word.
function holding(word) {
  const whole = new RegExp(`(?<!${LETTER})${word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(?!${LETTER})`, "u");
  const texts = searched.filter(({ name }) => name === content.text);
  const exact = [...namedBy([word]), ...withCell((text) => whole.test(text), texts)];
  return new Set(exact.length ? exact : withCell((text) => text.includes(word)));
}

// The query is tried as one name, then as words that a row must all hold, and then as a list.
function matches(query) {
  const words = query.split(/\s+/), named = words.length > 1 ? namedBy([query]) : [];
  if (named.length) return named;
  const [first, ...others] = words.slice(0, MOST_WORDS_SEARCHED).map(holding);
  const withAll = [...first].filter((point) => others.every((found) => found.has(point)));
  if (withAll.length) return withAll;
  const items = query.split(/\s*[,;]\s*/);
  const byItem = items.map((item) => (isCell(item) ? [item] : item.match(/(training )?row:? ?\d+|\S+/g) ?? []));
  return namedBy(byItem.flat());
}

const search = (typed) => select(folded(typed) ? matches(folded(typed)) : null);
