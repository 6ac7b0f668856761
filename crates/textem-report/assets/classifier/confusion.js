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

function showConfusion() {
  const listed = matrixClasses();
  const counts = new Map(data.confusion.map(([given, predicted, documents]) => [`${given} ${predicted}`, documents]));
  const cell = (row, column) => {
    const [given, predicted] = [listed[row], listed[column]];
    const documents = counts.get(`${given.number} ${predicted.number}`) ?? 0;
    const title = `Labeled ${given.name}, answered ${predicted.name}: ${counted(documents, "document")}`;
    return {
      text: documents ? count(documents) : "",
      heat: Math.sqrt(documents / (given.given || 1)),
      title,
      wrong: row !== column,
    };
  };
  const names = listed.map((one) => one.name);
  fill(byId("confusion"), matrix(names.map(clipped), names, cell));
  // A few classes leave room for the matrix under their table.
  if (classes.length <= 6) {
    byId("confusion-card").classList.replace("card", "inset");
    byId("classes-card").append(byId("confusion-card"));
  }
}

function showMistakes() {
  const row = ({ given, predicted, documents }) => {
    const pair = html("span", { class: "named" }, clipped(given.name), "→", clipped(predicted.name));
    return barRow("li", { "--hue": 35 }, pair, count(documents), { length: documents / mistakes[0].documents });
  };
  fill(byId("confusions"), mistakes.length ? mistakes.slice(0, 8).map(row) : html("li", {}, "It made no mistake."));
}

showConfusion();
showMistakes();
