// The report's data, and the means to show it. Strings only ever become text nodes or attribute values.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

/** Sets attributes, `--properties` and `on` handlers, and adds the children that are not null or false. */
function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (value != null) node.setAttribute(name, value);
  }
  return fill(node, children);
}

/** Replaces a node's children. */
function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Users' text on one line, in its own direction. */
const clipped = (text) => html("bdi", { class: "clip", title: text }, text);
const hint = (...children) => html("p", { class: "hint" }, children);

const WHOLE_NUMBER = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const count = (number) => WHOLE_NUMBER.format(number);
const counted = (number, one, many = `${one}s`) => `${count(number)} ${count(number) === "1" ? one : many}`;
const percent = (share, digits = share > 0 && share < 0.001 ? 2 : 1) => `${(100 * share).toFixed(digits)}%`;
const largest = (numbers) => numbers.reduce((most, number) => Math.max(most, number), Number.MIN_VALUE);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Makes the current button of a group its one tab stop. */
function markCurrent(buttons, isCurrent) {
  buttons.forEach((button, place) => {
    button.setAttribute("aria-current", isCurrent(place));
    button.tabIndex = isCurrent(place) ? 0 : -1;
  });
  if (buttons.length && buttons.every((button) => button.tabIndex < 0)) buttons[0].tabIndex = 0;
}

/** Lets the arrow keys, Home and End press the buttons of a group in turn. */
function arrowKeys(group) {
  group.addEventListener("keydown", (event) => {
    const buttons = [...group.querySelectorAll("[aria-current]")];
    const at = buttons.indexOf(event.target);
    const moves = { ArrowUp: at - 1, ArrowLeft: at - 1, ArrowDown: at + 1, ArrowRight: at + 1, Enter: at, " ": at };
    const next = buttons[{ ...moves, Home: 0, End: buttons.length - 1 }[event.key]];
    if (at < 0 || !next || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    next.focus();
    next.dispatchEvent(new Event("click"));
  });
}

/** On a phone, the card that a tap fills may be out of sight. */
function reveal(card, event) {
  if (event.detail && matchMedia("(max-width: 860px)").matches) card.scrollIntoView({ behavior: "smooth" });
}

/** An excerpt, whose pieces are plain and marked by turns, under a line about it. */
function documentItem({ id, text }, ...about) {
  const pieces = text.map((piece, place) => (place % 2 ? html("mark", {}, piece) : piece));
  const body = html("p", { class: "text", dir: "auto" }, text.join("") ? pieces : "(no text)");
  const toggle = () => {
    const open = item.classList.toggle("open");
    more.textContent = open ? "Less" : "More";
    more.setAttribute("aria-expanded", open);
  };
  const more = html("button", { class: "link", "aria-expanded": false, onclick: toggle }, "More");
  const heading = html("span", { class: "grow" }, about, id !== "" && [" · ", html("bdi", {}, `id ${id}`)]);
  const item = html("li", { class: "document" }, html("div", { class: "spread hint" }, heading, more), body);
  const fits = () => !item.classList.contains("open") && body.scrollHeight <= body.clientHeight + 1;
  new ResizeObserver(() => (more.style.visibility = fits() ? "hidden" : "")).observe(body);
  return item;
}
