// What corrections make of the draft. These are the steps of the package kbcoref.correcting, which explains them.
// Change both together.

class Sets {
  parents = new Map();
  sides = new Map();

  find(item) {
    while (this.parents.has(item)) {
      const parent = this.parents.get(item);
      this.parents.set(item, this.parents.get(parent) ?? parent);
      item = parent;
    }
    return item;
  }

  sidesOf(item) {
    const root = this.find(item);
    if (!this.sides.has(root)) this.sides.set(root, new Map());
    return this.sides.get(root);
  }

  join(one, other) {
    const [ours, theirs] = [this.sidesOf(one), this.sidesOf(other)];
    if (ours === theirs || [...ours].some(([question, side]) => (theirs.get(question) ?? side) !== side)) return false;
    this.parents.set(this.find(one), this.find(other));
    for (const [question, side] of ours) theirs.set(question, side);
    return true;
  }
}

const ofKind = (corrections, kind) => corrections.filter((one) => one.kind === kind);

function boundSets(corrections) {
  const sets = new Sets();
  for (const { mentions } of ofKind(corrections, "same")) for (const { number } of mentions) sets.join(number, mentions[0].number);
  return sets;
}

// regrouping.py. A node is known by its number, and what is left of the draft's chain `n` by `~n`.
class Regrouping {
  constructor({ nodes, chains }, corrections) {
    const [same, different, named] = ["same", "different", "name"].map((kind) => ofKind(corrections, kind));
    const sets = (this.sets = boundSets(corrections));
    const setOf = ({ number }) => sets.find(number);
    this.pinned = new Set(corrections.flatMap(({ mentions }) => mentions));
    this.bound = new Set(same.flatMap(({ mentions }) => mentions));
    const keepers = new Set(same.filter((one) => one.isKeeping).map(({ mentions }) => mentions[0]));
    const best = new Set([...Map.groupBy(this.bound, setOf).values()].map((bound) => least(bound, standing)));
    const [lead, sent] = [new Map(), new Set()];
    different.forEach(({ mentions }, question) => mentions.forEach((node) => {
      const last = mentions.at(-1);
      sets.sidesOf(node.number).set(question, node.number);
      lead.set(node, (lead.get(node) ?? 0) + (node === last ? 1 : -1));
      if (node.home === last.home && node.kind > last.kind) sent.add(node);
    }));
    for (const { mentions, name } of named) sets.sidesOf(mentions[0].number).set("name", name);

    const staying = [...this.pinned].filter((node) => (
      !this.bound.has(node) || best.has(node) || keepers.has(node) || node.kind === NAME || chains[node.home].head === node));
    const together = Map.groupBy(staying, setOf);
    const claims = new Map(staying.map((node) => [node, [
      !keepers.has(node), sent.has(node), together.get(setOf(node)).some(({ home }) => home !== node.home),
      node.kind, -(lead.get(node) ?? 0), node.number,
    ]]));
    staying.sort((a, b) => compare(claims.get(a), claims.get(b)));
    // Those that went back to their chains, in that order.
    this.stayed = staying.filter((node) => sets.join(node.number, ~node.home));

    this.homes = [];
    for (const node of nodes) {
      this.homes.push(this.pinned.has(node) ? node.number : node.follows ? this.homes[node.follows.number] : ~node.home);
    }
    this.labels = this.homes.map((home) => sets.find(home));
    this.givenNames = new Map(named.map(({ mentions, name }) => [this.labels[mentions[0].number], name]));
  }

  restOf(chain) { return this.sets.find(~chain); }
}

// speakers.py. It has `labels` of its own, since an edit needs those of the regrouping too.
class Mending {
  // The nodes that went with a turn.
  moved = new Set();

  constructor({ nodes, turns }, corrections, chains) {
    Object.assign(this, { turns, chains, labels: [...chains.labels] });
    const label = ([chain = null]) => (chain === null ? null : chains.restOf(chain));
    this.drafted = turns.map(({ by, to }) => ({ speaker: label(by), addressee: label(to) }));
    this.parties = this.drafted.map((parties) => ({ ...parties, isMended: false }));
    const told = turns.map(({ selves, number }) => selves.find(
      (node) => chains.pinned.has(node) && chains.labels[node.number] !== this.drafted[number].speaker));
    for (const { turn, mentions } of ofKind(corrections, "speaker").reverse()) told[turn.number] = mentions[0];
    told.forEach((node, number) => (this.parties[number].isMended = Boolean(node)));
    told.forEach((node, number) => {
      if (node) this.mend(number, chains.labels[node.number], chains.bound.has(node) || !turns[number].selves.includes(node));
    });
    for (const { number, selves, hearers } of turns) {
      const [was, now] = [this.drafted[number], this.parties[number]];
      if (now.isMended || now.speaker !== was.speaker) this.move(selves, now.speaker, nodes.length + number);
      if (now.addressee !== was.addressee) this.move(hearers, now.addressee, nodes.length + number);
    }
  }

  isSettled(turn) {
    return this.parties[turn].isMended || this.turns[turn].selves.some((node) => this.chains.pinned.has(node));
  }

  mend(number, label, spreads) {
    const { turns, parties } = this;
    const old = parties[number].speaker;
    if (old === label) return;
    const run = [number];
    for (const step of spreads && old !== null ? [-1, 1] : []) {
      const follows = (place) => turns[place]?.isDoubtful && turns[place + (step < 0)].isReply && !this.isSettled(place)
        && parties[place].speaker === ((place - number) % 2 ? label : old);
      for (let place = number + step; follows(place); place += step) run.push(place);
    }
    for (const one of run.map((place) => parties[place])) {
      const was = one.speaker;
      one.speaker = was === old ? label : old;
      if (one.addressee === one.speaker) one.addressee = was;
    }
  }

  move(words, label, ownLabel) {
    for (const node of words) {
      if (this.chains.pinned.has(node) || node.kind === NAME || this.labels[node.number] === label) continue;
      this.labels[node.number] = label ?? ownLabel;
      this.moved.add(node);
    }
  }
}

// naming.py. `members` has each label's nodes.
function namesByLabel(draft, members, labels, chains) {
  const plain = new Map([...members].map(([label, nodes]) => {
    const node = least(nodes, ({ wording: { isProper, namesChain, spaces }, kind, home }) => (
      [!isProper, label !== chains.restOf(home), isProper ? 0 : kind, !namesChain, -spaces]));
    const given = chains.givenNames.get(label);
    return [label, { text: given ?? node.wording.name, isProper: Boolean(given || node.wording.isProper), node }];
  }));
  const withOwner = (name) => {
    const { toOwner, written } = name.node.wording;
    if (name.isProper || !toOwner) return name;
    const owner = draft.nodes[name.node.number + toOwner];
    const [[was], now] = [draft.chains[owner.home].names, plain.get(labels[owner.number])];
    return { ...name, text: now.isProper || now.text === was ? name.text.replace(was, () => now.text) : written };
  };
  return new Map([...plain].map(([label, name]) => [label, withOwner(name)]));
}

class Outcome {
  constructor(draft, corrections) {
    this.chains = new Regrouping(draft, corrections);
    this.turns = new Mending(draft, corrections, this.chains);
    this.members = Map.groupBy(draft.nodes, ({ number }) => this.turns.labels[number]);
    this.names = namesByLabel(draft, this.members, this.turns.labels, this.chains);
  }
}
