// The objective at each epoch of the fit.

function convergencePlot(width) {
  const values = data.convergence;
  const known = values.filter((value) => value != null);
  const point = (y, place) => ({
    x: place + 1,
    y,
    radius: 10 * values.length < width ? 3 : null,
    title: `Epoch ${place + 1}: ${y.toFixed(3)}`,
  });
  return plot(width, {
    label: `The objective per token went from ${known[0].toFixed(3)} to ${known.at(-1).toFixed(3)}`,
    xRange: [1, values.length],
    xTicks: ticks(1, values.length, width / 90).filter(
      (tick) => Number.isInteger(tick) && tick >= 1 && tick <= values.length,
    ),
    xLabel: count,
    xTitle: "Epoch",
    yTicks: ticks(
      known.reduce((a, b) => Math.min(a, b)),
      known.reduce((a, b) => Math.max(a, b)),
    ),
    yLabel: String,
    points: values.map((value, place) => (value == null ? null : point(value, place))),
  });
}

if (data.convergence.some((value) => value != null)) {
  const shape = data.explores
    ? "An early dip is on purpose: the fit drops surplus topics and explores, and then settles."
    : "It should rise and then level off.";
  fill(byId("convergence-hint"), `How well the topics explain the text, per word; higher is better. ${shape}`);
  responsive(byId("convergence"), convergencePlot)();
  const table = () => [["epoch", "objective"], ...data.convergence.map((value, place) => [place + 1, value])];
  savable("convergence", () => "How the fit converged", table);
} else {
  byId("convergence-card").hidden = true;
}
