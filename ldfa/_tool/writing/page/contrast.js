// What sets the selected rows apart from the other rows that are shown.

const MOST_WORDS = 8, MOST_TRAITS = 6, LEAST_EFFECT = 0.3;
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}";
const WORD = new RegExp(`[${UNSPACED}]{1,2}|\\p{L}[\\p{L}\\p{M}\\p{N}]+`, "gu");

const percent = (share) => `${Math.round(100 * share)}%`;
const effectOfShares = (inside, outside) => (inside - outside) / Math.sqrt((inside * (1 - inside) + outside * (1 - outside)) / 2 + 0.01);
const strongestFirst = (traits) => traits.filter(({ effect }) => effect >= LEAST_EFFECT).sort((one, other) => other.effect - one.effect);

// How many of these rows have each of the column's texts.
function tally(column, rows) {
  const counts = new Float64Array(column.texts.length);
  for (const point of rows) counts[column.codes[point]]++;
  return counts;
}

function sharesOf(names, [inside, outside], [chosen, rest]) {
  return [...inside.keys()].filter((code) => inside[code] && names[code]).map((code) => {
    const share = inside[code] / chosen.length, other = outside[code] / (rest.length || 1);
    const figures = rest.length ? `${percent(share)} against ${percent(other)}` : percent(share);
    return { name: names[code], share, count: inside[code], effect: effectOfShares(share, other), figures };
  });
}

function classShares(column, sides) {
  const names = column.texts.map((text, code) => text && (classTitle(column, code) ?? text));
  return sharesOf(names, sides.map((rows) => tally(column, rows)), sides);
}

function wordShares(column, sides) {
  if (!column.words) {
    const codes = new Map(), dropped = new Set(content.stopWords);
    const codeOf = (word) => {
      if (!codes.has(word)) codes.set(word, codes.size);
      return codes.get(word);
    };
    column.wordsOfText = column.texts.map((text) => [...new Set(text.toLowerCase().match(WORD))].filter((word) => !dropped.has(word)).map(codeOf));
    column.words = [...codes.keys()];
  }
  const counts = sides.map((rows) => {
    const rowsWith = new Float64Array(column.words.length);
    for (const point of rows) for (const word of column.wordsOfText[column.codes[point]]) rowsWith[word]++;
    return rowsWith;
  });
  return sharesOf(column.words, counts, sides).filter(({ count }) => count >= Math.min(2, sides[0].length));
}

function meanContrast(column, sides) {
  const [inside, outside] = sides.map((rows) => {
    const values = rows.map((point) => column.values[column.codes[point]]).filter((value) => !Number.isNaN(value));
    const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
    return { mean, variance: values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length };
  });
  const effect = Math.abs(inside.mean - outside.mean) / Math.sqrt((inside.variance + outside.variance) / 2);
  const name = `${inside.mean > outside.mean ? "high" : "low"} ${column.name}`;
  return { name, effect, figures: `${inFigures(inside.mean)} against ${inFigures(outside.mean)}` };
}

function otherTraits(column, sides) {
  if (column.meaning || column.name === content.text || [...content.classes, ...content.ids].includes(column.name)) return [];
  if (column.kind === "numbers") return [meanContrast(column, sides)];
  if (column.kind === "texts") return [];
  return strongestFirst(classShares(column, sides)).slice(0, 1).map((trait) => ({ ...trait, name: `${column.name}: ${trait.name}` }));
}

function contrast(selected) {
  const chosen = selected.filter((point) => point >= firstMapped);
  if (!chosen.length) return [];
  const sides = [chosen, pointsWhere((point) => !state.selected.has(point), firstMapped)];
  const item = ({ name, figures }) => element("li", { className: "trait" }, element("span", {}, name), element("span", {}, figures));
  const part = (title, traits) => (traits.length ? [element("h3", {}, title), element("ul", {}, ...traits.map(item))] : []);
  const commonest = (name) => classShares(columnNamed(name), sides).sort((one, other) => other.share - one.share).slice(0, 3);
  const text = columnNamed(content.text), others = strongestFirst(content.columns.flatMap((column) => otherTraits(column, sides)));
  return [
    ...part("Words: selected rows against the rest", text ? strongestFirst(wordShares(text, sides)).slice(0, MOST_WORDS) : []),
    ...part("Columns: selected rows against the rest", others.slice(0, MOST_TRAITS)),
    ...content.classes.filter(columnNamed).flatMap((name) => part(`${name}: selected rows against the rest`, commonest(name))),
    ...(content.lacksFeatures ? [element("p", {}, "This page doesn't hold the features, so it can't compare them. To add a table's features, run ldfa embed with --hover all.")] : []),
  ];
}
