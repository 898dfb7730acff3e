// Stepping through the links and speakers that no correction has settled, from the least sure up.

class Review {
  // The mention or turn under review, or null while the review is closed.
  current = null;

  constructor(view) {
    this.view = view;
    view.slots.scope.onchange = () => {
      // A node, because every edit makes the chains anew.
      this.within = view.selected ?? (view.turn?.speaker ?? view.chain)?.members[0];
      this.current = null;
      this.step(1, { focus: false });
    };
  }

  // A turn without a speaker has no confidence, and often no answer, so it comes last.
  get ranked() {
    const { draft } = this.view.cast;
    return (this.order ??= [
      ...draft.spanned.map((node) => [node, draft.reasons(node).confidence]).filter(([, confidence]) => confidence < 1),
      ...draft.turns.filter((turn) => turn.isDoubtful || !turn.by.length).map((turn) => [turn, turn.confidence ?? 1]),
    ].sort((a, b) => a[1] - b[1]).map(([item]) => item));
  }

  isOpen(item) {
    const { cast, slots } = this.view;
    const chain = item.spans ? item.speaker : item.chain;
    const scope = slots.scope.value;
    if (scope === "people" && !item.spans && chain.type !== "person") return false;
    if ((scope === "speakers" && !item.spans) || (scope === "selected" && chain !== this.within?.chain)) return false;
    return item.spans ? isOpenToDoubt(item) : cast.isLinked(item) && !cast.isBound(item);
  }

  // The current one keeps its place, even once it is answered.
  queue() { return this.ranked.filter((item) => item === this.current || this.isOpen(item)); }

  step(direction, how) {
    const queue = this.queue();
    const at = queue.indexOf(this.current);
    const next = queue[at < 0 ? 0 : (at + direction + queue.length) % queue.length];
    this.show(next && this.isOpen(next) ? next : null, how);
  }

  show(item, how) {
    const { slots } = this.view;
    this.current = item;
    slots.review.hidden = false;
    slots.detail.scrollTop = 0;
    const queue = this.queue();
    slots.progress.textContent = item ? `${figure(queue.indexOf(item) + 1)} of ${figure(queue.length)}` : "";
    if (item) this.view.select(item, how);
    else this.ask();
  }

  // The buttons act on the selection, so the question stands only while its mention or turn is selected.
  ask() {
    const { view, current } = this;
    if (!current) return view.slots.question.replaceChildren("No unsure links are left.");
    const words = current.spans ? view.text.opening(current) : quoted(current.wording.text);
    const question = !current.spans ? `Does ${words} mean ${quoted(current.chain.name)}?`
      : current.speaker ? `Does ${quoted(current.speakerName)} say this?` : "Who says this?";
    const back = button({ class: "link", onclick: () => view.select(current) }, `Back to ${words}`);
    view.slots.question.replaceChildren(current === view.item ? question : back);
  }

  close() {
    this.current = null;
    this.view.slots.review.hidden = true;
  }
}
