// Groups of buttons that are one tab stop, and bringing what was picked into view.

const hasModifier = (event) => event.altKey || event.ctrlKey || event.metaKey;

/** Makes the current button of a group its one tab stop. */
function markCurrent(buttons, isCurrent) {
  buttons.forEach((button, place) => {
    button.setAttribute("aria-current", isCurrent(place));
    button.tabIndex = isCurrent(place) ? 0 : -1;
  });
  if (buttons.length && buttons.every((button) => button.tabIndex < 0)) buttons[0].tabIndex = 0;
}

/** Lets the arrow keys, Home and End pick the buttons of a group in turn. Enter and space press one. */
function arrowKeys(group) {
  group.addEventListener("keydown", (event) => {
    const buttons = [...group.querySelectorAll("[aria-current]")];
    const at = buttons.indexOf(event.target);
    const moves = { ArrowUp: at - 1, ArrowLeft: at - 1, ArrowDown: at + 1, ArrowRight: at + 1, Enter: at, " ": at };
    const next = buttons[{ ...moves, Home: 0, End: buttons.length - 1 }[event.key]];
    if (at < 0 || !next || hasModifier(event)) return;
    event.preventDefault();
    next.focus();
    next.dispatchEvent(Object.assign(new Event("click"), { isPassing: !["Enter", " "].includes(event.key) }));
  });
}

/** Makes the numbers in a box that open texts one tab stop. The arrow keys, Home and End move among them. */
function numberKeys(box) {
  const numbers = () => [...box.querySelectorAll(".opens")];
  const stopAt = (stop) => numbers().forEach((number) => (number.tabIndex = number === stop ? 0 : -1));
  const reset = () => stopAt(numbers().find((number) => number === document.activeElement) ?? numbers()[0]);
  new MutationObserver(reset).observe(box, { childList: true });
  reset();
  box.addEventListener("keydown", (event) => {
    const [all, column] = [numbers(), (number) => number.closest("td")?.cellIndex];
    const at = all.indexOf(event.target);
    if (at < 0 || hasModifier(event)) return;
    const isInLine = (number) => column(number) === column(event.target);
    const [ArrowUp, ArrowDown] = [all.slice(0, at).findLast(isInLine), all.slice(at + 1).find(isInLine)];
    const moves = {
      ArrowUp,
      ArrowDown,
      ArrowLeft: all[at - 1],
      ArrowRight: all[at + 1],
      Home: all[0],
      End: all.at(-1),
    };
    if (!moves[event.key]) return;
    event.preventDefault();
    stopAt(moves[event.key]);
    moves[event.key].focus();
  });
}

/** Scrolls to a card, unless enough of it is in view. */
function reveal(card) {
  const { top, height } = card.getBoundingClientRect();
  if (top < 0 || top + Math.min(height, 320) > innerHeight) card.scrollIntoView();
}
