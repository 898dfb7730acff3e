// A document's corrections. They are kept true of the chains on the page, so they cannot contradict each other:
// a "same" lies within one chain, a "different" has no two mentions in one, and a chain has at most one "name".

class Correction {
  constructor(kind, mentions, name = "") {
    Object.assign(this, { kind, mentions: [...new Set(mentions)], name });
    this.key = `${kind} ${this.mentions.map(({ start, end }) => `${start}-${end}`).sort()} ${name}`;
  }

  static read(cast, { same, different, name, of }) {
    const mentions = (same ?? different ?? [of]).map((excerpt) => cast.at(excerpt));
    return new Correction(same ? "same" : different ? "different" : "name", mentions, name);
  }

  written() {
    const excerpts = this.mentions.map(excerptOf);
    return this.kind === "name" ? { name: this.name, of: excerpts[0] } : { [this.kind]: excerpts };
  }

  // What is left of it once some mentions have changed chain. `moved` gives each one's old chain.
  afterMove(moved, oldAnchors, target) {
    if (!this.mentions.some((mention) => moved.has(mention))) return [this];
    const [first] = this.mentions;
    if (this.kind === "name") {
      const rest = moved.get(first).anchor;
      return rest ? [new Correction("name", [rest], this.name)] : target.given === null ? [this] : [];
    }
    if (this.kind === "same") {
      const staying = this.mentions.filter((mention) => mention.chain !== target);
      if (!staying.length) return [this];
      const rest = new Correction("same", [...staying, staying[0].chain.anchor ?? staying[0]]);
      return rest.mentions.length > 1 ? [rest] : [];
    }
    // A mention that stood for its old chain hands that part to another.
    const successors = this.mentions.map((one) => (oldAnchors.has(one) && moved.get(one)?.anchor) || one);
    return [this, new Correction("different", successors)].flatMap((one) => one.stillApart());
  }

  stillApart() {
    const { mentions } = this;
    if (new Set(mentions.map((mention) => mention.chain)).size === mentions.length) return mentions[1] ? [this] : [];
    return mentions.flatMap((a, place) => mentions.slice(place + 1)
      .filter((b) => a.chain !== b.chain).map((b) => new Correction("different", [a, b])));
  }
}

class Corrections {
  list = [];

  // Starts from those that the run had.
  constructor(cast, written) {
    this.cast = cast;
    const corrections = written.map((one) => Correction.read(cast, one));
    for (const { kind, mentions } of corrections) {
      if (kind !== "same") continue;
      const [largest, ...others] = [...new Set(mentions.map((mention) => mention.chain))]
        .sort((a, b) => b.mentions.length - a.mentions.length);
      cast.move(others.flatMap((chain) => cast.members(chain)), largest);
    }
    this.keep(corrections);
  }

  get keys() { return new Set(this.list.map(({ key }) => key)); }

  binds(mention) {
    this.bound ??= new Set(this.list.flatMap(({ kind, mentions }) => (kind === "same" ? mentions : [])));
    return this.bound.has(mention);
  }

  // See edits.js for the fields of an edit.
  apply({ merge, move = [], to, add }) {
    const { cast } = this;
    const listed = [...(merge ? cast.members(cast.at(merge).chain) : []), ...move.map((one) => cast.at(one))];
    const target = to ? cast.at(to).chain : cast.newChain(move[0].text);
    const moved = new Map(listed.filter(({ chain }) => chain !== target).map((mention) => [mention, mention.chain]));
    const oldAnchors = new Set([...new Set(moved.values())].map((chain) => chain.anchor));
    cast.move([...moved.keys()], target);
    this.keep([
      ...this.list.flatMap((one) => one.afterMove(moved, oldAnchors, target)),
      ...add.map((one) => Correction.read(cast, one)).flatMap((one) => (one.kind === "different" ? one.stillApart() : one)),
    ]);
  }

  // Drops repeats, and all but a chain's latest name.
  keep(corrections) {
    const latest = new Map(corrections.map((one) => [one.kind === "name" ? one.mentions[0].chain : one.key, one]));
    this.list = [...latest.values()];
    this.bound = null;
    for (const { kind, mentions, name } of this.list) if (kind === "name") mentions[0].chain.given = name;
  }
}

// One correction a line, so that the file is easy to read and to compare.
function correctionsFile(histories) {
  const lines = histories.flatMap(({ data, corrections }) => corrections.list.map(
    (correction) => JSON.stringify({ document: data.id, ...correction.written() })));
  return `[${lines.join(",\n ")}]\n`;
}
