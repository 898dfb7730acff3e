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
function pickChain(view, title, likely, pick, except = view.chain) {
  const slots = openDialog("picker", title);
  const { dialog, query, choices } = slots;
  const candidates = [...new Set([...likely, ...view.chains])].filter((chain) => chain && chain !== except && chain.members.length);
  let at = 0;
  const point = (place) => {
    at = Math.max(0, Math.min(place, choices.children.length - 1));
    for (const option of choices.children) option.ariaSelected = option === choices.children[at];
    query.setAttribute("aria-activedescendant", choices.children[at]?.id ?? "");
    choices.children[at]?.scrollIntoView({ block: "nearest" });
  };
  const option = (chain, place) => element("li", {
    id: `choice-${place}`, role: "option", class: `entity c${chain.colour}`,
    onclick: once(() => {
      dialog.close();
      pick(chain);
    }),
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
  pickChain(view, `Merge ${quoted(chain.name)} into…`, namesakes, (target) => view.edit(mergeEdit(view, chain, target, selected)));
}

// The items around a place in the text, the nearest first.
function nearest(items, { start }) {
  const place = countUpTo(items, start);
  return items.slice(Math.max(0, place - NEARBY), place + NEARBY / 4).sort((a, b) => Math.abs(a.start - start) - Math.abs(b.start - start));
}

function askSpeaker(view) {
  const { cast, speech, text, selected } = view;
  const turn = view.turn ?? (selected && speech.around(selected));
  if (!turn) return;
  const speakers = nearest(speech.quotations, turn).map(({ speaker }) => speaker);
  const people = nearest(cast.mentions, turn).map(({ chain }) => chain).filter(({ type }) => type === "person");
  // The likeliest mistake is that the two have changed places. Choosing the present speaker confirms them.
  const likely = [turn.addressee, ...speakers.slice(0, 6), ...people, ...speakers];
  const { context, present } = pickChain(view, "Who says this?", likely, (chain) => view.edit(speakerEdit(view, turn, chain)), null);
  context.append(shortened(text.words(turn.start, turn.end), 160));
  present.append("So far: ", saidBy(turn), " ", element("small", {}, certainty(turn)));
}

function askMove(view) {
  const { cast, text, selected } = view;
  const alike = view.alike();
  const nearby = nearest(cast.mentions, selected).map(({ chain }) => chain);
  const agreeing = nearby.filter(({ type, gender }) => type === selected.chain.type && gender === selected.chain.gender);
  const likely = [cast.draft.reasons(selected).second?.chain, ...agreeing, ...nearby];
  const { context, alikeLabel, alikeBox, alikeWords } = pickChain(
    view, `Move ${quoted(selected.wording.text)} to…`, likely,
    (target) => view.edit(moveEdit(view, alikeBox.checked ? alike : [selected], target)));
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
  name.oninput = () => (save.disabled = !cleanName(name.value));
  save.onclick = () => {
    dialog.close();
    view.edit(renameEdit(view, chain, cleanName(name.value), selected));
  };
  name.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    save.click();
  };
}

function showCorrections(view) {
  const { history, text, places } = view;
  const { dialog, summary, edits, earlier, had, file, download, undo, discard } = openDialog("corrections", "Corrections");
  const goTo = (item, ...words) => button({
    onclick: once(() => {
      dialog.close();
      view.select(item);
    }),
  }, ...words);
  const thenFill = (act) => (event) => {
    act(event);
    fill();
    (undo.disabled ? download : undo).focus();
  };
  const stepRow = (step) => {
    const [words, item] = [step.map((one) => one.inWords(text)).join("; "), step[0].turn ?? step[0].mentions[0]];
    const onclick = once(thenFill(() => view.edit(takeBackEdit(view, step))));
    return [
      goTo(item, words, " ", element("small", {}, places.describe(item.start))),
      button({ class: "take-back", "aria-label": `Take back that ${words}`, onclick }, "Take back"),
    ];
  };
  const fill = () => {
    const all = allHistories();
    const { pending, lost } = history;
    const elsewhere = all.reduce((sum, other) => sum + other.pending.length, -pending.length);
    summary.textContent = `${counted(pending.length, "edit")} ${
      all.length > 1 ? `to this document, and ${figure(elsewhere)} to the others on this page` : "on this page"}.${
      lost ? ` ${lostNotice(history)}` : ""}`;
    fillList(edits, pending.toReversed(), ({ label, at }) => goTo(view.itemAt(at), label), LISTED_AT_FIRST);
    const holding = new Set(history.corrections.map(({ key }) => key));
    const steps = inSteps(history.ofRun.filter(({ key }) => holding.has(key)));
    earlier.hidden = !steps.length;
    fillList(had, steps, stepRow, LISTED_AT_FIRST);
    file.value = correctionsFile(all);
    undo.disabled = discard.disabled = !pending.length;
  };
  download.onclick = downloadCorrections;
  undo.onclick = thenFill(() => view.undo());
  discard.onclick = once(() => {
    dialog.close();
    view.undo(history.pending.length);
  });
  fill();
  download.focus();
}

function lostNotice({ lost }) {
  return `The stored edits do not all fit this run, so ${counted(lost, "correction")} had to be dropped.`;
}

// The file holds the corrections of every document on the page.
function downloadCorrections() {
  const histories = allHistories();
  const href = URL.createObjectURL(new Blob([correctionsFile(histories)], { type: "application/json" }));
  element("a", { href, download: "corrections.json" }).click();
  for (const history of histories) history.atRisk = false;
  announce("Resolve the text again with --corrections corrections.json.");
}
