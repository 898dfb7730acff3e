// Who says what to whom, among the chains as they now stand.

class Speech {
  constructor(cast) {
    // Speakers who are in no chain, by name.
    this.unchained = new Map();
    const person = (who) => {
      if (typeof who === "string") {
        if (!this.unchained.has(who)) this.unchained.set(who, new Chain(null, 0, [who]));
        return this.unchained.get(who);
      }
      let chain = cast.chains[who] ?? null;
      while (chain?.heir) chain = chain.heir;
      return chain;
    };
    this.quotations = cast.data.quotations.map(([start, end, speaker, addressee]) => (
      { start, end, speaker: person(speaker), addressee: person(addressee) }));
    this.bySpeaker = Map.groupBy(this.quotations, ({ speaker }) => speaker);
  }

  of(person) { return this.bySpeaker.get(person) ?? []; }

  // Those with the most quotations first.
  get speakers() {
    return [...this.bySpeaker.keys()].filter(Boolean).sort((a, b) => this.of(b).length - this.of(a).length);
  }

  // Each partner, with the quotations that passed between the two either way. The closest come first.
  partners(person) {
    const exchanged = this.quotations.filter(({ speaker, addressee }) => (
      speaker && addressee && (speaker === person) !== (addressee === person)));
    const byPartner = Map.groupBy(exchanged, ({ speaker, addressee }) => (speaker === person ? addressee : speaker));
    return new Map([...byPartner].sort(([, a], [, b]) => b.length - a.length));
  }

  // The innermost quotation that holds the mention.
  around(mention) {
    return this.quotations.findLast(({ start, end }) => start <= mention.start && mention.end <= end);
  }
}
