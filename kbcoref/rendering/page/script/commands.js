// What the buttons and keys do. `how` says whether the focus should follow the selection.

const onSelection = (act) => (view, how) => view.selected && act(view, how);

const COMMANDS = {
  left: (view, how) => view.step(view.cast.mentions, -1, how),
  right: (view, how) => view.step(view.cast.mentions, 1, how),
  previous: (view, how) => view.step(view.selected?.chain.mentions, -1, how),
  next: (view, how) => view.step(view.selected?.chain.mentions, 1, how),
  antecedent: onSelection((view) => view.select(view.cast.reasons(view.selected).antecedent)),
  clear: (view) => {
    view.clear();
    if (view.last) view.text.focus(view.last);
  },
  search: ({ slots }) => {
    slots.entityList.open = true;
    slots.filters.hidden = false;
    slots.search.focus();
    slots.search.select();
  },
  quotations: (view) => view.chain && view.card.focusQuotations(),
  overview: showOverview,
  unsure: (view, how) => view.review.step(1, how),
  unsureBefore: (view, how) => view.review.step(-1, how),
  closeReview: (view) => {
    view.review.close();
    view.control("unsure").focus();
  },
  confirm: onSelection((view) => view.edit(confirmEdit(view.history, view.selected))),
  move: onSelection(askMove),
  split: onSelection((view) => view.edit(moveEdit(view.history, [view.selected], null))),
  splitAll: onSelection((view) => view.edit(moveEdit(view.history, view.alike(), null))),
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
  "Ctrl+z": "undo", "Ctrl+Shift+z": "redo", "Ctrl+y": "redo", c: "corrections", d: "download", "?": "help",
};

function commandOf({ key, altKey, ctrlKey, metaKey, shiftKey }) {
  // Shift is part of a sign such as "?", and changes the meaning of any other key.
  const shifted = shiftKey && /^\p{L}/u.test(key);
  const name = `${ctrlKey || metaKey ? "Ctrl+" : ""}${shifted ? "Shift+" : ""}${key.length === 1 ? key.toLowerCase() : key}`;
  return altKey ? undefined : KEYS[name];
}

function run(view, command, how) {
  const control = view.control(command);
  if (!control?.hidden && !control?.ariaDisabled) COMMANDS[command](view, how);
}
