// Shows the view that the address names.

const VIEWS = new Map([
  ["/", showFinder],
  ["/speeds", showSpeeds],
  ["/row", showRow],
  ["/compare", showComparison],
]);
const TITLE = document.title;
const sectionList = byId("section_list").firstElementChild;
const isWide = matchMedia("(min-width: 60rem)");

async function route() {
  const { id, state } = here();
  const view = byId(id)?.closest(".view") ?? byId("/");
  await VIEWS.get(view.id)?.(view, state);
  if (here().id !== id) return; // the reader has gone on meanwhile
  for (const each of document.querySelectorAll(".view")) each.classList.toggle("shown", each === view);
  for (const each of document.querySelectorAll("nav a")) {
    each.ariaCurrent = each.hash === `#${encodeURI(view.id)}` ? "page" : null;
  }
  sectionList.open = isWide.matches;
  const title = view.querySelector("h2");
  document.title = view.id === "/" ? TITLE : `${title.textContent} · ${TITLE}`;
  const exhibit = byId(id)?.matches("figure") && byId(id);
  (exhibit || title).focus({ preventScroll: true });
  exhibit ? exhibit.scrollIntoView() : scrollTo(0, 0);
  document.body.dataset.address = location.hash; // for tests, which wait for it
}

for (const each of document.querySelectorAll("[data-save]")) {
  each.onclick = () => save(each.dataset.save, data.files[each.dataset.save]);
}
for (const form of document.forms) form.onsubmit = (event) => event.preventDefault();
isWide.onchange = () => (sectionList.open = isWide.matches);
addEventListener("hashchange", route);
await route();
