// From what the reader asks to the corrections that bring it about.
//
// A plan says which group each node, and the rest of each of the draft's chains, is to be in. Every correction that
// it keeps or adds is true of those groups, so none can contradict another. It adds corrections until the regrouping
// gives just those groups.

const same = (...nodes) => new Correction("same", nodes);
const different = (...nodes) => new Correction("different", nodes);

class Plan {
  // The groups that differ from the present labels, by the numbers that `Regrouping` uses.
  goes = new Map();
  // A merge: the group that becomes another.
  merged = new Map();
  // The earlier corrections that the reader has now gainsaid.
  dropped = [];

  constructor(cast) {
    this.draft = cast.draft;
    this.before = cast.outcome;
    this.list = consistent(cast.corrections);
    // Where these are is for their turns to say.
    this.spoken = new Set(cast.outcome.turns.moved);
  }

  formerGroup(number) {
    const { labels, sets } = this.before.chains;
    const label = number < 0 ? sets.find(number) : labels[number];
    return this.merged.get(label) ?? label;
  }

  groupAt(number) { return this.goes.get(number) ?? this.formerGroup(number); }

  send(nodes, group) {
    for (const node of nodes) {
      this.goes.set(node.number, group);
      this.spoken.delete(node);
    }
  }

  // A chain that only turns have made has no node to name it by, so its words become a group.
  groupOf({ label, members }) {
    if (!members.every((node) => this.before.turns.moved.has(node))) return label;
    this.send(members, `words ${label}`);
    return `words ${label}`;
  }

  // The node that best stands for a group in a correction, if it has any.
  anchor(group, among = this.draft.nodes) {
    const members = among.filter((node) => this.groupAt(node.number) === group && !this.spoken.has(node));
    return least(members, ({ number, kind, home, wording, chain, speaks }) => [
      number >= this.draft.spanned.length, kind, this.groupAt(~home) !== group,
      kind === NAME && wording.name !== chain.name, kind !== NOUN && Boolean(speaks),
    ]);
  }

  // The one that stands for the rest of one of the draft's chains.
  keeper(home) { return this.anchor(this.groupAt(~home), this.draft.chains[home].nodes); }

  drop(test) {
    this.dropped.push(...this.list.filter(test));
    this.list = this.list.filter((one) => !test(one));
  }

  say(...corrections) { this.list = withNew(this.list, corrections); }

  // Call it once all have been sent. The rest of a chain goes with the last of its nodes.
  revise() {
    this.draft.chains.forEach(({ nodes }, home) => {
      const placed = (node) => !this.spoken.has(node);
      if (nodes.some((node) => placed(node) && this.groupAt(node.number) === this.groupAt(~home))) return;
      const last = least(nodes.filter(placed), standing);
      this.goes.set(~home, last ? this.groupAt(last.number) : ~home);
    });
    const revised = this.list.map((one) => [one, this.stillTrue(one)]);
    this.list = revised.filter(([, parts]) => !parts).map(([one]) => one);
    this.say(...revised.flatMap(([, parts]) => parts ?? []));
  }

  // What is left of a correction, or null if it holds as it is.
  stillTrue(one) {
    const { kind, mentions, mentions: [first] } = one;
    const groupOf = ({ number }) => this.groupAt(number);
    if (one.isKeeping) return groupOf(first) === this.groupAt(~first.home) ? null : [];
    if (kind === "name" || kind === "speaker") {
      // They speak of the chain, and so stay with it when their mention leaves.
      const former = this.formerGroup(first.number);
      const other = groupOf(first) !== former && this.anchor(former);
      return other ? [new Correction(kind, [other], one)] : null;
    }
    const parts = [...Map.groupBy(mentions, groupOf).values()];
    if (parts.length === (kind === "same" ? 1 : mentions.length)) return null;
    this.dropped.push(one);
    if (kind === "same") return parts.filter((part) => new Set(part).size > 1).map((part) => same(...part));
    return mentions.flatMap((a, place) => mentions.slice(place + 1).filter((b) => groupOf(a) !== groupOf(b)).map((b) => different(a, b)));
  }

  // Each correction that it adds is a new one, and there are only so many.
  fulfil() {
    for (let count = -1; count < this.list.length;) {
      count = this.list.length;
      const now = new Regrouping(this.draft, this.list);
      const missing = this.keepOut(now) ?? this.holdBack(now) ?? this.bringIn(now);
      if (missing) this.say(missing);
    }
    return new Outcome(this.draft, this.list);
  }

  // For a corrected node that has gone back to the chain that it is to leave.
  keepOut({ stayed }) {
    const node = stayed.find(({ number, home }) => this.groupAt(number) !== this.groupAt(~home));
    if (!node) return null;
    const keeper = this.keeper(node.home);
    const parting = different(node, keeper);
    return this.list.some(({ key }) => key === parting.key) ? same(keeper, keeper) : parting;
  }

  // For a node that has gone along with another, or with its chain, and should not.
  holdBack({ homes }) {
    const { nodes } = this.draft;
    const node = nodes.find((one) => this.groupAt(one.number) !== this.groupAt(homes[one.number]) && !this.spoken.has(one));
    if (!node) return null;
    const anchor = this.anchor(this.groupAt(node.number));
    return anchor === node ? different(node, nodes[homes[node.number]] ?? this.keeper(node.home)) : same(node, anchor);
  }

  // For a group that is in pieces.
  bringIn({ sets, pinned, labels }) {
    const pieces = [...this.draft.chains.map((_, home) => ~home), ...[...pinned].map(({ number }) => number)];
    for (const [group, numbers] of Map.groupBy(pieces, (number) => this.groupAt(number))) {
      if (numbers.every((number) => sets.find(number) === sets.find(numbers[0]))) continue;
      const anchor = this.anchor(group);
      const apart = numbers.find((number) => sets.find(number) !== labels[anchor.number]);
      const node = apart < 0 ? this.keeper(~apart) : this.draft.nodes[apart];
      return same(node, labels[node.number] === labels[anchor.number] ? node : anchor);
    }
    return null;
  }
}
