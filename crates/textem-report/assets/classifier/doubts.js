// The documents that a person should look at.

function showDoubts(id, title, doubts, whyNone) {
  const name = (text) => html("strong", {}, isolated(text));
  const item = (doubt) =>
    documentItem(
      doubt,
      doubt.label == null
        ? "Model says "
        : ["Labeled ", name(doubt.label || "(none)"), doubt.typo ? ", a typo for " : ", model says "],
      name(classes[doubt.predicted].name),
      !doubt.typo && ` (${sureness(doubt.probability)})`,
    );
  fill(byId(id), doubts.length ? doubts.map(item) : html("li", { class: "document" }, whyNone));
  const row = (doubt) => [doubt.label, classes[doubt.predicted].name, doubt.probability, ...documentCells(doubt)];
  const rows = () => [["label", "predicted_label", "predicted_probability", ...DOCUMENT_COLUMNS], ...doubts.map(row)];
  if (doubts.length) savable(id, () => title, rows, false);
}

function whyNoneMislabeled() {
  if (data.scored) return `None of the ${counted(data.scored, "label")} that were checked looks wrong.`;
  if (data.left_out) return "No label was checked: the model was trained on all of them, with none hidden.";
  return "No label was checked: these documents have none.";
}

function whyNoneUnsure() {
  if (data.textless === data.documents) return "No document has any text.";
  if (data.left_out + data.textless >= data.documents) return "The model was trained on all of the documents.";
  return "The model is over 99% sure of every document that it judged.";
}

const [listedDoubts, allDoubts] = [data.mislabeled.length, data.mislabeled_total];
const theRest = html("code", {}, `textem nb explain MODEL INPUT --mislabeled --top ${allDoubts} -o labels.csv`);
if (allDoubts > listedDoubts)
  byId("mislabeled-hint").append(` These are ${listedDoubts} of ${count(allDoubts)}; for all, run `, theRest);
if (data.textless) byId("least-certain-hint").append(` Left out: ${counted(data.textless, "row")} with no text.`);
byId("doubts").hidden = data.no_text;
showDoubts("mislabeled", "Likely mislabeled", data.mislabeled, whyNoneMislabeled());
showDoubts("least-certain", "Least certain", data.least_certain, whyNoneUnsure());
