// Who says what to whom, among the chains as they now stand. It writes that into each turn.

class Speech {
  constructor({ draft, outcome, byLabel }) {
    // Those whom only a transcript's label names.
    const labelled = new Map();
    // As in corrected.py: a label is shown as it is, while no correction has changed its turn.
    const person = ([, label], was, now, isTold) => {
      const chain = byLabel.get(now) ?? null;
      if (label === undefined || was !== now || isTold) return [chain, chain?.name];
      if (!chain && !labelled.has(label)) labelled.set(label, new Chain(label));
      return [chain ?? labelled.get(label), label];
    };
    for (const turn of draft.turns) {
      const [was, now] = [outcome.turns.drafted[turn.number], outcome.turns.parties[turn.number]];
      [turn.speaker, turn.speakerName] = person(turn.by, was.speaker, now.speaker, now.isMended);
      [turn.addressee, turn.addresseeName] = person(turn.to, was.addressee, now.addressee);
      turn.isMended = now.isMended;
      turn.hasFollowed = !now.isMended && now.speaker !== was.speaker;
    }
    this.quotations = draft.turns.flatMap((turn) => turn.spans.map(([start, end]) => (
      { start, end, turn, speaker: turn.speaker, addressee: turn.addressee }))).sort((a, b) => a.start - b.start || b.end - a.end);
    this.bySpeaker = Map.groupBy(this.quotations, ({ speaker }) => speaker);
    const parties = new Set(draft.turns.flatMap(({ speaker, addressee }) => [speaker, addressee]));
    // Those who speak or are spoken to, and are in no chain.
    this.unchained = [...parties].filter((one) => one && !one.mentions.length);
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

  // The turn of the innermost quotation that holds the mention, or else the one whose tag it is.
  around(mention) {
    return this.quotations.findLast(({ start, end }) => start <= mention.start && mention.end <= end)?.turn ?? mention.speaks;
  }
}

function isOpenToDoubt({ speaker, isDoubtful, isMended }) {
  return !isMended && (!speaker || Boolean(isDoubtful));
}

// How sure its speaker is, in a few words.
function certainty({ speaker, confidence, isMended, hasFollowed }) {
  if (!speaker) return "";
  return isMended ? "settled by a correction" : hasFollowed ? "follows a corrected turn" : `confidence ${confidence.toFixed(2)}`;
}
