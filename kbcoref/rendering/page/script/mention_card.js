// The selected mention or turn: why it is where it is, and what can be done with it.

function saidBy({ speakerName, addresseeName }) {
  return element("span", {}, element("bdi", {}, speakerName ?? "nobody known"), addresseeName && [" to ", element("bdi", {}, addresseeName)]);
}

function fillTurnCard(view) {
  const { slots, text, turn } = view;
  slots.turn.hidden = !turn;
  if (!turn) return;
  slots.turnWords.textContent = text.opening(turn);
  slots.turnFacts.replaceChildren("Said by ", saidBy(turn), " ", element("small", {}, certainty(turn)));
  view.enable("confirmSpeaker", turn.speaker?.members.length && !turn.isMended);
}

function fillMentionCard(view) {
  const { cast, slots, speech, selected: mention } = view;
  slots.mention.hidden = !mention;
  if (!mention) return;
  const { shared } = cast.draft.data;
  const { chain, wording } = mention;
  const { attributes, antecedent, confidence, reason, second, secondConfidence } = cast.draft.reasons(mention);
  const rows = [];
  const add = (term, words, aside) => rows.push(
    ...(term ? [element("dt", {}, term)] : []), element("dd", {}, words, aside && [" ", element("small", {}, aside)]));
  const cite = (place) => {
    if (!place?.chain) return place === null ? "nothing earlier" : quoted(place);
    return button({ class: "link", onclick: () => view.select(place) }, quoted(place.wording.text));
  };

  add("Mention", quoted(wording.text), `${figure(chain.mentions.indexOf(mention) + 1)} of ${figure(chain.mentions.length)}`);
  const turn = speech.around(mention);
  if (turn) add("Said by", saidBy(turn), certainty(turn));
  const bound = cast.isBound(mention);
  if (bound) add("Settled", "by a correction");
  if (cast.wentWithTurn(mention)) add("Moved", "with its turn");
  if (cast.isLinked(mention)) {
    const [sieve, rule, facts] = shared[reason];
    add("Linked to", cite(antecedent));
    add("By", sieve, rule && rule !== sieve && `rule ${rule}`);
    add("Confidence", confidence.toFixed(2));
    facts.forEach((fact, place) => add(!place && "Because", ...shared[fact]));
    if (secondConfidence !== undefined) {
      const elsewhere = second?.chain && second.chain !== chain ? `, in ${second.chain.name}` : "";
      add("Runner-up", cite(second), secondConfidence.toFixed(2) + elsewhere);
    }
  }
  if (wording.rewritten && chain.number === mention.marked) add("Rewritten", quoted(wording.rewritten));
  const traits = shared[attributes];
  if (traits.length) {
    const title = traits.map(([trait, value, source]) => `${trait}: ${value} (${source})`).join("\n");
    add("Traits", element("span", { title }, [...new Set(traits.map(([, value]) => value))].slice(0, 8).join(", ")));
  }
  slots.reasons.replaceChildren(...rows);

  const alike = view.alike().length;
  view.enable("confirm", !bound && chain.mentions.length > 1);
  view.enable("split", chain.mentions.length > 1);
  slots.speaker.hidden = !turn;
  slots.splitAll.hidden = alike < 2 || alike === chain.mentions.length;
  slots.splitAll.textContent = `Split off all ${figure(alike)} of “${shortened(wording.text, 22)}”`;
}
