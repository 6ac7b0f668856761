// Shares by a column of the input: a table of many topics or classes, and a chart of the chosen one.

const MATRIX_ROWS = 30;
/** A group of this size gets half the shade, and the room on an axis, that its share would. */
const SMALL = 10;
const currentColumn = () => data.columns.by[byId("column").selectedIndex];
const isTime = ({ unit }) => unit !== "group" && unit !== "range";
const valueIn = (bin, one) => shareIn(bin, one)?.value ?? 0;
const trust = (bin) => bin.texts / (bin.texts + SMALL);
/** The one in the chart. A label that the model lacks has no shares. */
const charted = () => (compared.all.includes(chosen) ? chosen : compared.all[0]);

/** Those with marks and then those whose share differs most, in the order of the bins where they peak. */
function mostDiffering({ bins }) {
  const measured = compared.all.map((one) => {
    const gaps = bins.map((bin) => Math.sqrt(bin.documents) * (valueIn(bin, one) - valueIn(data.columns.overall, one)));
    const isMarked = bins.some((bin) => shareIn(bin, one)?.differs);
    return { one, isMarked, spread: sum(gaps.map((gap) => gap ** 2)), peak: gaps.indexOf(largest(gaps)) };
  });
  const most = measured.sort((a, b) => b.isMarked - a.isMarked || b.spread - a.spread).slice(0, MATRIX_ROWS);
  return most.sort((a, b) => a.peak - b.peak).map(({ one }) => one);
}

function timePlot(width, one, mean, most) {
  const { name, bins } = currentColumn();
  const [every, fullest] = [Math.ceil((bins.length * 110) / width), largest(bins.map((bin) => bin.documents))];
  const point = (bin, x) => {
    const { value, interval, mark } = shareIn(bin, one);
    const [radius, title] = [
      2.5 + 3.5 * Math.sqrt(bin.documents / fullest),
      `${bin.label}: ${describeShare(bin, one)}`,
    ];
    return { x, y: value, interval, mark, radius, title, onclick: () => openShare(bin, one) };
  };
  return plot(width, {
    label: `The share of the chosen ${compared.noun} by ${name}`,
    height: 260,
    xRange: [0, bins.length - 1],
    xTicks: [...bins.keys()].filter((place) => place % every === 0),
    xLabel: (place) => bins[place].label,
    xRemark: (place) => `n = ${count(bins[place].documents)}`,
    yTicks: ticks(0, Math.max(most, 0.0001)),
    yLabel: (share) => `${Number((100 * share).toPrecision(6))}%`,
    points: bins.map((bin, place) => (bin.documents ? point(bin, place) : null)),
    guide: [0, bins.length - 1].map((place) => [place, mean]),
  });
}

function columnChart(width) {
  const [one, bins] = [charted(), currentColumn().bins.filter((bin) => bin.documents)];
  const mean = valueIn(data.columns.overall, one);
  // The wide interval of a tiny group may run off the chart.
  const reach = (bin) => Math.max(valueIn(bin, one), (shareIn(bin, one).interval?.[1] ?? 0) * (trust(bin) >= 0.5));
  const most = largest([mean, ...bins.map(reach)]);
  if (isTime(currentColumn())) return timePlot(width, one, mean, most);
  const label = (bin) =>
    html("span", {}, named(bin.label), " ", html("span", { class: "size" }, `n = ${count(bin.documents)}`));
  return bins.map((bin) => shareRow(bin, one, label(bin), most, mean));
}

function columnMatrix(listed, rowHeads) {
  const { bins } = currentColumn();
  const most = largest(listed.flatMap((one) => bins.map((bin) => trust(bin) * valueIn(bin, one))));
  const figure = (share) => (100 * share).toFixed(most < 0.1 && share < 0.0995 ? 1 : 0);
  const cell = (row, column) => {
    const [one, bin] = [listed[row], bins[column]];
    const share = shareIn(bin, one);
    if (!share) return { text: "–", title: `${bin.label}: no documents` };
    const ends = share.interval?.map(figure).join("–");
    return {
      text: [`${share.mark}${figure(share.value)}`, ends && html("small", {}, ends)],
      heat: trust(bin) * Math.min(share.value / most, 1) ** 0.8,
      title: `${bin.label}: ${describeShare(bin, one)}`,
      onclick: () => openShare(bin, one),
    };
  };
  const [labels, sizes] = [bins.map((bin) => bin.label), bins.map((bin) => bin.documents)];
  return matrix(rowHeads, labels, cell, sizes);
}

function columnHint(listed) {
  const { unit, bins, remarks } = currentColumn();
  const compares = `allowing for the ${counted(data.columns.comparisons, "comparison")} on this page`;
  const isMarked = bins.some((bin) => compared.all.some((one) => shareIn(bin, one)?.differs));
  const marks = isMarked ? "▲ and ▼ mark differences from the other documents that are" : "No difference is";
  const some = listed.length < compared.all.length ? `The table has the ${listed.length} that differ most.` : "";
  const what = `Each ${compared.noun}'s share of each ${unit}, in percent, over its 95% interval.`;
  return [what, `${marks} beyond chance, ${compares}.`, PICK, some, ...remarks].join(" ");
}

function showColumns() {
  const options = (names) => names.map((name) => html("option", {}, name || "(no name)"));
  const columns = html("select", { id: "column" }, options(data.columns.by.map(({ name }) => name)));
  const which = html("select", { id: "charted" }, options(compared.all.map(compared.title)));
  fill(
    byId("columns"),
    html(
      "div",
      { class: "spread wrap" },
      html("h2", {}, `How ${compared.plural} differ`),
      html("label", {}, "Compare by ", columns),
    ),
    html("p", { id: "column-hint", class: "hint" }),
    html("div", { id: "column-matrix", class: "matrix" }),
    html(
      "div",
      { id: "column-chosen" },
      html("label", {}, "Chart of ", which),
      html("p", { id: "column-mean", class: "hint" }),
    ),
    html("div", { id: "column-chart", class: "topical" }),
  );
  const drawChart = responsive(byId("column-chart"), columnChart);
  let [listed, buttons] = [[], []];
  const drawChosen = () => {
    which.selectedIndex = charted().number;
    fill(
      byId("column-mean"),
      `The thin line is its share of all documents, ${percent(valueIn(data.columns.overall, charted()))}.`,
    );
    markCurrent(buttons, (place) => listed[place] === chosen);
    drawChart();
  };
  const drawMatrix = () => {
    listed = mostDiffering(currentColumn());
    buttons = listed.map((one) => html("button", { onclick: (event) => pick(one, event) }, compared.name(one)));
    fill(byId("column-matrix"), columnMatrix(listed, buttons));
    fill(byId("column-hint"), columnHint(listed));
  };
  columns.onchange = () => [drawMatrix, drawChosen].forEach((draw) => draw());
  which.onchange = () => pick(compared.all[which.selectedIndex], { isPassing: true });
  const title = (what) => () => `${what()} by ${currentColumn().name}`;
  savable(
    "column-matrix",
    title(() => `Shares of ${compared.plural}`),
    () => shareTable(currentColumn().bins),
  );
  savable(
    "column-chart",
    title(() => compared.title(charted())),
  );
  drawMatrix();
  follow(drawChosen);
  arrowKeys(byId("column-matrix"));
  ["column-matrix", "column-chart"].forEach((id) => numberKeys(byId(id)));
  cueOverflow(byId("column-matrix"));
  byId("compare").hidden = false;
  byId("compare").onclick = () => {
    byId("column-chosen").scrollIntoView();
    which.focus();
  };
}

if (data.columns.by.length && data.columns.overall.documents) showColumns();
else byId("columns").hidden = true;
