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

const classButtons = classes.map((one) => {
  const onclick = (event) => {
    choose(one);
    reveal(byId("detail"), event);
  };
  return html("button", { class: "clip", title: one.name, onclick }, html("bdi", {}, one.name));
});
const classRows = classes.map((one) => {
  const cells = classColumns.slice(1).map(({ show }) => html("td", {}, show(one)));
  return html("tr", {}, html("th", { scope: "row" }, classButtons[one.number]), cells);
});
const classHeads = classColumns.map((column) =>
  html("th", { scope: "col" }, html("button", { title: "Sort", onclick: () => listClasses(column) }, column.name)),
);
const classBody = html("tbody");
let sortedBy = classColumns[0];

function listClasses(column) {
  sortedBy = column;
  classHeads.forEach((head) => head.removeAttribute("aria-sort"));
  classHeads[classColumns.indexOf(column)].setAttribute("aria-sort", column.ascending ? "ascending" : "descending");
  const query = byId("filter").value.trim().toLowerCase();
  const matches = (one) =>
    [one.name, ...one.words.map(([word]) => word)].some((text) => text.toLowerCase().includes(query));
  const listed = classes.filter(matches).sort((a, b) => (a[column.key] - b[column.key]) * (column.ascending ? 1 : -1));
  fill(
    classBody,
    listed.length ? listed.map((one) => classRows[one.number]) : html("tr", {}, html("th", {}, "No match.")),
  );
  if (listed.length) choose(listed[0]);
}

function showClass() {
  const listed = classButtons.filter((button) => button.isConnected);
  markCurrent(listed, (place) => listed[place] === classButtons[chosen.number]);
  fill(byId("class-name"), "Telling words: ", html("bdi", {}, chosen.name));
  const most = largest(chosen.words.map(([, weight]) => weight));
  const rows = chosen.words.map(([word, weight]) =>
    barRow("li", {}, clipped(word), weight < 10 ? weight.toPrecision(2) : count(weight), { length: weight / most }),
  );
  const wordless = data.no_text ? "No word that this page may show sets it apart." : "No word sets it apart.";
  const none = chosen.number < data.known_classes ? wordless : "The model does not have this class.";
  fill(byId("words"), rows.length ? rows : html("li", {}, none));
  const own = mistakes.filter(({ given }) => given === chosen).slice(0, 4);
  const row = ({ predicted, documents }) =>
    barRow("li", {}, clipped(predicted.name), count(documents), { length: documents / own[0].documents });
  fill(
    byId("class-mistakes"),
    own.length > 0 && [html("h3", {}, "Mistaken for"), html("ol", { "--hue": 35, "--label": "50%" }, own.map(row))],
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
byId("filter").oninput = () => listClasses(sortedBy);
listClasses(sortedBy);
follow(showClass);
