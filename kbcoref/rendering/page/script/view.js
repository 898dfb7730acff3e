// One document's part of the page: what is selected, and keeping every panel up with the edits.

class View {
  selected = null;
  // The selected mention's chain, or a speaker who is in none.
  chain = null;

  constructor(section, history) {
    Object.assign(this, { section, history, cast: history.cast });
    section.querySelector("header").append(fromTemplate("tools"));
    section.querySelector("aside").prepend(fromTemplate("panels"));
    this.slots = slotsOf(section);
    this.slots.list.append(...section.querySelectorAll(".groups"));
    this.slots.entityList.open = !NARROW.matches;
    this.text = new TextPane(section.querySelector(".text"), this.cast);
    this.places = new Places(history.data);
    this.list = new EntityList(this);
    this.card = new EntityCard(this);
    this.review = new Review(this);
    this.slots.quiet.onchange = ({ target }) => this.text.root.classList.toggle("quiet", target.checked);
    this.refresh();
    this.control("overview").hidden = !this.places.charted && !this.speech.quotations.some(({ speaker, addressee }) => speaker && addressee);
    this.slots.tools.hidden = this.slots.hint.hidden = !this.chains.length;
  }

  control(action) { return this.section.querySelector(`[data-action="${action}"]`); }

  // Not `disabled`, which would take the focus from a button that has just been pressed.
  enable(action, on) { this.control(action).ariaDisabled = on ? null : "true"; }

  refresh() {
    const { history, slots } = this;
    this.speech = new Speech(this.cast);
    const chains = this.cast.chains.filter((chain) => chain.mentions.length);
    // Most mentioned first.
    this.chains = [...chains.sort((a, b) => b.mentions.length - a.mentions.length), ...this.speech.unchained.values()];
    this.chain = this.selected?.chain ?? null;
    this.text.paint(this.speech);
    this.list.fill();
    this.showSelection({ edited: true });
    slots.entityCount.textContent = counted(chains.length, "entity", "entities");
    slots.editCount.textContent = history.pending.length || "";
    slots.atRisk.hidden = !history.atRisk;
    this.enable("undo", history.pending.length);
    this.enable("redo", history.undone.length);
  }

  showSelection(how) {
    this.text.light(this.selected);
    this.slots.hint.hidden = Boolean(this.chain);
    this.slots.chosen.hidden = !this.chain;
    this.list.showCurrent();
    this.card.fill(how);
    fillMentionCard(this);
    this.review.ask();
  }

  choose(mention, chain) {
    if (chain) activate(this);
    if (chain !== this.chain) this.slots.detail.scrollTop = 0;
    this.selected = mention;
    this.last = mention ?? this.last;
    this.chain = chain;
    this.showSelection();
  }

  select(mention, { focus = true, scroll = true } = {}) {
    if (mention?.number === undefined) return;
    this.choose(mention, mention.chain);
    if (focus) this.text.focus(mention);
    if (scroll) this.text.reveal(this.text.markOf(mention));
  }

  selectChain(chain) {
    if (chain.mentions.length) this.select(chain.mentions[0], { focus: false });
    else this.choose(null, chain);
  }

  clear() {
    this.review.close();
    this.choose(null, null);
  }

  step(mentions, direction, how) {
    const { selected } = this;
    const next = selected && mentions.at((mentions.indexOf(selected) + direction) % mentions.length);
    this.select(next ?? this.last ?? this.text.firstInView(), how);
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
    const answered = review.current === this.selected;
    history.add(edit);
    this.refresh();
    announce(`${edit.label}.`);
    const how = { focus: !document.activeElement.matches("button:not([hidden])") };
    if (answered && (history.corrections.binds(review.current) || !this.cast.isLinked(review.current))) review.step(1, how);
    else if (answered) review.show(review.current, how);
  }

  undo(count) { this.revisit("Undone", this.history.undo(count), count); }
  redo() { this.revisit("Redone", this.history.redo()); }

  revisit(verb, edit, count = 1) {
    if (!edit) return;
    this.refresh();
    announce(`${verb}: ${count > 1 ? counted(count, "edit") : edit.label}.`);
    const mention = this.cast.at(edit.at);
    const reviewing = !this.slots.review.hidden && this.review.ranked.includes(mention);
    if (reviewing) this.review.show(mention, { focus: false });
    else this.select(mention, { focus: false });
  }
}
