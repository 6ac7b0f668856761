// The chosen topic: its words and its typical documents.

const rankedWords = () =>
  chosen
    .ranked(byId("relevance").value)
    .map(([place, here]) => ({ word: data.words[place][0], here, all: data.words[place][1] }));

function showWords() {
  const slider = byId("relevance");
  const relevance = `λ = ${(slider.value / slider.max).toFixed(1)}`;
  slider.setAttribute("aria-valuetext", relevance);
  fill(byId("lambda"), relevance);
  const words = rankedWords();
  const most = largest(words.map(({ all }) => all));
  const row = ({ word, here, all }) => {
    const title = `${percent(here / largest([all]), 0)} of this word's use is in this topic`;
    const value = here < 1 && here > 0 ? here.toPrecision(1) : count(here);
    return barRow("li", { title }, named(word), value, { length: here / most, behind: all / most });
  };
  fill(byId("words"), words.map(row));
}

function flawNotice() {
  if (chosen.unused) return "This topic is nearly unused. A model with fewer topics may serve as well.";
  if (chosen.junk) return "Some of this topic's words look like pieces of links, addresses or encoded data.";
  const twin = html(
    "button",
    { class: "link", onclick: (event) => pick(topics[chosen.twin], event) },
    `Show topic ${chosen.twin}`,
  );
  return [`This topic has nearly the same words as topic ${chosen.twin}. `, twin];
}

function showTopic() {
  const rank = `number ${count(bySize.indexOf(chosen) + 1)} of ${count(topics.length)} by size`;
  fill(byId("topic-name"), compared.heading(chosen));
  fill(byId("topic-size"), `${percent(chosen.share)} of the training text, ${rank}`);
  fill(byId("topic-flaw"), chosen.flaw && html("p", { class: "warning" }, flawNotice()));
  fill(byId("typical-name"), `Typical of topic ${chosen.number}: `, isolated(chosen.label));
  const items = chosen.documents.map((one) => documentItem(one, `${percent(one.share, 0)} this topic`));
  fill(
    byId("typical"),
    items.length ? items : html("li", { class: "document" }, "No document has much of this topic."),
  );
  showWords();
}

byId("relevance").value = data.step;
byId("relevance").oninput = showWords;
byId("previous").onclick = (event) => pick(topics.at(chosen.number - 1), event);
byId("next").onclick = (event) => pick(topics[(chosen.number + 1) % topics.length], event);
byId("previous").hidden = byId("next").hidden = topics.length === 1;
if (data.no_text) {
  byId("typical-card").hidden = true;
  byId("reading").className = "stack";
}
const wordTable = () => [["word", "in_topic", "in_all"], ...rankedWords().map(Object.values)];
const typicalTable = () => [
  ["share", ...DOCUMENT_COLUMNS],
  ...chosen.documents.map((one) => [one.share, ...documentCells(one)]),
];
savable("words", () => `Words of topic ${chosen.number}`, wordTable);
savable("typical", () => `Typical of topic ${chosen.number}`, typicalTable, false);
follow(showTopic);
