// Stepping through the links that no correction has settled, from the least sure up.

class Review {
  // The link under review, or null while the review is closed.
  current = null;

  constructor(view) {
    this.view = view;
    view.slots.scope.onchange = () => {
      // A mention, because an undo makes the chains anew.
      this.within = view.selected;
      this.current = null;
      this.step(1, { focus: false });
    };
  }

  queue() {
    const { cast, history, slots } = this.view;
    this.ranked ??= cast.mentions.map((mention) => [mention, cast.reasons(mention).confidence])
      .filter(([, confidence]) => confidence < 1).sort((a, b) => a[1] - b[1]).map(([mention]) => mention);
    const inScope = {
      all: () => true,
      people: (chain) => chain.type === "person",
      selected: (chain) => chain === this.within?.chain,
    }[slots.scope.value];
    const open = (mention) => inScope(mention.chain) && cast.isLinked(mention) && !history.corrections.binds(mention);
    return this.ranked.filter((mention) => mention === this.current || open(mention))
      .map((mention) => ({ mention, open: open(mention) }));
  }

  step(direction, how) {
    const queue = this.queue();
    const at = queue.findIndex(({ mention }) => mention === this.current);
    const next = queue[at < 0 ? 0 : (at + direction + queue.length) % queue.length];
    this.show(next?.open ? next.mention : null, how);
  }

  show(mention, how) {
    const { slots } = this.view;
    this.current = mention;
    slots.review.hidden = false;
    slots.detail.scrollTop = 0;
    const open = this.queue().filter((entry) => entry.open || entry.mention === mention);
    const place = open.findIndex((entry) => entry.mention === mention) + 1;
    slots.progress.textContent = place ? `${figure(place)} of ${figure(open.length)}` : "";
    if (mention) this.view.select(mention, how);
    else this.ask();
  }

  // The buttons act on the selection, so the question stands only while its mention is selected.
  ask() {
    const { view, current } = this;
    const words = current && quoted(current.wording.text);
    const back = () => button({ class: "link", onclick: () => view.select(current) }, `Back to ${words}`);
    view.slots.question.replaceChildren(!current ? "No unsure links are left."
      : current === view.selected ? `Does ${words} mean ${quoted(current.chain.name)}?` : back());
  }

  close() {
    this.current = null;
    this.view.slots.review.hidden = true;
  }
}
