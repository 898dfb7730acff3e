// The selected entity: its names, where it appears, whom it speaks with, and what it says.

const CHIPS_AT_FIRST = 6;
const QUOTATIONS_AT_FIRST = 30;
const LONGEST_QUOTATION = 220;

class EntityCard {
  constructor(view) {
    this.view = view;
    this.slots = view.slots;
    this.slots.quotationSearch.oninput = () => this.fillQuotations();
  }

  // The lists stay as they are, scrolled and filtered, while the selection moves inside one chain.
  fill({ edited = false } = {}) {
    const { chain } = this.view;
    if (chain && (edited || chain !== this.chain)) {
      this.chain = chain;
      this.partner = null;
      this.slots.quotationSearch.value = "";
      this.fillFacts();
      this.fillWordings();
      this.fillSpeech();
    }
    this.chain = chain;
    if (chain) this.fillStrip();
  }

  fillFacts() {
    const { chain, slots } = this;
    const said = this.view.speech.of(chain).length;
    slots.name.replaceChildren(badge(chain) ?? "", " ", nameOf(chain));
    slots.facts.textContent = [
      ...chain.traits, counted(chain.mentions.length, "mention"), said && counted(said, "quotation"),
    ].filter(Boolean).join(" · ");
    slots.otherNames.textContent = chain.otherNames.length ? `Also called ${chain.otherNames.join(", ")}` : "";
    slots.known.textContent = chain.entity ? `Known as ${chain.entity}` : "";
    for (const action of ["rename", "merge", "previous", "next"]) this.view.enable(action, chain.mentions.length > 0);
  }

  fillStrip() {
    const { view, chain, slots } = this;
    slots.where.hidden = !view.places.charted || !view.selected;
    if (slots.where.hidden) return;
    const tell = (words) => (slots.place.textContent = words);
    slots.strip.replaceChildren(view.places.strip(chain, view.selected.start, tell, (mention) => view.select(mention)));
  }

  fillWordings() {
    const { view, slots } = this;
    const wordings = [...this.chain.wordings().values()].sort((a, b) => b.length - a.length);
    const chip = (mentions) => button(
      {
        title: "Go to the next one",
        onclick: () => view.select(mentions.find(({ number }) => number > view.selected.number) ?? mentions[0], { focus: false }),
      },
      element("bdi", {}, shortened(mentions[0].wording.text, 40)), " ", element("small", {}, figure(mentions.length)));
    slots.called.hidden = wordings.length < 2;
    fillList(slots.wordings, wordings, chip, CHIPS_AT_FIRST);
  }

  fillSpeech() {
    const { slots } = this;
    this.partners = this.view.speech.partners(this.chain);
    const chip = ([partner, quotations]) => Object.assign(button(
      { "aria-pressed": partner === this.partner, onclick: () => this.choose(partner === this.partner ? null : partner) },
      nameOf(partner), " ", element("small", {}, figure(quotations.length))), { partner });
    slots.speaksWith.hidden = !this.partners.size;
    fillList(slots.partners, [...this.partners], chip, CHIPS_AT_FIRST);
    this.fillQuotations();
  }

  // Shows only what passed between the entity and this partner.
  choose(partner) {
    this.partner = partner;
    for (const chip of this.slots.partners.querySelectorAll("[aria-pressed]")) chip.ariaPressed = chip.partner === partner;
    this.fillQuotations();
  }

  fillQuotations() {
    const { view: { text, places, speech }, slots, partner } = this;
    const all = this.partners.get(partner) ?? speech.of(this.chain);
    const query = fold(slots.quotationSearch.value);
    const wordsOf = (quotation) => (quotation.words ??= text.words(quotation.start, quotation.end));
    const found = all.filter((quotation) => !query || fold(wordsOf(quotation)).includes(query));
    const row = (quotation) => {
      const { speaker, addressee, start } = quotation;
      const who = [partner && speaker.name, addressee && `to ${addressee.name}`].filter(Boolean).join(" ");
      return button(
        { onclick: () => text.revealQuotation(quotation) },
        element("small", {}, [who, places.describe(start)].filter(Boolean).join(" · ")), " ",
        element("span", { dir: "auto" }, shortened(wordsOf(quotation), LONGEST_QUOTATION)));
    };
    slots.says.hidden = !all.length;
    slots.quotationSearch.hidden = all.length < SHORTEST_SEARCHED;
    slots.saysTitle.textContent = `${counted(found.length, "quotation")}${partner ? ` with ${partner.name}` : ""}`;
    fillList(slots.quotations, found, row, QUOTATIONS_AT_FIRST);
  }

  focusQuotations() {
    const first = this.slots.quotations.querySelector("button");
    if (!first) return;
    this.slots.says.scrollIntoView({ block: "nearest" });
    focusInGroup(this.slots.quotations, first);
  }
}
