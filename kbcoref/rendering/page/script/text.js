// The text on the page: its marks, and the way from an offset to a place in it.

class TextPane {
  constructor(root, draft) {
    Object.assign(this, { root, draft });
    this.marks = root.querySelectorAll("span");
    this.painted = draft.spanned.map(({ marked }) => marked || null);
    // The speakers' names in the margin. They hold no text of their own, which would shift the offsets.
    this.labels = Map.groupBy(root.querySelectorAll("button"), (label) => draft.turns[label.dataset.turn]);
    this.blocks = [...root.querySelectorAll("p")].map((node) => ({ node, start: Number(node.dataset.at) }));
    this.lit = [];
  }

  // A mention's mark, or a turn's label.
  markOf(item) { return item.spans ? this.labels.get(item)[0] : this.marks[item.number]; }
  mentionOf(mark) { return this.draft.spanned[Array.prototype.indexOf.call(this.marks, mark)]; }
  blockAt(offset) { return this.blocks[Math.max(0, countUpTo(this.blocks, offset) - 1)]; }

  paint() {
    for (const { number, chain } of this.draft.spanned) {
      if (this.painted[number] === chain.number) continue;
      this.painted[number] = chain.number;
      this.marks[number].dataset.n = chain.number ?? "";
      this.marks[number].className = chain.number ? `m c${chain.colour}` : "";
    }
    for (const [turn, labels] of this.labels) {
      const title = turn.speaker ? `Said by ${turn.speakerName}: ${certainty(turn)}` : "No speaker is known";
      for (const label of labels.filter((one) => one.title !== title)) {
        Object.assign(label, { title, ariaLabel: title, tabIndex: -1, className: isOpenToDoubt(turn) ? "doubtful" : "" });
        label.dataset.speaker = turn.speakerName ?? "";
      }
    }
  }

  light(mention, turn) {
    for (const mark of this.lit) mark.classList.remove("in-chain", "selected", "antecedent");
    this.lit = mention?.chain.mentions.map((member) => this.markOf(member)) ?? [];
    CSS.highlights?.delete("quotation");
    if (turn) CSS.highlights?.set("quotation", new Highlight(...turn.spans.map((span) => this.range(...span))));
    if (!mention) return;
    for (const mark of this.lit) mark.classList.add("in-chain");
    this.markOf(mention).classList.add("selected");
    const { antecedent } = this.draft.reasons(mention);
    if (antecedent?.chain === mention.chain) this.markOf(antecedent).classList.add("antecedent");
  }

  focus(item) {
    this.markOf(item).tabIndex = -1;
    this.markOf(item).focus({ preventScroll: true });
  }

  // What is already in plain view stays where it is.
  reveal(node) {
    const { top, bottom } = node.getBoundingClientRect();
    if (NARROW.matches || bottom - top > innerHeight * 0.7) node.scrollIntoView({ block: "start" });
    else if (top < innerHeight * 0.15 || bottom > innerHeight * 0.85) node.scrollIntoView({ block: "center" });
  }

  revealQuotation({ start, end }) {
    CSS.highlights?.set("quotation", new Highlight(this.range(start, end)));
    this.reveal(this.blockAt(start).node);
  }

  // Offsets count code points, and a text node counts UTF-16 units.
  point(offset) {
    const { node, start } = this.blockAt(offset);
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    for (let left = Math.max(0, offset - start); walker.nextNode();) {
      const letters = [...walker.currentNode.data];
      if (left <= letters.length) return [walker.currentNode, letters.slice(0, left).join("").length];
      left -= letters.length;
    }
    return [node, node.childNodes.length];
  }

  range(start, end) {
    const range = new Range();
    range.setStart(...this.point(start));
    range.setEnd(...this.point(end));
    return range;
  }

  words(start, end) { return this.range(start, end).toString(); }

  // A turn's first words, in one pair of quotation marks.
  opening({ spans: [[start, end]] }) {
    return `“${shortened(this.words(start, end).replace(/^\p{P}+|[\p{Pi}\p{Pf}"']+$/gu, ""), 40)}”`;
  }

  firstInView() {
    const below = (node) => node.getBoundingClientRect().bottom > innerHeight * 0.1;
    const shown = [...this.root.children].find((group) => below(group) && group.querySelector(".m"));
    const marks = [...(shown?.querySelectorAll(".m") ?? [])];
    return this.mentionOf(marks.find(below) ?? marks.at(-1));
  }
}
