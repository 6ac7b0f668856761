// The topics, which of them is chosen, and the list of their sizes.

const WORDLESS = "(only rare words)";
const topics = data.topics.map((topic, number) => {
  const ranked = (step) => topic.rankings[step].map((place) => topic.words[place]);
  const top = ranked(data.step).map(([word]) => data.words[word][0]);
  // Hue follows the direction on the map, so neighbors look alike. Yellow is skipped: it is for warnings.
  const [x, y] = topic.circle ?? [50, 40];
  const hue = Math.round(280 + (Math.atan2(y - 40, x - 50) * 135) / Math.PI);
  const twin = topic.twin != null ? `duplicate of ${topic.twin}` : null;
  const flaw = topic.unused ? "nearly unused" : topic.junk ? "junk words" : twin;
  return { ...topic, number, ranked, top, hue, flaw, label: topic.name ?? (top.slice(0, 3).join(", ") || WORDLESS) };
});
const bySize = topics.toSorted((a, b) => b.share - a.share);

choose(bySize[0]);

function topicName(topic, label = topic.label) {
  const number = html("span", { class: "number", "--hue": topic.hue }, topic.number);
  return html("span", { class: "named" }, number, named(label));
}

const compared = {
  all: topics,
  noun: "topic",
  plural: "topics",
  name: topicName,
  heading: (topic) => [`Topic ${topic.number}: `, isolated(topic.label)],
  linked: topics,
  title: (topic) => `Topic ${topic.number}: ${topic.label}`,
  example: (share) => `${share}% this topic`,
  examples: "These are the documents that are most about it.",
  lacking: "The page has none of these documents that is much about it.",
};

function topicRow(topic, value, length) {
  const onclick = (event) => pick(topic, event);
  const name = topicName(topic, topic.name ?? (topic.top.slice(0, 5).join(", ") || WORDLESS));
  if (topic.flaw) name.append(html("span", { class: "flag" }, topic.flaw));
  return barRow("button", { "--hue": topic.hue, onclick }, name, value, { length });
}

function showSummary() {
  const flawed = topics.filter((topic) => topic.flaw).length;
  const shown = `${counted(topics.length, "topic")} in ${counted(data.documents, "document")}.`;
  const name = isolated(bySize[0].label);
  fill(
    byId("lead"),
    shown,
    topics.length > 1 && [" The largest, “", name, `”, has ${percent(bySize[0].share)} of the training text.`],
    data.unknown > 0 && ` ${counted(data.unknown, "document has", "documents have")} no word that the model knows.`,
    flawed > 0 && ` ${counted(flawed, "topic is", "topics are")} flagged as junk, duplicate or nearly unused.`,
  );
}

function showSizes() {
  const rows = bySize.map((topic) => topicRow(topic, percent(topic.share), topic.share / bySize[0].share));
  const row = ({ number, name, share, top, flaw }) => [number, name, share, top.join(" "), flaw];
  const table = () => [["topic", "name", "share", "words", "flag"], ...bySize.map(row)];
  savable("topic-list", () => "All topics", table);
  arrowKeys(fill(byId("topic-list"), rows));
  follow(() => markCurrent(rows, (place) => bySize[place] === chosen));
}

showSummary();
showSizes();
follow(() => document.querySelectorAll(".topical").forEach((part) => part.style.setProperty("--hue", chosen.hue)));
