// The text on the page: its marks, and the way from an offset to a place in it.

class TextPane {
  constructor(root, cast) {
    this.root = root;
    this.cast = cast;
    this.marks = root.querySelectorAll(".m");
    this.painted = cast.data.mentions.map(([chain]) => chain + 1);
    this.blocks = [...root.querySelectorAll("p")].map((node) => ({ node, start: Number(node.dataset.at) }));
    this.lit = [];
  }

  markOf(mention) { return this.marks[mention.number]; }
  mentionOf(mark) { return this.cast.mentions[Array.prototype.indexOf.call(this.marks, mark)]; }
  blockAt(offset) { return this.blocks[Math.max(0, countUpTo(this.blocks, offset) - 1)]; }

  paint(speech) {
    for (const { number, chain } of this.cast.mentions) {
      if (this.painted[number] === chain.number) continue;
      this.marks[number].dataset.n = this.painted[number] = chain.number;
      this.marks[number].className = `m c${chain.colour}`;
    }
    const spoken = Map.groupBy(speech.quotations.filter(({ speaker }) => speaker), ({ start }) => this.blockAt(start));
    for (const [{ node }, quotations] of spoken) {
      const names = [...new Set(quotations.map(({ speaker }) => speaker.name))].join(", ");
      if (node.dataset.speaker !== names) node.dataset.speaker = names;
    }
  }

  light(mention) {
    for (const mark of this.lit) mark.classList.remove("in-chain", "selected", "antecedent");
    this.lit = mention?.chain.mentions.map((member) => this.markOf(member)) ?? [];
    CSS.highlights?.delete("quotation");
    if (!mention) return;
    for (const mark of this.lit) mark.classList.add("in-chain");
    this.markOf(mention).classList.add("selected");
    const { antecedent } = this.cast.reasons(mention);
    if (antecedent?.chain === mention.chain) this.markOf(antecedent).classList.add("antecedent");
  }

  focus(mention) {
    this.markOf(mention).tabIndex = -1;
    this.markOf(mention).focus({ preventScroll: true });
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

  firstInView() {
    const below = (node) => node.getBoundingClientRect().bottom > innerHeight * 0.1;
    const shown = [...this.root.children].find((group) => below(group) && group.querySelector(".m"));
    const marks = [...(shown?.querySelectorAll(".m") ?? [])];
    return this.mentionOf(marks.find(below) ?? marks.at(-1));
  }
}
