// The selected mention: why it is in its chain, and what can be done with it.

function fillMentionCard(view) {
  const { cast, history, slots, speech, selected: mention } = view;
  slots.mention.hidden = !mention;
  if (!mention) return;
  const { shared } = cast.data;
  const { chain, wording } = mention;
  const { attributes, antecedent, confidence, reason, second, secondConfidence } = cast.reasons(mention);
  const rows = [];
  const add = (term, words, aside) => rows.push(
    ...(term ? [element("dt", {}, term)] : []), element("dd", {}, words, aside && [" ", element("small", {}, aside)]));
  const cite = (place) => {
    if (!place?.chain) return place === null ? "nothing earlier" : quoted(place);
    return button({ class: "link", onclick: () => view.select(place) }, quoted(place.wording.text));
  };

  add("Mention", quoted(wording.text), `${figure(chain.mentions.indexOf(mention) + 1)} of ${figure(chain.mentions.length)}`);
  const quotation = speech.around(mention);
  if (quotation?.speaker) add("Said by", nameOf(quotation.speaker), quotation.addressee && `to ${quotation.addressee.name}`);
  const bound = history.corrections.binds(mention);
  if (bound) add("Settled", "by a correction");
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
  if (wording.rewritten && chain.number === cast.data.mentions[mention.number][0] + 1) add("Rewritten", quoted(wording.rewritten));
  const traits = shared[attributes];
  if (traits.length) {
    const title = traits.map(([trait, value, source]) => `${trait}: ${value} (${source})`).join("\n");
    add("Traits", element("span", { title }, [...new Set(traits.map(([, value]) => value))].slice(0, 8).join(", ")));
  }
  slots.reasons.replaceChildren(...rows);

  const alike = view.alike().length;
  view.enable("confirm", !bound && chain.mentions.length > 1);
  view.enable("split", chain.mentions.length > 1);
  slots.splitAll.hidden = alike < 2 || alike === chain.mentions.length;
  slots.splitAll.textContent = `Split off all ${figure(alike)} of “${shortened(wording.text, 22)}”`;
}
