// One document's part of the page: what is selected, and keeping every panel up with the edits.

class View {
  // A mention or a turn is selected, never both.
  selected = null;
  turn = null;
  // The selected mention's chain, or a speaker who is in none.
  chain = null;

  constructor(section, history) {
    Object.assign(this, { section, history, cast: new Cast(history.draft) });
    section.querySelector("header").append(fromTemplate("tools"));
    section.querySelector("aside").prepend(fromTemplate("panels"));
    this.slots = slotsOf(section);
    this.slots.list.append(...section.querySelectorAll(".groups"));
    this.slots.entityList.open = !SMALL.matches;
    this.cast.update(history.corrections);
    this.text = new TextPane(section.querySelector(".text"), history.draft);
    this.places = new Places(history.data);
    this.list = new EntityList(this);
    this.card = new EntityCard(this);
    this.review = new Review(this);
    this.slots.quiet.onchange = ({ target }) => this.text.root.classList.toggle("quiet", target.checked);
    this.refresh();
    this.control("overview").hidden = !this.places.charted && !this.speech.quotations.some(({ speaker, addressee }) => speaker && addressee);
    this.slots.tools.hidden = this.slots.aids.hidden = this.slots.hint.hidden = !this.chains.length;
    if (history.lost) announce(lostNotice(history));
  }

  get item() { return this.selected ?? this.turn; }

  itemAt(at) { return at.isTurn ? this.cast.draft.turnAt(at) : this.cast.draft.find(at); }

  control(action) { return this.section.querySelector(`[data-action="${action}"]`); }

  // Not `disabled`, which would take the focus from a button that has just been pressed.
  enable(action, on) { this.control(action).ariaDisabled = on ? null : "true"; }

  refresh() {
    const { cast, history, slots } = this;
    if (cast.corrections !== history.corrections) cast.update(history.corrections);
    this.speech = new Speech(cast);
    this.chains = [...cast.chains, ...this.speech.unchained];
    if (!this.isShown(this.selected)) this.selected = null;
    this.chain = this.selected?.chain ?? null;
    this.text.paint();
    this.list.fill();
    this.showSelection({ edited: true });
    slots.counts.textContent = `${counted(cast.chains.length, "entity", "entities")}, ${counted(cast.mentions.length, "mention")}`;
    slots.editCount.textContent = history.pending.length || "";
    slots.atRisk.hidden = !history.atRisk;
    this.enable("undo", history.pending.length);
    this.enable("redo", history.undone.length);
  }

  showSelection(how) {
    this.text.light(this.selected, this.turn);
    this.slots.hint.hidden = Boolean(this.chain ?? this.turn);
    this.slots.chosen.hidden = !this.chain;
    this.list.showCurrent();
    this.card.fill(how);
    fillMentionCard(this);
    fillTurnCard(this);
    this.review.ask();
  }

  isShown(item) { return Boolean(item?.spans ?? item?.chain?.mentions.includes(item)); }

  choose(mention, chain, turn = null) {
    if (chain || turn) activate(this);
    if (chain !== this.chain) this.slots.detail.scrollTop = 0;
    Object.assign(this, { selected: mention, chain, turn, last: mention ?? turn ?? this.last });
    this.showSelection();
  }

  // A mention or a turn.
  select(item, { focus = true, scroll = true } = {}) {
    if (!this.isShown(item)) return;
    if (item.spans) this.choose(null, null, item);
    else this.choose(item, item.chain);
    if (focus) this.text.focus(item);
    if (scroll) this.text.reveal(this.text.markOf(item));
  }

  focusText() {
    if (this.isShown(this.last)) this.text.focus(this.last);
    else this.text.root.focus({ preventScroll: true });
  }

  // An edit draws the lists anew and may hide a button, and the focus may have been there.
  keepFocus() {
    const { activeElement } = document;
    if (activeElement === document.body || !activeElement.checkVisibility()) this.focusText();
  }

  selectChain(chain) {
    if (chain.mentions.length) this.select(chain.mentions[0], { focus: false });
    else this.choose(null, chain);
  }

  clear() {
    this.review.close();
    this.choose(null, null);
  }

  // `items` are mentions or turns, in the order of the text.
  step(items, direction, how) {
    const from = this.item ?? this.last ?? this.text.firstInView() ?? { start: 0 };
    const at = items.indexOf(from);
    if (at >= 0) this.select(this.item ? items.at((at + direction) % items.length) : from, how);
    else this.select(items.at((countUpTo(items, from.start - 1) - (direction < 0)) % items.length), how);
  }

  // The mentions of the selected chain that are worded as the selected one. A pronoun stands alone.
  alike() {
    const { chain, wording } = this.selected;
    return chain.wordings().get(wording.key) ?? [this.selected];
  }

  // An answer to the review's question leads to its next one.
  edit(edit) {
    if (!edit) return;
    const { review, history } = this;
    const answered = review.current && review.current === this.item;
    history.add(edit);
    this.refresh();
    announce(`${edit.label}.`);
    const how = { focus: !document.activeElement.matches(".actions button") };
    if (answered && !review.isOpen(review.current)) review.step(1, how);
    else if (answered) review.show(review.current, how);
    this.keepFocus();
  }

  undo(count) { this.revisit("Undone", this.history.undo(count), count); }
  redo() { this.revisit("Redone", this.history.redo()); }

  revisit(verb, edit, count = 1) {
    if (!edit) return;
    this.refresh();
    announce(`${verb}: ${count > 1 ? counted(count, "edit") : edit.label}.`);
    const item = this.itemAt(edit.at);
    const reviewing = !this.slots.review.hidden && this.review.ranked.includes(item);
    if (reviewing) this.review.show(item, { focus: false });
    else this.select(item, { focus: false });
    this.keepFocus();
  }
}
