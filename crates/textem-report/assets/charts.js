// Bars, line plots and shaded tables.

/** A label, a bar and a value. `length`, `behind`, `rule` and the ends of `span` are shares of the full width. */
function barRow(tag, attributes, label, value, { length, behind, rule, span }) {
  const part = (kind, side, share) => share != null && html("i", { class: kind, style: `${side}: ${100 * share}%` });
  const parts = [part("behind", "width", behind), part(null, "width", length), part("rule", "left", rule)];
  const whisker =
    span && html("i", { class: "span", style: `left: ${100 * span[0]}%; right: ${100 - 100 * span[1]}%` });
  const bar = html("span", { class: "bar" }, parts, whisker);
  return html(tag, { class: "row", ...attributes }, label, bar, html("span", { class: "value" }, value));
}

/** Round numbers that enclose a range. */
function ticks(low, high, most = 5) {
  const rough = (high - low || Math.abs(high) || 1) / most;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power;
  const first = Math.floor(low / step);
  const length = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length }, (_, place) => Number(((first + place) * step).toPrecision(10)));
}

/**
 * A line plot in real pixels, so that its text has one size on every screen.
 * A point is `{x, y, title, radius, interval, mark, onclick}`, and null breaks the line. `guide` is a dashed line between two points.
 */
function plot(width, { label, height = 240, xRange, xTicks, xLabel, xRemark, xTitle, yTicks, yLabel, points, guide }) {
  const [left, right, top] = [Math.max(...yTicks.map((tick) => 7 * yLabel(tick).length)) + 14, width - 44, 18];
  const bottom = height - (xTitle || xRemark ? 44 : 26);
  const scale = (low, high, from, to) => (value) =>
    from + (to - from) * (high > low ? (value - low) / (high - low) : 0.5);
  const [x, y] = [scale(...xRange, left + 8, right), scale(yTicks[0], yTicks.at(-1), bottom, top)];
  const line = (kind, [x1, y1], [x2, y2]) => svg("line", { class: kind, x1: x(x1), y1: y(y1), x2: x(x2), y2: y(y2) });
  const path = points.map((point, place) =>
    point ? `${points[place - 1] ? "L" : "M"}${x(point.x)},${y(point.y)}` : "",
  );
  const within = (value) => Math.min(value, yTicks.at(-1));
  const dot = ({ radius, title, mark, onclick, interval, ...point }) => [
    svg(
      "circle",
      { cx: x(point.x), cy: y(point.y), r: radius, onclick, class: onclick && "live" },
      svg("title", {}, title),
    ),
    mark && svg("text", { x: x(point.x), y: y(within(interval?.[1] ?? point.y)) - 6, "text-anchor": "middle" }, mark),
  ];
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    yTicks.map((tick) => [
      svg("line", { class: "grid", x1: left, x2: right + 8, y1: y(tick), y2: y(tick) }),
      svg("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, yLabel(tick)),
    ]),
    xTicks.map((tick) => svg("text", { x: x(tick), y: bottom + 18, "text-anchor": "middle" }, xLabel(tick))),
    xRemark &&
      xTicks.map((tick) => svg("text", { x: x(tick), y: bottom + 34, "text-anchor": "middle" }, xRemark(tick))),
    xTitle && svg("text", { x: (left + right) / 2, y: height - 6, "text-anchor": "middle" }, xTitle),
    guide && line("guide", ...guide),
    points.map((point) => point?.interval && line("whisker", ...point.interval.map((end) => [point.x, within(end)]))),
    svg("path", { class: "line", d: path.join("") }),
    points.map((point) => point?.radius && dot(point)),
  );
}

/** Fills a box with `draw(width)`, now and when its width changes. Returns a function that draws it anew. */
function responsive(box, draw) {
  let width;
  const redraw = () => fill(box, draw((width = box.clientWidth) || 600));
  new ResizeObserver(() => box.clientWidth !== width && requestAnimationFrame(redraw)).observe(box);
  return redraw;
}

/** A table of shaded cells. `cell(row, column)` gives `{text, heat, title, wrong, onclick}`, with a heat from 0 to 1. */
function matrix(rowHeads, columnNames, cell, sizes) {
  const longest = largest(columnNames.map((name) => name.length));
  const upright = columnNames.length > 6 && longest > 2 && columnNames.length * longest > 64;
  const head = (name) => {
    const label = named(name);
    label.classList.toggle("downward", /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u.test(name));
    return html("th", { scope: "col" }, label);
  };
  const shaded = ({ text, heat, title, wrong, onclick }) =>
    html(
      "td",
      { class: `${heat > 0.7 ? "hot" : ""} ${wrong ? "wrong" : ""}`, "--heat": heat, title },
      onclick ? html("button", { class: "opens", "aria-label": title, onclick }, text) : text,
    );
  const row = (rowHead, place) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, rowHead),
      columnNames.map((_, column) => shaded(cell(place, column))),
    );
  const names = html("tr", { class: upright ? "upright" : null }, html("td"), columnNames.map(head));
  const size = (documents) => html("td", {}, count(documents));
  const counts = sizes && html("tr", { class: "sizes" }, html("th", { scope: "row" }, "Documents"), sizes.map(size));
  return html("table", {}, html("thead", {}, names, counts), html("tbody", {}, rowHeads.map(row)));
}

/** The width of a printed card, in pixels. */
const PAPER = 640;

/** Says when a matrix has columns out of sight, and shrinks it to fit on paper. */
function cueOverflow(box) {
  const cue = html("p", { class: "hint cue" });
  const update = () => {
    const { left, right } = box.getBoundingClientRect();
    const edge = box.querySelector("tbody th")?.getBoundingClientRect().right ?? left;
    const columns = [...box.querySelectorAll("th[scope=col]")].map((head) => head.getBoundingClientRect());
    const [before, after] = [
      columns.filter((one) => one.left < edge - 2),
      columns.filter((one) => one.right > right + 2),
    ];
    const more = (hidden) => counted(hidden.length, "more column");
    const cues = [before.length > 0 && `← ${more(before)}`, after.length > 0 && `scroll for ${more(after)} →`];
    fill(cue, cues.filter(Boolean).join(" · "));
  };
  box.before(cue);
  box.addEventListener("scroll", update);
  new ResizeObserver(() => requestAnimationFrame(update)).observe(box);
  new MutationObserver(update).observe(box, { childList: true });
  addEventListener("beforeprint", () => {
    const table = box.firstChild;
    Object.assign(table.style, { width: 0, zoom: 1 });
    Object.assign(table.style, { width: "", zoom: Math.min(1, PAPER / table.offsetWidth) });
  });
  addEventListener("afterprint", () => (box.firstChild.style.zoom = ""));
}
