// The confusion matrix, and the commonest mistakes.

const MATRIX_CLASSES = 30;

/** All classes that occur or, of very many, those in the commonest mistakes. */
function matrixClasses() {
  const occurring = classes.filter((one) => one.given + one.predicted > 0);
  if (occurring.length <= MATRIX_CLASSES) return occurring;
  byId("confusion-hint").append(
    ` Of ${count(occurring.length)} classes, these ${MATRIX_CLASSES} are in the commonest mistakes.`,
  );
  const confused = new Set([...mistakes.flatMap(({ given, predicted }) => [given, predicted]), ...occurring]);
  return [...confused].slice(0, MATRIX_CLASSES);
}

const pairTable = (listed) => [
  ["label", "predicted_label", "documents"],
  ...listed.map(({ given, predicted, documents }) => [given.name, predicted.name, documents]),
];

function showConfusion() {
  const listed = matrixClasses();
  const cells = new Map(pairs.map((pair) => [`${pair.given.number} ${pair.predicted.number}`, pair]));
  const cell = (row, column) => {
    const [given, predicted] = [listed[row], listed[column]];
    const pair = cells.get(`${given.number} ${predicted.number}`);
    const documents = pair?.documents ?? 0;
    const title = `Labeled ${given.name}, answered ${predicted.name}: ${counted(documents, "document")}`;
    return {
      text: documents ? count(documents) : "",
      heat: Math.sqrt(documents / (given.given || 1)),
      title,
      wrong: row !== column,
      onclick: pair && (() => openPair(pair)),
    };
  };
  const names = listed.map((one) => one.name);
  fill(byId("confusion"), matrix(names.map(named), names, cell));
  if (data.several) byId("confusion-hint").append(" A missed label is paired with each that was added.");
  byId("confusion-hint").append(` ${PICK}`);
  numberKeys(byId("confusion"));
  cueOverflow(byId("confusion"));
  savable(
    "confusion",
    () => "Confusion matrix",
    () => pairTable(pairs),
  );
  // A few classes leave room for the matrix under their table.
  if (classes.length <= 6) {
    byId("confusion-card").classList.replace("card", "inset");
    byId("classes-card").append(byId("confusion-card"));
  }
}

function showMistakes() {
  const label = ({ given, predicted }) => html("span", {}, named(given.name), " → ", named(predicted.name));
  const row = (pair) => mistakeRow(pair, label(pair), mistakes[0].documents);
  fill(byId("confusions"), mistakes.length ? mistakes.slice(0, 8).map(row) : html("li", {}, "It made no mistake."));
  numberKeys(byId("confusions"));
  savable(
    "confusions",
    () => "The commonest mistakes",
    () => pairTable(mistakes),
  );
}

showConfusion();
showMistakes();
