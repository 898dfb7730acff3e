// The engine's own mentions, chains and turns, which no edit changes. page_data.py writes the rows.

// The best kind to stand for a chain comes first.
const [NAME, NOUN, PRONOUN] = [0, 1, 2];

function fold(words) {
  return oneLine(words).normalize("NFD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();
}

// What the mentions with the same words share. `Node` in correcting/nodes.py explains the fields that name a chain.
class Wording {
  constructor(text, kind, rewritten, name, isProper, namesChain, toOwner, written) {
    Object.assign(this, { text, kind, rewritten, name: name || text, isProper, namesChain, toOwner, written });
    this.spaces = this.name.split(" ").length - 1;
  }

  // The same for words that differ only in case and spacing.
  get key() { return (this.folded ??= fold(this.text)); }
}

const standing = ({ kind, number }) => [kind, number];

class Draft {
  // The draft's chains. A node's `origin` is one of them, `home` is its place here, and `chain` is where the node is now.
  chains = [];
  nodes = [];

  constructor(data) {
    this.data = data;
    const wordings = data.wordings.map((row) => new Wording(...row));
    for (const row of data.chains) this.addChain(...row);
    for (const [home, start, end, wording, marked, back] of data.mentions) this.addNode(home, start, end, wordings[wording], marked, back);
    // The nodes that have a span in the text.
    this.spanned = [...this.nodes];
    const nodes = (numbers) => numbers.map((number) => this.nodes[number]);
    this.turns = data.turns.map(([spans, by, to, selves, hearers, isReply, isDoubtful, confidence], number) => ({
      number, spans, start: spans[0][0], end: spans.at(-1)[1], by, to,
      selves: nodes(selves), hearers: nodes(hearers), isReply, isDoubtful, confidence,
    }));
    for (const turn of this.turns) for (const node of turn.selves) node.speaks = turn;
  }

  addChain(names, type, gender, entity) {
    return this.chains.push({ names, type, gender, entity, nodes: [], head: null }) - 1;
  }

  // `marked` is the number of its chain in the run's result, or 0.
  addNode(home, start, end, wording, marked, back) {
    const [number, chain] = [this.nodes.length, this.chains[home]];
    const follows = back ? this.nodes[number - back] : null;
    const node = { number, start, end, wording, kind: wording.kind, home, origin: chain, marked, follows, speaks: null, chain: null };
    this.nodes.push(node);
    chain.nodes.push(node);
    if (!chain.head || node.kind < chain.head.kind) chain.head = node;
    return node;
  }

  find({ start, end }) {
    const { spanned } = this;
    for (let place = countUpTo(spanned, start) - 1; spanned[place]?.start === start; place--) {
      if (spanned[place].end === end) return spanned[place];
    }
    return this.nodes.slice(spanned.length).find((node) => node.start === start && node.end === end);
  }

  // An edit from another run's page may speak of words that are no mention here. They get a node without a span.
  nodeAt({ start, end, text = "" }) {
    return this.find({ start, end }) ?? this.addNode(this.addChain([text]), start, end, new Wording(text, NOUN));
  }

  // The innermost turn that holds the span.
  turnAt({ start, end }) {
    const holding = this.turns.flatMap((turn) => turn.spans.filter(([from, to]) => from <= start && end <= to)
      .map(([from, to]) => ({ turn, rank: [-from, to, -turn.number] })));
    return least(holding, ({ rank }) => rank)?.turn;
  }

  // Why the engine put it where it did. A place is a node, the words of a phrase in no chain, or null.
  reasons(node) {
    const [attributes, antecedent, confidence, reason, second, secondConfidence] = this.data.mentions[node.number].slice(6);
    const place = (value) => (typeof value === "number" ? this.nodes[value] : value);
    return { attributes, antecedent: place(antecedent), confidence, reason, second: place(second), secondConfidence };
  }
}
