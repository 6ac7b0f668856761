// The headline scores, and where they come from.

const classes = data.classes.map((one, number) => ({ ...one, number }));
const mistakes = data.confusion
  .filter(([given, predicted]) => given !== predicted)
  .map(([given, predicted, documents]) => ({ given: classes[given], predicted: classes[predicted], documents }))
  .sort((a, b) => b.documents - a.documents);

const compared = {
  all: classes.slice(0, data.known_classes),
  noun: "class",
  plural: "classes",
  name: (one) => html("span", { class: "named" }, clipped(one.name)),
  heading: (one) => html("bdi", {}, one.name),
  explain: (unit) =>
    `Each class's percentage of the documents in each ${unit}, by their labels or else the model's answers.`,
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
    tile("Accuracy", percent(data.accuracy), interval(data)),
    tile("Baseline", percent(commonest), "always the commonest label"),
    tile("Macro F1", data.macro_f1.toFixed(3), "mean over classes; 1 is best"),
    tile("Calibration error", percent(data.calibration_error), "confidence against accuracy"),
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
