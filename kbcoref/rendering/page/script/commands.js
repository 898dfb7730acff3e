// What the buttons and keys do. `how` says whether the focus should follow the selection.

const onSelection = (act) => (view, how) => view.selected && act(view, how);

const COMMANDS = {
  left: (view, how) => view.step(view.cast.mentions, -1, how),
  right: (view, how) => view.step(view.cast.mentions, 1, how),
  previous: (view, how) => view.step(view.selected?.chain.mentions ?? view.cast.mentions, -1, how),
  next: (view, how) => view.step(view.selected?.chain.mentions ?? view.cast.mentions, 1, how),
  turnBefore: (view, how) => view.step([...view.text.labels.keys()], -1, how),
  turnAfter: (view, how) => view.step([...view.text.labels.keys()], 1, how),
  antecedent: onSelection((view) => view.select(view.cast.draft.reasons(view.selected).antecedent)),
  clear: (view) => {
    view.list.close();
    view.clear();
    if (view.last) view.focusText();
  },
  search: (view) => view.list.search(),
  leaveField: (view) => {
    view.list.close();
    view.focusText();
  },
  quotations: (view) => view.chain && view.card.focusQuotations(),
  overview: showOverview,
  unsure: (view, how) => view.review.step(1, how),
  unsureBefore: (view, how) => view.review.step(-1, how),
  closeReview: (view) => {
    view.review.close();
    view.control("unsure").focus();
  },
  confirm: onSelection((view) => view.edit(confirmEdit(view, view.selected))),
  move: onSelection(askMove),
  split: onSelection((view) => view.edit(splitEdit(view, [view.selected]))),
  splitAll: onSelection((view) => view.edit(splitEdit(view, view.alike()))),
  speaker: askSpeaker,
  confirmSpeaker: (view) => view.edit(speakerEdit(view, view.turn, view.turn.speaker)),
  merge: onSelection(askMerge),
  rename: onSelection(askName),
  undo: (view) => view.undo(),
  redo: (view) => view.redo(),
  corrections: showCorrections,
  download: downloadCorrections,
  help: () => openDialog("keys", "Keys"),
};

const KEYS = {
  ArrowLeft: "left", ArrowRight: "right", p: "previous", n: "next", a: "antecedent", Escape: "clear",
  "/": "search", q: "quotations", o: "overview", u: "unsure", "Shift+u": "unsureBefore",
  y: "confirm", m: "move", s: "split", "Shift+s": "splitAll", j: "merge", r: "rename",
  t: "turnAfter", "Shift+t": "turnBefore", w: "speaker",
  "Ctrl+z": "undo", "Ctrl+Shift+z": "redo", "Ctrl+y": "redo", c: "corrections", d: "download", "?": "help",
};

// What some commands mean while a turn is selected.
const ON_TURN = { confirm: "confirmSpeaker", move: "speaker", previous: "turnBefore", next: "turnAfter" };
// Only these go on while a key is held, or twice on a double click. Any other would act on what the reader has not seen.
const REPEATING = new Set("left right previous next turnBefore turnAfter antecedent unsure unsureBefore undo redo".split(" "));

function commandOf({ key, altKey, ctrlKey, metaKey, shiftKey }) {
  // Shift is part of a sign such as "?", and changes the meaning of any other key.
  const shifted = shiftKey && /^\p{L}/u.test(key);
  const name = `${ctrlKey || metaKey ? "Ctrl+" : ""}${shifted ? "Shift+" : ""}${key.length === 1 ? key.toLowerCase() : key}`;
  return altKey ? undefined : KEYS[name];
}

function run(view, asked, how, isRepeat) {
  const command = (view.turn && ON_TURN[asked]) ?? asked;
  const control = view.control(command);
  if (control?.hidden || control?.ariaDisabled || (isRepeat && !REPEATING.has(command))) return;
  COMMANDS[command](view, how);
}
