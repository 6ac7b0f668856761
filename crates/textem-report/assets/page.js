// What every report has: the theme switch, what it holds of the input, and warnings.

/** The topic or class that the page is about just now. */
let chosen;
const views = [];

/** Runs `view` now, and whenever another is chosen. */
function follow(view) {
  views.push(view);
  view();
}

function choose(one) {
  chosen = one;
  views.forEach((view) => view());
}

const linkTo = (one) => `#${compared.noun}-${one.number}`;

/** Chooses one for the user. The address names it, and it comes into view unless an arrow key is only passing it. */
function pick(one, { isPassing }) {
  choose(one);
  try {
    history.replaceState(null, "", linkTo(one));
  } catch {
    // A notebook's frame has no address of its own.
  }
  if (!isPassing) reveal(byId("detail"));
}

function showTheme(dark) {
  byId("theme").textContent = dark ? "Light" : "Dark";
  byId("theme").setAttribute("aria-label", `Switch to the ${dark ? "light" : "dark"} theme`);
  byId("theme").onclick = () => {
    document.documentElement.style.colorScheme = dark ? "light" : "dark";
    showTheme(!dark);
  };
}

function privacyNotice() {
  const text = data.excerpts
    ? `This file contains text from your documents: excerpts of ${count(data.excerpts)}, with their ids, files and rows.`
    : "This file contains no document text and no ids, only words and names from the model.";
  const rare = data.no_text && ` It leaves out words that fewer than ${data.fewest_documents} of the documents have.`;
  const names = data.shown_columns.map((name, place) => [place ? ", " : "", "“", isolated(name), "”"]);
  const columns = names.length > 0 && [` It shows values of the column${names.length > 1 ? "s" : ""} `, names, "."];
  return [text, rare, columns];
}

const PICK = data.no_text ? "" : "Pick a number to read some of its texts.";
const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

showTheme(matchMedia("(prefers-color-scheme: dark)").matches);
document.querySelector("h1").dir = direction(document.title);
fill(byId("privacy"), privacyNotice());
fill(
  byId("warnings"),
  data.warnings.map((warning) => html("p", { class: "warning" }, sentence(warning))),
);
fill(byId("footer"), `Made with textem ${data.version}. This page works offline and loads nothing.`);
