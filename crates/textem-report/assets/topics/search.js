// Finds a word, and the topics that use it.

const SUGGESTIONS = 6;
const fold = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize()
    .toLowerCase()
    .replaceAll("_", " ");
let foldedWords;

/** The word itself, then longer words that start with it, then its stem, then words that hold it. */
function findWords(query) {
  foldedWords ??= data.words.map(([word]) => fold(word));
  const isStem = (word) => query.startsWith(word) && word.length >= Math.max(4, query.length - 4);
  const closeness = (word) =>
    [word === query, word.startsWith(query), isStem(word), word.includes(query)].indexOf(true);
  return foldedWords
    .map((word, place) => ({ entry: data.words[place], rank: closeness(word) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank || b.entry[1] - a.entry[1])
    .slice(0, SUGGESTIONS)
    .map(({ entry }) => entry);
}

function showMatches(entries) {
  const uses = html("div");
  const pick = (place) => {
    const [word, , shares] = entries[place];
    const row = ([number, share]) => topicRow(topics[number], `${share}%`, share / 100, () => choose(topics[number]));
    chips.forEach((chip, other) => chip.setAttribute("aria-pressed", other === place));
    fill(uses, hint("Where “", html("bdi", {}, word), "” is used:"), shares.map(row));
    spotlight(shares.filter(([, share]) => share >= shares[0][1] / 10).map(([number]) => number));
  };
  const chips = entries.map(([word], place) => html("button", { dir: "auto", onclick: () => pick(place) }, word));
  fill(byId("found"), html("div", { class: "chips" }, chips), uses);
  pick(0);
}

byId("search").oninput = ({ target }) => {
  const query = fold(target.value.trim());
  const entries = query ? findWords(query) : [];
  if (entries.length) return showMatches(entries);
  const searched = `${count(data.words.length)} of the model's ${counted(data.vocabulary, "word")}`;
  fill(byId("found"), query ? hint(`No such word. This page holds ${searched}.`) : null);
  spotlight(null);
};
byId("search").addEventListener("keydown", ({ key, isComposing }) => {
  if (key === "Enter" && !isComposing) byId("found").querySelector(".row")?.click();
});
