// The chains as they now stand: the outcome of the corrections, with the numbers and colours that the page shows.

const COLOURS = 10;

class Chain {
  // The members that are marked in the text. A speaker who is in no chain has none, and no number.
  mentions = [];
  number = null;
  colour = 0;
  // The draft's chains whose rest is in it.
  homes = [];

  constructor(name, isProper = false, label = null, members = []) {
    Object.assign(this, { name, isProper, label, members });
  }

  fact(name) { return this.homes.find((home) => home[name])?.[name] ?? null; }
  get type() { return this.fact("type"); }
  get gender() { return this.fact("gender"); }
  get entity() { return this.fact("entity"); }
  get traits() { return [this.type, this.gender].filter(Boolean); }

  // A name leaves a chain with the last of its mentions.
  get names() {
    const borne = (node) => node.wording.isProper && (!this.homes.includes(node.origin) || node.origin.names.includes(node.wording.name));
    const whole = ({ nodes }) => nodes.every(({ chain }) => chain === this);
    return (this.allNames ??= [...new Set([
      this.name, ...this.homes.filter(whole).flatMap(({ names, head }) => names.slice(head.wording.isProper ? 0 : 1)),
      ...this.members.filter(borne).map(({ wording }) => wording.name),
    ])]);
  }

  get otherNames() { return this.names.slice(1); }

  // Its names and descriptions, each with the mentions that use it.
  wordings() {
    return Map.groupBy(this.mentions.filter(({ kind }) => kind !== PRONOUN), ({ wording }) => wording.key);
  }

  matches(query) {
    const names = fold([...this.names, this.entity ?? ""].join(" "));
    return fold(query).split(" ").every(
      (word) => names.includes(word) || this.traits.some((trait) => trait.startsWith(word)) || word === `${this.number}`);
  }
}

class Cast {
  // The numbers of the chains that the run did not have, by the node that names each.
  newNumbers = new Map();

  constructor(draft) {
    this.draft = draft;
  }

  update(corrections) {
    const { draft } = this;
    this.corrections = corrections;
    const { chains, members, names } = (this.outcome = new Outcome(draft, corrections));
    this.byLabel = new Map([...names].map(([label, { text, isProper }]) => [label, new Chain(text, isProper, label, members.get(label))]));
    draft.chains.forEach((home, place) => this.byLabel.get(chains.restOf(place))?.homes.push(home));
    const matters = (node) => node.marked || node.origin.nodes.length > 1 || chains.pinned.has(node);
    for (const chain of this.byLabel.values()) {
      for (const node of chain.members) node.chain = chain;
      if (chain.members.length > 1 || matters(chain.members[0])) {
        chain.mentions = chain.members.filter(({ number }) => number < draft.spanned.length);
      }
    }
    // Most mentioned first.
    this.chains = [...this.byLabel.values()].filter(({ mentions }) => mentions.length).sort((a, b) => b.mentions.length - a.mentions.length);
    this.mentions = draft.spanned.filter(({ chain }) => chain.mentions.length);
    this.assignNumbers();
  }

  // A chain has the number that the run gave to the mention that names it, unless a larger one has that.
  assignNumbers() {
    const { newNumbers, draft: { data: { colours } } } = this;
    const taken = new Set([0]);
    for (const chain of this.chains) {
      const best = this.outcome.names.get(chain.label).node;
      const node = best.wording.name === chain.name ? best : chain.members.find(({ wording }) => wording.name === chain.name) ?? best;
      const isNew = taken.has(node.marked);
      if (isNew && !newNumbers.has(node)) newNumbers.set(node, colours.length + newNumbers.size + 1);
      taken.add((chain.number = isNew ? newNumbers.get(node) : node.marked));
      chain.colour = colours[chain.number - 1] ?? (chain.number - 1) % COLOURS;
      chain.homes.sort((a, b) => (b === node.origin) - (a === node.origin));
    }
  }

  isBound(node) { return this.outcome.chains.bound.has(node); }
  wentWithTurn(node) { return this.outcome.turns.moved.has(node); }

  // Whether it has a link that no correction has cut.
  isLinked(node) {
    const { antecedent } = this.draft.reasons(node);
    return antecedent !== undefined && (antecedent.chain ?? node.chain) === node.chain && !this.wentWithTurn(node);
  }
}
