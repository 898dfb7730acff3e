// A document's mentions and chains, as the run gave them and as edits then move them.

const COLOURS = 10;

function fold(words) {
  return oneLine(words).normalize("NFD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();
}

// Mentions with the same words, but for case and spacing, share one of these.
class Wording {
  constructor(text, kind, rewritten) {
    Object.assign(this, { text, kind, rewritten });
  }

  get key() { return (this.folded ??= fold(this.text)); }
}

class Chain {
  mentions = [];
  // The name that a correction gives it.
  given = null;
  // The chain that took its last mention.
  heir = null;

  constructor(number, colour, names, type = null, gender = null, entity = null) {
    Object.assign(this, { number, colour, names, type, gender, entity });
  }

  get name() { return this.given ?? this.names[0]; }
  get otherNames() { return this.names.filter((name) => name !== this.name); }
  get traits() { return [this.type, this.gender].filter(Boolean); }

  // The mention that stands for the chain in a correction.
  get anchor() { return this.anchorAmong(this.mentions); }

  // Without a name it is the first: any later one would give up its link to the rest.
  anchorAmong(mentions) {
    const names = mentions.filter((mention) => mention.wording.kind === "name");
    const name = fold(this.names[0]);
    return names.find((mention) => mention.wording.key === name) ?? names[0] ?? mentions[0];
  }

  // Its names and descriptions, each with the mentions that use it.
  wordings() {
    const worded = this.mentions.filter((mention) => mention.wording.kind !== "pronoun");
    return Map.groupBy(worded, (mention) => mention.wording.key);
  }

  matches(query) {
    const names = fold([this.name, ...this.names, this.entity ?? ""].join(" "));
    return fold(query).split(" ").every(
      (word) => names.includes(word) || this.traits.some((trait) => trait.startsWith(word)) || word === `${this.number}`);
  }
}

class Cast {
  constructor(data) {
    this.data = data;
    const wordings = data.wordings.map((row) => new Wording(...row));
    this.mentions = data.mentions.map((row, number) => (
      { number, start: row[1], end: row[2], wording: wordings[row[3]], chain: null }));
    // Stored edits may speak of phrases that this run put in no chain.
    this.unmarked = new Map();
    this.reset();
  }

  reset() {
    this.chains = this.data.chains.map((row, place) => new Chain(place + 1, ...row));
    for (const mention of this.mentions) {
      mention.chain = this.chains[this.data.mentions[mention.number][0]];
      mention.chain.mentions.push(mention);
    }
    this.unmarked.clear();
  }

  // Why the run put it where it did. A place is a mention, the words of a phrase in no chain, or null.
  reasons(mention) {
    const [attributes, antecedent, confidence, reason, second, secondConfidence] = this.data.mentions[mention.number].slice(4);
    const place = (value) => (typeof value === "number" ? this.mentions[value] : value);
    return { attributes, antecedent: place(antecedent), confidence, reason, second: place(second), secondConfidence };
  }

  // Whether it has a link that no edit has cut.
  isLinked(mention) {
    const { antecedent } = this.reasons(mention);
    return antecedent !== undefined && (antecedent.chain ?? mention.chain) === mention.chain;
  }

  dependants(mention) {
    this.byAntecedent ??= Map.groupBy(this.mentions, (one) => this.reasons(one).antecedent);
    return (this.byAntecedent.get(mention) ?? []).filter((one) => one.chain === mention.chain);
  }

  at({ start, end, text }) {
    for (let place = countUpTo(this.mentions, start) - 1; this.mentions[place]?.start === start; place--) {
      if (this.mentions[place].end === end) return this.mentions[place];
    }
    const key = `${start}-${end}`;
    if (!this.unmarked.has(key)) {
      this.unmarked.set(key, { start, end, wording: new Wording(text, "noun"), chain: this.newChain(text) });
    }
    return this.unmarked.get(key);
  }

  newChain(words) {
    const chain = new Chain(this.chains.length + 1, this.chains.length % COLOURS, [oneLine(words)]);
    this.chains.push(chain);
    return chain;
  }

  members(chain) {
    return [...chain.mentions, ...[...this.unmarked.values()].filter((mention) => mention.chain === chain)];
  }

  move(mentions, target) {
    for (const [source, leaving] of Map.groupBy(mentions, (mention) => mention.chain)) {
      for (const mention of leaving) mention.chain = target;
      const marked = source.mentions.filter((mention) => mention.chain === target);
      source.mentions = source.mentions.filter((mention) => mention.chain === source);
      target.mentions = [...target.mentions, ...marked].sort((a, b) => a.number - b.number);
      if (source.mentions.length) passNames(source, target, marked);
      else inherit(source, target);
    }
  }
}

function inherit(source, target) {
  source.heir = target;
  const proper = new Set(target.mentions.map(({ wording }) => wording.kind === "name" && oneLine(wording.text)));
  const [ours, theirs] = [target, source].map(({ names }) => (names.some((name) => proper.has(name)) ? names : []));
  // A proper name outranks a description.
  if (theirs.length) target.names = [...new Set([...ours, ...theirs, ...target.names])];
  for (const fact of ["type", "gender", "entity"]) target[fact] ??= source[fact];
}

// A name goes along with its mentions, and leaves its old chain with the last of them.
function passNames(source, target, moved) {
  const uses = (mentions, name) => mentions.some(({ wording }) => oneLine(wording.text) === name);
  const taken = source.names.filter((name) => uses(moved, name));
  const proper = moved.filter(({ wording }) => wording.kind === "name");
  target.names = [...new Set([...target.names, ...taken.filter((name) => uses(proper, name))])];
  source.names = source.names.filter((name) => !taken.includes(name) || uses(source.mentions, name));
  if (!source.names.length) source.names = [oneLine((source.mentions.find(
    ({ wording }) => wording.kind !== "pronoun") ?? source.mentions[0]).wording.text)];
}

// A mention as a corrections file has it.
function excerptOf({ start, end, wording }) {
  return { start, end, text: wording.text };
}
