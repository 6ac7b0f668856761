// The documents that a person should look at.

function showDoubts(list, doubts) {
  const name = (text) => html("strong", {}, html("bdi", {}, text));
  const item = (doubt) =>
    documentItem(
      doubt,
      doubt.label == null ? "Model says " : ["Labeled ", name(doubt.label), ", model says "],
      name(classes[doubt.predicted].name),
      ` (${doubt.probability > 0.99 ? "over 99%" : percent(doubt.probability, 0)})`,
    );
  fill(list, doubts.length ? doubts.map(item) : html("li", { class: "document" }, "There are none."));
}

byId("doubts").hidden = data.no_text;
showDoubts(byId("mislabeled"), data.mislabeled);
showDoubts(byId("least-certain"), data.least_certain);
