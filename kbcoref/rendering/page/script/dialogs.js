// The questions that an edit asks, and the list of corrections.

const CHOICES_SHOWN = 50;
const NEARBY = 40;

// A sandboxed frame may not submit a form, so these have none.
function openDialog(template, title) {
  const dialog = element(
    "dialog", { class: template, "aria-labelledby": "dialog-title", onclose: () => dialog.remove() },
    element("div", { class: "bar" },
      element("h2", { id: "dialog-title" }, title),
      button({ class: "icon", "aria-label": "Close", onclick: () => dialog.close() }, "×")),
    fromTemplate(template));
  document.body.append(dialog);
  dialog.showModal();
  return { dialog, ...slotsOf(dialog) };
}

// A search box over chains. With no query, those in `likely` come first.
function pickChain(view, title, likely, pick) {
  const slots = openDialog("picker", title);
  const { dialog, query, choices } = slots;
  const candidates = [...new Set([...likely, ...view.chains])].filter((chain) => chain !== view.chain && chain.mentions.length);
  let at = 0;
  const point = (place) => {
    at = Math.max(0, Math.min(place, choices.children.length - 1));
    for (const option of choices.children) option.ariaSelected = option === choices.children[at];
    query.setAttribute("aria-activedescendant", choices.children[at]?.id ?? "");
    choices.children[at]?.scrollIntoView({ block: "nearest" });
  };
  const option = (chain, place) => element("li", {
    id: `choice-${place}`, role: "option", class: `entity c${chain.colour}`,
    onclick: () => {
      dialog.close();
      pick(chain);
    },
  }, chainRow(chain));
  query.oninput = () => {
    const exact = (chain) => fold(chain.name) === fold(query.value);
    const found = !query.value ? candidates : candidates.filter((chain) => chain.matches(query.value))
      .sort((a, b) => exact(b) - exact(a) || b.mentions.length - a.mentions.length);
    choices.replaceChildren(...found.slice(0, CHOICES_SHOWN).map(option));
    slots.none.hidden = found.length > 0;
    point(0);
  };
  query.onkeydown = (event) => {
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter") choices.children[at]?.click();
    else point(at + (event.key === "ArrowDown" ? 1 : -1));
  };
  query.oninput();
  query.focus();
  return slots;
}

function askMerge(view) {
  const { chain, selected } = view;
  const isName = (word) => /^\p{Lu}.{2,}[^.]$/u.test(word) && word !== "Miss";
  const words = new Set(chain.names.flatMap((name) => name.split(" ")).filter(isName));
  const namesakes = view.chains.filter((other) => other.name.split(" ").some((word) => words.has(word)));
  pickChain(view, `Merge ${quoted(chain.name)} into…`, namesakes, (target) => view.edit(mergeEdit(chain, target, selected)));
}

function askMove(view) {
  const { cast, text, selected } = view;
  const alike = view.alike();
  const nearby = cast.mentions.slice(Math.max(0, selected.number - NEARBY), selected.number + NEARBY / 4)
    .sort((a, b) => Math.abs(a.start - selected.start) - Math.abs(b.start - selected.start)).map(({ chain }) => chain);
  const agreeing = nearby.filter(({ type, gender }) => type === selected.chain.type && gender === selected.chain.gender);
  const likely = [cast.reasons(selected).second?.chain, ...agreeing, ...nearby];
  const { context, alikeLabel, alikeBox, alikeWords } = pickChain(
    view, `Move ${quoted(selected.wording.text)} to…`, likely.filter(Boolean),
    (target) => view.edit(moveEdit(view.history, alikeBox.checked ? alike : [selected], target)));
  context.append(
    text.words(selected.start - 120, selected.start).replace(/^\S*/, (word) => (selected.start > 120 ? "…" : word)),
    element("mark", {}, selected.wording.text), shortened(`.${text.words(selected.end, selected.end + 120)}`, 80).slice(1));
  alikeLabel.hidden = alike.length < 2;
  alikeWords.textContent = `Move all ${figure(alike.length)} of ${quoted(selected.wording.text)} in ${quoted(selected.chain.name)}`;
}

function askName(view) {
  const { chain, selected } = view;
  const { dialog, name, save } = openDialog("renamer", `Rename ${quoted(chain.name)}`);
  name.value = chain.name;
  name.focus();
  name.select();
  name.oninput = () => (save.disabled = !oneLine(name.value));
  save.onclick = () => {
    dialog.close();
    if (oneLine(name.value) !== chain.given) view.edit(renameEdit(chain, oneLine(name.value), selected));
  };
  name.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    save.click();
  };
}

function showCorrections(view) {
  const { history, cast } = view;
  const { dialog, summary, edits, file, download, discard } = openDialog("corrections", "Corrections");
  const had = history.data.corrections.length;
  summary.textContent = `${counted(history.pending.length, "edit")} on this page.${
    had ? ` The run already had ${counted(had, "correction")}; the file keeps those that still hold.` : ""}`;
  const row = ({ label, at }) => button({
    onclick: () => {
      dialog.close();
      view.select(cast.at(at));
    },
  }, label);
  fillList(edits, history.pending.reverse(), row, LISTED_AT_FIRST);
  file.value = correctionsFile(allHistories());
  download.onclick = downloadCorrections;
  discard.disabled = !history.pending.length;
  discard.onclick = () => {
    dialog.close();
    view.undo(history.pending.length);
  };
  download.focus();
}

// The file holds the corrections of every document on the page.
function downloadCorrections() {
  const histories = allHistories();
  const href = URL.createObjectURL(new Blob([correctionsFile(histories)], { type: "application/json" }));
  element("a", { href, download: "corrections.json" }).click();
  for (const history of histories) history.atRisk = false;
  announce("Resolve the text again with --corrections corrections.json.");
}
