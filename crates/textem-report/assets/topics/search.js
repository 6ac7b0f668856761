// Finds words, and the topics that use them.

const SUGGESTIONS = 6;
let [foldedWords, forms] = [];

/** The word itself, then longer words that start with it, then its stem, then words that hold it. */
function findWords(query) {
  foldedWords ??= data.words.map(([word]) => fold(word));
  forms ??= new Map(data.forms.map(([form, place]) => [fold(form), place]));
  const isStem = (word) =>
    query.startsWith(word) && word.length >= Math.max(4, query.length - 4) && !query.includes(" ");
  const closeness = (word, place) =>
    [word === query || place === forms.get(query), word.startsWith(query), isStem(word), word.includes(query)].indexOf(
      true,
    );
  return foldedWords
    .map((word, place) => ({ entry: data.words[place], rank: closeness(word, place) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank || b.entry[1] - a.entry[1])
    .slice(0, SUGGESTIONS);
}

/** Several words as one, whose topics are those that use most of them. */
function together(entries) {
  const [shares, weights] = [new Map(), new Map()];
  for (const [topic, share] of entries.flatMap((entry) => entry[2])) {
    shares.set(topic, (shares.get(topic) ?? 0) + share / entries.length);
    weights.set(topic, (weights.get(topic) ?? 0) + Math.sqrt(share));
  }
  const leading = [...shares].sort(([a], [b]) => weights.get(b) - weights.get(a)).slice(0, 5);
  return [entries.map(([word]) => word).join(" + "), 0, leading.map(([topic, share]) => [topic, Math.round(share)])];
}

/** The entries for a query as one token, and for its words together and alone; and those words that the page lacks. */
function search(query) {
  const [whole, pieces] = [findWords(fold(query)), wordsOf(query)];
  if (pieces.length < 2 || whole[0]?.rank === 0) return [whole.map(({ entry }) => entry), []];
  // Only the last word may be unfinished.
  const isGood = (place) => (found) => [0, 2].includes(found.rank) || (found.rank === 1 && place === pieces.length - 1);
  const found = pieces.map((piece, place) => findWords(piece).find(isGood(place))?.entry);
  const known = [...new Set(found.filter(Boolean))];
  const entries = [...(known.length > 1 ? [together(known)] : []), ...whole.map(({ entry }) => entry), ...known];
  return [[...new Set(entries)], pieces.filter((_, place) => !found[place])];
}

function showMatches(entries, unknown) {
  const uses = html("div");
  const select = (place) => {
    const [word, , shares] = entries[place];
    const row = ([number, share]) => topicRow(topics[number], `${share}%`, share / 100);
    const lacking = unknown.length > 0 && [" The page lacks “", isolated(unknown.join(" ")), "”."];
    chips.forEach((chip, other) => chip.setAttribute("aria-pressed", other === place));
    fill(uses, hint("Where “", isolated(word), "” is used.", lacking), shares.map(row));
    spotlight(shares.filter(([, share]) => share >= shares[0][1] / 10).map(([number]) => number));
  };
  const chips = entries.map(([word], place) => html("button", { onclick: () => select(place) }, isolated(word)));
  fill(byId("found"), html("div", { class: "chips" }, chips), uses);
  select(0);
}

byId("search").oninput = ({ target }) => {
  const query = target.value.trim();
  const [entries, unknown] = fold(query) ? search(query) : [[]];
  if (entries.length) return showMatches(entries, unknown);
  const searched = `${count(data.words.length)} of the model's ${counted(data.vocabulary, "word")}`;
  fill(byId("found"), query ? hint(`No such word. This page holds ${searched}.`) : null);
  spotlight(null);
};
byId("search").addEventListener("keydown", ({ key, isComposing }) => {
  if (key === "Enter" && !isComposing) byId("found").querySelector(".row")?.click();
});
