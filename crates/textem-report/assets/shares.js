// The tables of `textem shares`, and the shares of all documents. Each kind of report describes its own in `compared`.

const SIDES = { 1: ["▲", "higher"], "-1": ["▼", "lower"] };

/** One topic's or class's share of a bin, or null if that has none. */
function shareIn(bin, one) {
  if (!bin.shares[one.number]) return null;
  const [value, low, high, side, examples = []] = bin.shares[one.number];
  const [mark = "", differs] = SIDES[side] ?? [];
  return { value: value / 1e5, interval: low == null ? null : [low / 1e5, high / 1e5], mark, differs, examples };
}

const sizeOf = ({ documents, texts }) =>
  counted(documents, "document") + (texts < documents ? ` from ${counted(texts, "text")}` : "");

function describeShare(bin, one) {
  const share = shareIn(bin, one);
  if (!share) return "no documents";
  const interval = share.interval ? `95% interval ${between(share.interval)}` : "the labels support no interval";
  const differs = share.differs ? `; ${share.differs} than in the other documents, beyond chance` : "";
  return `${percent(share.value)} of ${sizeOf(bin)} (${interval})${differs}`;
}

function openShare(bin, one) {
  const examples = shareIn(bin, one).examples;
  const items = examples.map(([place, share]) => documentItem(data.columns.texts[place], compared.example(share)));
  const where = bin !== data.columns.overall && [" · ", isolated(bin.label)];
  const about = `${describeShare(bin, one)}. ${items.length ? compared.examples : ""}`;
  showTexts([compared.heading(one), where], about, items, compared.lacking);
}

/** A bar with its interval, which opens its texts. The full width stands for `most`. */
function shareRow(bin, one, label, most, rule) {
  const { value, interval, mark } = shareIn(bin, one);
  const figures = [html("strong", {}, mark && `${mark} `, percent(value)), " ", interval && `(${between(interval)})`];
  const attributes = { class: "row wide opens", title: describeShare(bin, one), onclick: () => openShare(bin, one) };
  const bar = {
    length: value / most,
    rule: rule && rule / most,
    span: interval?.map((end) => Math.min(end / most, 1)),
  };
  return barRow("button", { ...attributes, "--hue": one.hue }, label, figures, bar);
}

/** The rows that `textem shares` gives. */
function shareTable(bins) {
  const row = (bin, one) => {
    const { value, interval, differs } = shareIn(bin, one);
    return [bin.label, data.columns.names[one.number], bin.documents, value, interval?.[0], interval?.[1], differs];
  };
  const rows = bins.filter((bin) => bin.documents).flatMap((bin) => compared.all.map((one) => row(bin, one)));
  return [["group", "name", "documents", "share", "low", "high", "differs"], ...rows];
}

function showOverall() {
  const { overall, basis } = data.columns;
  const listed = compared.all.toSorted((a, b) => shareIn(overall, b).value - shareIn(overall, a).value);
  const most = largest(listed.map((one) => shareIn(overall, one)).map(({ value, interval }) => interval?.[1] ?? value));
  const intervals = listed.some((one) => shareIn(overall, one).interval) ? ", with its 95% interval" : "";
  const rows = listed.map((one) => shareRow(overall, one, compared.name(one), most));
  fill(
    byId("shares"),
    html("h2", {}, "How many?"),
    hint(`Each ${compared.noun}'s share of all ${sizeOf(overall)}${intervals}. ${sentence(basis)} `, PICK),
    html("div", { id: "overall", class: "scroll" }, rows),
  );
  numberKeys(byId("overall"));
  savable(
    "overall",
    () => `Shares of ${compared.plural}`,
    () => shareTable([overall]),
  );
}

if (data.columns.overall.documents) showOverall();
else byId("shares").hidden = true;
