// The table of classes, and the telling words of the chosen one.

const ratio = (share, total) => (total ? percent(share) : "–");
const classColumns = [
  { name: "Class", key: "number", ascending: true },
  data.scored && [
    { name: "Documents", key: "given", show: (one) => count(one.given) },
    { name: "Precision", key: "precision", ascending: true, show: (one) => ratio(one.precision, one.predicted) },
    { name: "Recall", key: "recall", ascending: true, show: (one) => ratio(one.recall, one.given) },
    { name: "F1", key: "f1", ascending: true, show: (one) => (one.given + one.predicted ? one.f1.toFixed(2) : "–") },
  ],
  classes.some((one) => one.unlabeled) && { name: "Unlabeled", key: "unlabeled", show: (one) => count(one.unlabeled) },
]
  .flat()
  .filter(Boolean);

const classButtons = classes.map((one) => html("button", { onclick: (event) => pick(one, event) }, named(one.name)));
const classRows = classes.map((one) => {
  const cells = classColumns.slice(1).map(({ show }) => html("td", {}, show(one)));
  return html("tr", {}, html("th", { scope: "row" }, classButtons[one.number]), cells);
});
const classHeads = classColumns.map((column) =>
  html("th", { scope: "col" }, html("button", { title: "Sort", onclick: () => sortClasses(column) }, column.name)),
);
const classBody = html("tbody");
let [sortedBy, ascending] = [classColumns[0], true];

/** A second time reverses the order. */
function sortClasses(column) {
  [sortedBy, ascending] = [column, column === sortedBy ? !ascending : Boolean(column.ascending)];
  listClasses();
}

/** Whether each word of a query is in a class's name, or is like one of its telling words. */
function matches(one, query) {
  const words = one.words.map(([word]) => fold(word));
  const hasStem = (piece) =>
    words.some((word) => word.length >= Math.max(4, piece.length - 4) && piece.startsWith(word));
  const has = (piece) => [fold(one.name), ...words].some((text) => text.includes(piece)) || hasStem(piece);
  return has(fold(query)) || (wordsOf(query).length > 0 && wordsOf(query).every(has));
}

function listClasses() {
  classHeads.forEach((head) => head.removeAttribute("aria-sort"));
  classHeads[classColumns.indexOf(sortedBy)].setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const query = byId("filter").value;
  const isNamed = (one) => query.trim() !== "" && fold(one.name).includes(fold(query));
  const listed = classes.filter((one) => matches(one, query)).sort((a, b) => a[sortedBy.key] - b[sortedBy.key]);
  if (!ascending) listed.reverse();
  fill(
    classBody,
    listed.length ? listed.map((one) => classRows[one.number]) : html("tr", {}, html("th", {}, "No match.")),
  );
  if (listed.length) choose(listed.find(isNamed) ?? listed[0]);
}

function showClass() {
  const listed = classButtons.filter((button) => button.isConnected);
  markCurrent(listed, (place) => listed[place] === classButtons[chosen.number]);
  fill(byId("class-name"), "Telling words: ", isolated(chosen.name));
  const most = largest(chosen.words.map(([, weight]) => weight));
  const rows = chosen.words.map(([word, weight]) =>
    barRow("li", {}, named(word), weight < 10 ? weight.toPrecision(2) : count(weight), { length: weight / most }),
  );
  const wordless = data.no_text ? "No word that this page may show sets it apart." : "No word sets it apart.";
  const none = chosen.number < data.known_classes ? wordless : "The model does not have this class.";
  fill(byId("words"), rows.length ? rows : html("li", {}, none));
  const own = mistakes.filter(({ given }) => given === chosen).slice(0, 4);
  const row = (pair) => mistakeRow(pair, named(pair.predicted.name), own[0].documents);
  fill(
    byId("class-mistakes"),
    own.length > 0 && [html("h3", {}, "Mistaken for"), html("ol", { "--label": "50%" }, own.map(row))],
  );
}

fill(
  byId("class-hint"),
  data.scored > 0 &&
    "Precision is how often an answer of this class is right, and recall how much of the class is found. ",
  classColumns.at(-1).key === "unlabeled" &&
    "“Unlabeled” counts the unlabeled documents that the model puts in the class.",
);
arrowKeys(fill(byId("class-table"), html("thead", {}, html("tr", {}, classHeads)), classBody));
const SCORES = ["given", "predicted", "precision", "recall", "f1", "unlabeled"];
const scoreTable = () => [["name", ...SCORES], ...classes.map((one) => [one.name, ...SCORES.map((key) => one[key])])];
savable("class-list", () => "Classes", scoreTable, false);
savable(
  "words",
  () => `Telling words: ${chosen.name}`,
  () => [["word", "weight"], ...chosen.words],
);
numberKeys(byId("class-mistakes"));
byId("filter").oninput = listClasses;
listClasses();
follow(showClass);
