// Confidence against accuracy, and what abstaining would gain.

function reliabilityPlot(width) {
  const most = largest(data.reliability.map((bin) => bin.documents));
  const point = ({ claimed, observed, interval, documents }) => ({
    x: claimed,
    y: observed,
    interval,
    radius: 4 + 5 * Math.sqrt(documents / most),
    title: `${percent(claimed, 0)} sure, ${percent(observed, 0)} right, of ${counted(documents, "document")}`,
  });
  const points = data.reliability.map(point);
  const whole = (share) => percent(share, 0);
  return plot(width, {
    label: `Reliability plot: ${points.map(({ title }) => title).join("; ")}`,
    height: 320,
    xRange: [0, 1],
    xTicks: ticks(0, 1),
    xLabel: whole,
    xTitle: "The model's confidence",
    yTicks: ticks(0, 1),
    yLabel: whole,
    points,
    guide: [0, 1].map((end) => [end, end]),
  });
}

function showCoverage() {
  const threshold = byId("threshold").value;
  const [right, answered, ends] = data.coverage[threshold];
  const strong = (share) => html("strong", {}, percent(share));
  const outcome = [
    strong(answered / data.scored),
    " of the documents, and ",
    strong(right / answered),
    ` of those answers are right: ${count(right)} of ${count(answered)}, with a 95% interval of ${between(ends)}.`,
  ];
  fill(byId("coverage"), `At ${threshold}% or more, it answers `, answered ? outcome : "no document.");
}

if (data.scored) {
  responsive(byId("reliability"), reliabilityPlot)();
  const row = ({ claimed, observed, interval, documents }) => [claimed, documents, observed, ...interval];
  const table = () => [["confidence", "documents", "accuracy", "low", "high"], ...data.reliability.map(row)];
  savable("reliability", () => "Confidence against accuracy", table);
  const step = ([right, answered, ends], place) => [place / 100, answered, right, ...ends];
  const steps = () => [["threshold", "answered", "right", "low", "high"], ...data.coverage.map(step)];
  savable("coverage", () => "Answers by threshold", steps, false);
  byId("threshold").oninput = showCoverage;
  showCoverage();
}
