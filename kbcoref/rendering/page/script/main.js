// Starts the page. A document's view is made when it comes near the screen, so that a page of many opens at once.

const histories = new Map();
const views = new Map();
// The view that has the selection.
let active = null;

function historyOf(section) {
  if (!histories.has(section)) {
    histories.set(section, new EditHistory(JSON.parse(section.querySelector("script").textContent)));
  }
  return histories.get(section);
}

function viewOf(section) {
  if (!views.has(section)) views.set(section, new View(section, historyOf(section)));
  return views.get(section);
}

function sections() { return [...document.querySelectorAll(".document")]; }
function allHistories() { return sections().map(historyOf); }

function activate(view) {
  if (active !== view) active?.clear();
  active = view;
}

function onClick({ target, detail }) {
  const control = target.closest(".m, [data-turn], [data-action]");
  // A drag over the text is for copying it.
  if (!control || (control.matches(".m") && !getSelection().isCollapsed)) return;
  const view = viewOf(control.closest(".document"));
  const { action, turn } = control.dataset;
  if (!action) view.select(turn ? view.cast.draft.turns[turn] : view.text.mentionOf(control), { scroll: NARROW.matches });
  if (action || turn) run(view, action ?? "speaker", { focus: false }, detail > 1);
}

function onKey(event) {
  const { target } = event;
  // A held Enter would press a button again and again.
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
  const typing = target.matches("input:not([type=checkbox]), select");
  const command = typing ? event.key === "Escape" && "leaveField" : commandOf(event);
  if (!command) return;
  const section = target.closest(".document") ?? active?.section
    ?? sections().find((one) => one.getBoundingClientRect().bottom > 0);
  if (!section) return;
  event.preventDefault();
  run(viewOf(section), command, { focus: true }, event.repeat);
}

// Another tab has edited the same document.
function onStorage({ key }) {
  for (const [section, history] of histories) {
    if (history.key !== key) continue;
    history.load();
    views.get(section)?.refresh();
  }
}

addEventListener("DOMContentLoaded", () => {
  const all = sections();
  if (all.length === 1) document.title = `${all[0].querySelector("h1").textContent}: coreference chains`;
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) viewOf(target);
  }, { rootMargin: "100% 0px" });
  for (const section of all) observer.observe(section);
  if (all.length) viewOf(all[0]);
  addEventListener("click", onClick);
  addEventListener("keydown", onKey);
  addEventListener("storage", onStorage);
  addEventListener("beforeprint", () => all.forEach(viewOf));
  addEventListener("beforeunload", (event) => {
    if ([...histories.values()].some((history) => history.atRisk)) event.preventDefault();
  });
});
