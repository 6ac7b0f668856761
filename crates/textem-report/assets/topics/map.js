// The map of topics.

const mapped = topics.filter((topic) => topic.circle);
const bubbles = mapped.map((topic) => {
  const [x, y, radius] = topic.circle;
  const title = `Topic ${topic.number}: ${topic.label} (${percent(topic.share)}${topic.flaw ? `, ${topic.flaw}` : ""})`;
  return svg(
    "g",
    {
      role: "button",
      class: topic.flaw && "flawed",
      transform: `translate(${x} ${y})`,
      "--hue": topic.hue,
      onclick: (event) => pick(topic, event),
    },
    svg("title", {}, title),
    svg("circle", { r: radius }),
    svg("text", { "aria-hidden": true }),
  );
});

/** Writes in each circle its number, and as many of its words as fit at a size that can be read. */
function labelBubbles() {
  const pixel = 100 / (byId("map").clientWidth || 600);
  const size = (pixel > 0.2 || mapped.length > 30 ? 10 : 12) * pixel;
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `100px ${getComputedStyle(document.body).fontFamily}`;
  mapped.forEach((topic, place) => {
    const radius = topic.circle[2];
    const offset = (line, lines) => 1.2 * size * (line - lines / 2);
    const fits = (words) =>
      words.every((word, line) => {
        const halfWidth = (ruler.measureText(word).width * size) / 200;
        return Math.hypot(halfWidth, Math.abs(offset(line + 1, words.length)) + 0.6 * size) < radius;
      });
    const choices = [4, 3, 2, 1].map((most) => (topic.name ? [topic.name] : topic.top).slice(0, most));
    const words = radius > size ? (choices.find(fits) ?? []) : [];
    const idSize = Math.min(size, (2.4 * radius) / Math.max(String(topic.number).length, 2));
    fill(
      bubbles[place].lastChild,
      idSize > 6 * pixel &&
        svg("tspan", { class: "id", x: 0, y: offset(0, words.length), "font-size": idSize }, topic.number),
      words.map((word, line) => svg("tspan", { x: 0, y: offset(line + 1, words.length), "font-size": size }, word)),
    );
  });
}

/** Fades all topics but those with these numbers; with none given, no topic. */
function spotlight(numbers) {
  bubbles.forEach((bubble, place) => bubble.classList.toggle("dim", numbers?.includes(mapped[place].number) === false));
}

arrowKeys(fill(byId("map"), bubbles));
savable("map", () => "Map of topics");
new ResizeObserver(labelBubbles).observe(byId("map"));
follow(() => markCurrent(bubbles, (place) => mapped[place] === chosen));
if (mapped.length < topics.length) byId("map-hint").append(` Only the ${count(mapped.length)} largest are on the map.`);
