// The report's data, and the means to show it. Strings only ever become text nodes or attribute values.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

/** Sets attributes, `--properties` and `on` handlers, and adds the children that are not null or false. */
function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value);
  }
  return children ? fill(node, children) : node;
}

/** Replaces a node's children. */
function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

/** By a text's words and not its first letter, since Arabic and Hebrew often start with `Re:` or a brand. */
function direction(text) {
  const words = text.split(/\s+/).filter((word) => /\p{L}/u.test(word) && !/:\/\/|@/.test(word));
  return words.filter((word) => RIGHT_TO_LEFT.test(word)).length > 0.3 * words.length ? "rtl" : "ltr";
}

/** Users' text, in its own direction. */
const isolated = (text) => html("bdi", { dir: direction(text) }, text);
/** The same for a name, which may also wrap after a `_`. */
const named = (text) =>
  html(
    "bdi",
    { class: "name", dir: direction(text), title: text },
    text.split(/(?<=_)/).map((piece, place) => [place > 0 && html("wbr"), piece]),
  );
const hint = (...children) => html("p", { class: "hint" }, children);

const WHOLE_NUMBER = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const count = (number) => WHOLE_NUMBER.format(number);
const counted = (number, one, many = `${one}s`) => `${count(number)} ${count(number) === "1" ? one : many}`;
const percent = (share, digits = share > 0 && share < 0.001 ? 2 : 1) => `${(100 * share).toFixed(digits)}%`;
const between = ([low, high]) => `${percent(low).slice(0, -1)}–${percent(high)}`;
const largest = (numbers) => numbers.reduce((most, number) => Math.max(most, number), Number.MIN_VALUE);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Text as it is searched: without case, accents or what joins a phrase. */
const fold = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\u064b-\u065f\u0640]/g, "")
    .normalize()
    .toLowerCase()
    .replace(/[_\s]+/g, " ")
    .trim();

/** A text's words, cut at punctuation too, as the tokenizer cuts them. */
const wordsOf = (text) =>
  [...new Intl.Segmenter("en", { granularity: "word" }).segment(fold(text))]
    .flatMap(({ segment }) => segment.split(/[^\p{L}\p{N}\p{M}'’]+/u))
    .filter((word) => /[\p{L}\p{N}]/u.test(word));
