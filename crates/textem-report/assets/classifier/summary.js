// The headline scores, and where they come from.

const classes = data.classes.map((one, number) => ({ ...one, number }));
const pairs = data.confusion.map(([given, predicted, documents, examples]) => ({
  given: classes[given],
  predicted: classes[predicted],
  documents,
  examples,
}));
const mistakes = pairs.filter(({ given, predicted }) => given !== predicted);
const sureness = (probability) => (probability > 0.99 ? "over 99%" : percent(probability, 0));

/** Shows some documents of one cell of the confusion matrix. */
function openPair({ given, predicted, documents, examples }) {
  const items = examples.map((one) =>
    documentItem(one, one.probability ? `${sureness(one.probability)} sure` : "Among its answers"),
  );
  const some = items.length && items.length < documents ? `${items.length} of ` : "";
  const about = `${some}${counted(documents, "document")}${some && ", drawn at random"}.`;
  const heading = ["Labeled ", isolated(given.name), ", answered ", isolated(predicted.name)];
  showTexts(heading, about, items, "They have no text, or the page had no room for it.");
}

/** A bar that counts one kind of mistake, and opens its texts. */
function mistakeRow(pair, label, most) {
  const attributes = { class: "row opens", "--hue": 35, onclick: () => openPair(pair) };
  return html("li", {}, barRow("button", attributes, label, count(pair.documents), { length: pair.documents / most }));
}

const compared = {
  all: classes.slice(0, data.known_classes),
  noun: "class",
  plural: "classes",
  name: (one) => html("span", { class: "named" }, named(one.name)),
  heading: (one) => isolated(one.name),
  linked: classes,
  title: (one) => one.name,
  example: (share) => (share == null ? "Labeled so" : `Model says so (${sureness((share + 0.5) / 100)})`),
  examples: "These are drawn at random from the documents that have it as their label or answer.",
  lacking: "The page has none of these documents with it as their label or answer.",
};

function tile(name, figure, remark) {
  return html(
    "div",
    { class: "card" },
    html("dt", {}, name),
    html("dd", { class: "figure" }, figure),
    html("dd", { class: "hint" }, remark),
  );
}

const interval = (score) => `95% interval: ${score.interval.map((end) => percent(end)).join(" to ")}`;

function unscoredTiles() {
  const { documents, estimate } = data;
  const remark = estimate && `from labels that were hidden in the fit; ${interval(estimate)}`;
  return [
    tile("Documents", count(documents), "none of them scored"),
    estimate && tile("Estimated accuracy", percent(estimate.accuracy), remark),
  ];
}

function scoreTiles() {
  const commonest = largest(classes.map((one) => one.given)) / data.scored;
  return [
    tile(data.several ? "All labels right" : "Accuracy", percent(data.accuracy), interval(data)),
    data.several
      ? tile("Micro F1", data.micro_f1.toFixed(3), "over all labels; 1 is best")
      : tile("Baseline", percent(commonest), "always the commonest label"),
    tile("Macro F1", data.macro_f1.toFixed(3), "mean over classes; 1 is best"),
    tile("Calibration error", data.calibration_error.toFixed(3), "confidence against accuracy; 0 is best"),
  ];
}

function scoreSource() {
  if (!data.scored) return "Nothing is scored: that needs labeled documents that the model was not trained on.";
  const source = `The scores come from ${counted(data.scored, "labeled document")}`;
  if (data.held_out === data.scored) return `${source}, each judged by a fit that had it hidden.`;
  if (data.held_out)
    return `${source}. Those that it was trained on (${count(data.held_out)}) are scored by a fit that had them hidden.`;
  return `${source} that it was not trained on.`;
}

const { labeled, unlabeled } = data.training;
const learned = `, learned from ${count(labeled)} labeled${unlabeled ? ` and ${count(unlabeled)} unlabeled` : ""} documents`;
fill(
  byId("lead"),
  `A model of ${counted(data.known_classes, "class", "classes")}${labeled ? learned : ""}. ${scoreSource()}`,
);
fill(byId("tiles"), data.scored ? scoreTiles() : unscoredTiles());
document.querySelectorAll(".scored").forEach((part) => (part.hidden = !data.scored));
