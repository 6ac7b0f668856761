// Shares by a column of the input: a table of many topics or classes, and a chart of the chosen one.
// Each kind of report describes its own in `compared`.

const MATRIX_ROWS = 30;
const shareIn = (bin, one) => (bin.shares[one.number] ?? 0) / 100000;
const currentColumn = () => data.columns.by[byId("column").selectedIndex];
const isTime = ({ unit }) => unit !== "group" && unit !== "range";
const describeBin = (bin, one) =>
  `${bin.label}: ${bin.documents ? `${percent(shareIn(bin, one))} of ${counted(bin.documents, "document")}` : "no documents"}`;

/** Those whose share differs most between the bins, in the order of the bins where they peak. */
function mostDiffering({ bins }) {
  const measured = compared.all.map((one) => {
    const shares = bins.map((bin) => shareIn(bin, one));
    const mean = shareIn(data.columns.overall, one);
    const spread = sum(shares.map((share, place) => bins[place].documents * (share - mean) ** 2));
    return { one, spread, peak: shares.indexOf(largest(shares)) };
  });
  const most = measured.sort((a, b) => b.spread - a.spread).slice(0, MATRIX_ROWS);
  return most.sort((a, b) => a.peak - b.peak).map(({ one }) => one);
}

function columnChart(width) {
  const { name, bins } = currentColumn();
  const mean = shareIn(data.columns.overall, chosen);
  const most = largest([mean, ...bins.map((bin) => shareIn(bin, chosen))]);
  if (!isTime(currentColumn())) {
    return bins.map((bin) => {
      const share = shareIn(bin, chosen);
      const bar = { length: share / most, rule: mean / most };
      return barRow("div", { title: describeBin(bin, chosen) }, clipped(bin.label), percent(share), bar);
    });
  }
  const every = Math.ceil((bins.length * 110) / width);
  const point = (bin, x) => ({ x, y: shareIn(bin, chosen), radius: 4, title: describeBin(bin, chosen) });
  return plot(width, {
    label: `The share of the chosen ${compared.noun} by ${name}`,
    xRange: [0, bins.length - 1],
    xTicks: [...bins.keys()].filter((place) => place % every === 0),
    xLabel: (place) => bins[place].label,
    yTicks: ticks(0, Math.max(most, 0.0001)),
    yLabel: (share) => `${Number((100 * share).toPrecision(6))}%`,
    points: bins.map((bin, place) => (bin.documents ? point(bin, place) : null)),
    guide: [0, bins.length - 1].map((place) => [place, mean]),
  });
}

function showColumns() {
  const options = data.columns.by.map(({ name }) => html("option", {}, name || "(no name)"));
  const select = html("label", {}, "Compare by ", html("select", { id: "column" }, options));
  fill(
    byId("columns"),
    html("div", { class: "spread wrap" }, html("h2", {}, `How ${compared.plural} differ`), select),
    html("p", { id: "column-hint", class: "hint" }),
    html("div", { id: "column-matrix", class: "matrix" }),
    html("h3", { id: "column-chosen" }),
    html("div", { id: "column-chart", class: "topical" }),
  );
  const drawChart = responsive(byId("column-chart"), columnChart);
  let [listed, buttons] = [[], []];
  const drawChosen = () => {
    const mean = percent(shareIn(data.columns.overall, chosen));
    const rule = html("span", { class: "hint" }, ` · the thin line is its share of all documents, ${mean}`);
    fill(byId("column-chosen"), compared.heading(chosen), rule);
    markCurrent(buttons, (place) => listed[place] === chosen);
    drawChart();
  };
  const drawMatrix = () => {
    const { unit, bins, remarks } = currentColumn();
    listed = mostDiffering(currentColumn());
    buttons = listed.map((one) => html("button", { onclick: () => choose(one) }, compared.name(one)));
    const most = largest(listed.flatMap((one) => bins.map((bin) => shareIn(bin, one))));
    const cell = (row, column) => {
      const share = shareIn(bins[column], listed[row]);
      const text = !bins[column].documents ? "–" : share < 0.005 ? "" : Math.round(100 * share);
      return { text, heat: (share / most) ** 0.8, title: describeBin(bins[column], listed[row]) };
    };
    fill(
      byId("column-matrix"),
      matrix(
        buttons,
        bins.map((bin) => bin.label),
        cell,
      ),
    );
    const some = listed.length < compared.all.length ? `The table has the ${listed.length} that differ most.` : "";
    fill(byId("column-hint"), [compared.explain(unit), some, ...remarks].join(" "));
  };
  byId("column").onchange = () => [drawMatrix, drawChosen].forEach((draw) => draw());
  arrowKeys(byId("column-matrix"));
  drawMatrix();
  follow(drawChosen);
}

if (data.columns.by.length) showColumns();
else byId("columns").hidden = true;
