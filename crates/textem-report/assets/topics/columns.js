// Topic shares by a column of the input: a table of many topics, and a chart of the chosen one.

const MATRIX_TOPICS = 30;
const shareIn = (bin, topic) => (bin.shares[topic.number] ?? 0) / 100000;
const currentColumn = () => data.columns.by[byId("column").selectedIndex];
const isTime = ({ unit }) => unit !== "group" && unit !== "range";
const describeBin = (bin, topic) =>
  `${bin.label}: ${bin.documents ? `${percent(shareIn(bin, topic))} of ${counted(bin.documents, "document")}` : "no documents"}`;

/** The topics whose share differs most between the bins, in the order of the bins where they peak. */
function differingTopics({ bins }) {
  const measured = topics.map((topic) => {
    const shares = bins.map((bin) => shareIn(bin, topic));
    const mean = shareIn(data.columns.overall, topic);
    const spread = sum(shares.map((share, place) => bins[place].documents * (share - mean) ** 2));
    return { topic, spread, peak: shares.indexOf(largest(shares)) };
  });
  const most = measured.sort((a, b) => b.spread - a.spread).slice(0, MATRIX_TOPICS);
  return most.sort((a, b) => a.peak - b.peak).map(({ topic }) => topic);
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
    label: `The share of topic ${chosen.number} by ${name}`,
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
  const drawChart = responsive(byId("column-chart"), columnChart);
  let [listed, buttons] = [[], []];
  const drawTopic = () => {
    const mean = percent(shareIn(data.columns.overall, chosen));
    const rule = html("span", { class: "hint" }, ` · the thin line is its share of all documents, ${mean}`);
    fill(byId("column-topic"), `Topic ${chosen.number}: `, html("bdi", {}, chosen.label), rule);
    markCurrent(buttons, (place) => listed[place] === chosen);
    drawChart();
  };
  const drawMatrix = () => {
    const { unit, bins, remarks } = currentColumn();
    listed = differingTopics(currentColumn());
    buttons = listed.map((topic) => html("button", { onclick: () => choose(topic) }, topicName(topic)));
    const most = largest(listed.flatMap((topic) => bins.map((bin) => shareIn(bin, topic))));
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
    const some = listed.length < topics.length ? `The table has the ${listed.length} topics that differ most.` : "";
    const what = `Each topic's share, in percent, of the average document in each ${unit}.`;
    fill(byId("column-hint"), [what, some, ...remarks].join(" "));
  };
  byId("column").onchange = () => [drawMatrix, drawTopic].forEach((draw) => draw());
  fill(
    byId("column"),
    data.columns.by.map(({ name }) => html("option", {}, name || "(no name)")),
  );
  arrowKeys(byId("column-matrix"));
  drawMatrix();
  followTopic(drawTopic);
}

if (data.columns.by.length) showColumns();
else byId("columns").hidden = true;
