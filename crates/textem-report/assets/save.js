// Saves a table as CSV, and a chart as SVG.

function download(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  html("a", { href, download: name.replace(/[^\p{L}\p{N}.]+/gu, "-") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** Text that a spreadsheet would take for a formula gets a `'`, as in the command's files. */
function csvCell(value) {
  const text = String(value ?? "");
  const wouldRun = /^[\t\r]|^\s*[-=+@＝＋－＠]/.test(text) && !/^\s*[-+][\d.,]*\d(e[-+]?\d+)?%?\s*$/.test(text);
  const safe = wouldRun ? `'${text}` : text;
  return /[",;\t\n\r]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** The mark at the start tells Excel that it is UTF-8. */
const csv = (rows) => `\ufeff${rows.map((row) => `${row.map(csvCell).join(",")}\n`).join("")}`;

const DRAWN = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "opacity", "display"];
const WRITTEN = ["font-size", "font-weight", "text-anchor", "dominant-baseline"];
const palette = html("canvas").getContext("2d", { willReadFrequently: true });

/** A color as any program reads it, or `none`. */
function plainColor(color) {
  if (color === "none") return color;
  palette.clearRect(0, 0, 1, 1);
  palette.fillStyle = color;
  palette.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = palette.getImageData(0, 0, 1, 1).data;
  return alpha ? `#${((1 << 24) | (red << 16) | (green << 8) | blue).toString(16).slice(1)}` : "none";
}

/** A copy of an SVG element that needs no style sheet. */
function standalone(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  const [copy, style] = [node.cloneNode(), getComputedStyle(node)];
  ["id", "class", "style", "tabindex", "role"].forEach((name) => copy.removeAttribute(name));
  for (const name of node.closest("text") ? [...DRAWN, ...WRITTEN] : DRAWN) {
    const value = style.getPropertyValue(name);
    copy.setAttribute(name, name === "fill" || name === "stroke" ? plainColor(value) : value);
  }
  if (style.vectorEffect !== "none") copy.setAttribute("stroke-width", parseFloat(style.strokeWidth) / node.getCTM().a);
  return fill(copy, [...node.childNodes].map(standalone));
}

/** The lines into which the browser has broken a text node, each with its box. */
function linesOf(node, isUpright) {
  const [range, lines, side] = [new Range(), [], isUpright ? "left" : "top"];
  for (const { index, segment } of new Intl.Segmenter().segment(node.data)) {
    range.setStart(node, index);
    range.setEnd(node, index + segment.length);
    const [edge, last] = [[...range.getClientRects()].at(-1)?.[side], lines.at(-1)];
    if (last && !(Math.abs(edge - last.edge) > 7)) last.end = range.endOffset;
    else lines.push({ edge, start: index, end: range.endOffset });
  }
  return lines.map(({ start, end }) => {
    range.setStart(node, start);
    range.setEnd(node, start + node.data.slice(start, end).trimEnd().length);
    return { text: range.toString(), box: range.getBoundingClientRect() };
  });
}

/** The shapes that draw a node as it is on the screen, whose corner is at `origin`. */
function shapesOf(node, origin) {
  const place = ({ x, y, width, height }) => ({ x: x - origin.x, y: y - origin.y, width, height });
  if (node.nodeType === Node.TEXT_NODE) {
    const style = getComputedStyle(node.parentNode);
    const isUpright = style.writingMode !== "horizontal-tb";
    const turn = isUpright ? (node.parentNode.closest(".downward") ? 90 : -90) : 0;
    return linesOf(node, isUpright).map(({ text, box }) => {
      const { x, y, width, height } = place(box);
      const font = { "font-size": style.fontSize, "font-weight": style.fontWeight, direction: style.direction };
      const transform = `translate(${x + width / 2} ${y + height / 2}) rotate(${turn})`;
      return svg(
        "text",
        { transform, dy: "0.35em", "text-anchor": "middle", fill: plainColor(style.color), ...font },
        text,
      );
    });
  }
  if (!node.checkVisibility() || node.matches(".cue")) return [];
  const box = place(node.getBoundingClientRect());
  if (node instanceof SVGElement) return build(standalone(node), box);
  const { backgroundColor, borderTopLeftRadius } = getComputedStyle(node);
  const color = plainColor(backgroundColor);
  const ground = color !== "none" && svg("rect", { ...box, rx: parseFloat(borderTopLeftRadius), fill: color });
  return [ground, [...node.childNodes].map((child) => shapesOf(child, origin))];
}

/** A chart as it is drawn, but whole and in light colors, under its title. */
function picture(chart, title) {
  const [root, scrolled] = [document.documentElement, [chart.scrollLeft, chart.scrollTop]];
  root.classList.add("saving");
  chart.scrollTo(0, 0);
  const { x, y, ...box } = chart.getBoundingClientRect().toJSON();
  const shapes = shapesOf(chart, { x: x - 16, y: y - 44 });
  const width = Math.max(chart.scrollWidth, box.width, 8 * title.length) + 32;
  const height = Math.max(chart.scrollHeight, box.height) + 60;
  root.classList.remove("saving");
  chart.scrollTo(...scrolled);
  const drawing = svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": getComputedStyle(chart).fontFamily },
    svg("rect", { width, height, fill: "#fff" }),
    svg("text", { x: 16, y: 28, "font-size": 15, "font-weight": 600, fill: "#1a2030" }, title),
    shapes,
  );
  // XML has no way to hold most control characters.
  return new XMLSerializer().serializeToString(drawing).replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, "\ufffd");
}

/** Puts buttons after a part of the page that save its `rows()`, and unless it is no chart, its picture. */
function savable(id, title, rows, isChart = true) {
  const button = (kind, type, content) => {
    const onclick = () => download(`${title().slice(0, 60)}.${kind}`, type, content());
    return html("button", { id: `${id}-${kind}`, class: "link", onclick }, `Save ${kind.toUpperCase()}`);
  };
  const table = rows && button("csv", "text/csv", () => csv(rows()));
  const chart = isChart && button("svg", "image/svg+xml", () => picture(byId(id), title()));
  byId(id).after(html("div", { class: "save" }, table, chart));
}
