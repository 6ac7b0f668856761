// The headline scores, and where they come from.

const classes = data.classes.map((one, number) => ({ ...one, number }));
const mistakes = data.confusion
  .filter(([given, predicted]) => given !== predicted)
  .map(([given, predicted, documents]) => ({ given: classes[given], predicted: classes[predicted], documents }))
  .sort((a, b) => b.documents - a.documents);

function tile(name, figure, remark) {
  return html(
    "div",
    { class: "card" },
    html("dt", {}, name),
    html("dd", { class: "figure" }, figure),
    html("dd", { class: "hint" }, remark),
  );
}

function scoreTiles() {
  const commonest = largest(classes.map((one) => one.given)) / data.scored;
  return [
    tile("Accuracy", percent(data.accuracy), `95% interval: ${data.interval.map((end) => percent(end)).join(" to ")}`),
    tile("Baseline", percent(commonest), "by always giving the commonest label"),
    tile("Macro F1", data.macro_f1.toFixed(3), "every class counts the same; 1 is best"),
    tile("Calibration error", percent(data.calibration_error), "gap between confidence and accuracy"),
  ];
}

function scoreSource() {
  if (!data.scored) return "Nothing is scored: that needs labeled documents that the model was not trained on.";
  const source = `The scores come from ${counted(data.scored, "labeled document")}`;
  if (data.held_out)
    return `${source}. It was trained on ${count(data.held_out)} of them; each is scored by a fit that had it hidden.`;
  return `${source} that it was not trained on.`;
}

const { labeled, unlabeled } = data.training;
const learned = `, learned from ${count(labeled)} labeled${unlabeled ? ` and ${count(unlabeled)} unlabeled` : ""} documents`;
fill(
  byId("lead"),
  `A model of ${counted(data.known_classes, "class", "classes")}${labeled ? learned : ""}. ${scoreSource()}`,
);
fill(byId("tiles"), data.scored ? scoreTiles() : tile("Documents", count(data.documents), "none of them scored"));
document.querySelectorAll(".scored").forEach((part) => (part.hidden = !data.scored));
