// Excerpts of documents, and the window that shows those behind a number.

/** Where a user finds a document: its id, and its file and row. */
function whereabouts({ id, at }) {
  const file = at && [" · ", html("span", { class: "at" }, isolated(data.files[at[0]]), `, ${at[1]}`)];
  return [id != null && [" · ", html("bdi", { class: "id" }, `id ${id}`)], file];
}

/** An excerpt, whose pieces are plain and marked by turns, under a line about it. */
function documentItem(quoted, ...about) {
  const whole = quoted.text.join("");
  const pieces = quoted.text.map((piece, place) => (place % 2 ? html("mark", {}, piece) : piece));
  const body = html("p", { class: "text", dir: direction(whole) }, whole ? pieces : "(no text)");
  const toggle = () => {
    const open = item.classList.toggle("open");
    more.textContent = open ? "Less" : "More";
    more.setAttribute("aria-expanded", open);
  };
  const more = html("button", { class: "link", "aria-expanded": false, onclick: toggle }, "More");
  const heading = html("span", { class: "grow" }, about, whereabouts(quoted));
  const item = html("li", { class: "document" }, html("div", { class: "spread hint" }, heading, more), body);
  const fits = () => !item.classList.contains("open") && body.scrollHeight <= body.clientHeight + 1;
  new ResizeObserver(() => (more.style.visibility = fits() ? "hidden" : "")).observe(body);
  return item;
}

/** A document as a row of a table, under `DOCUMENT_COLUMNS`. */
const DOCUMENT_COLUMNS = ["file", "place", "id", "excerpt"];
const documentCells = ({ id, at, text }) => [data.files[at?.[0]], at?.[1], id, text.join("")];

/** Opens a window on the `items` behind a number. `lacking` says why there may be none. */
function showTexts(heading, about, items, lacking) {
  fill(byId("texts-heading"), heading);
  fill(byId("texts-about"), about);
  const none = data.no_text ? "This page was made without the documents' text." : lacking;
  fill(byId("texts-list"), items.length ? items : html("li", { class: "document" }, none));
  byId("texts").showModal();
}

byId("texts-close").onclick = () => byId("texts").close();
byId("texts").addEventListener("click", ({ target }) => target === byId("texts") && target.close());
