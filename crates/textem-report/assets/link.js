// Opens the topic or class that the page's address names, as in `report.html#topic-3`.

function followLink() {
  const one = compared.linked.find((one) => location.hash === linkTo(one));
  if (!one) return;
  choose(one);
  // A reload would scroll back to where the page was.
  history.scrollRestoration = "manual";
  requestAnimationFrame(() => reveal(byId("detail")));
}

addEventListener("hashchange", followLink);
followLink();
