// The whole text at a glance: who appears where, and who speaks to whom.

const CHARTED_ENTITIES = 20;
const CHARTED_SPEAKERS = 14;

function showOverview(view) {
  const slots = openDialog("overview", "Overview");
  fillAppearances(view, slots);
  fillConversations(view, slots);
}

function fillAppearances(view, { dialog, appearances, unit, pointed, where }) {
  const { places } = view;
  where.hidden = !places.charted;
  if (where.hidden) return;
  const mentioned = view.chains.filter((chain) => chain.mentions.length);
  const people = mentioned.filter((chain) => chain.type === "person");
  const go = (mention) => {
    dialog.close();
    view.select(mention);
  };
  const ends = [places.parts[0], places.parts.at(-1)].map(({ start }) => element("small", {}, places.describe(start)));
  if (places.byChapter) appearances.append(element("div", { class: "axis" }, ends));
  for (const chain of (people.length > 2 ? people : mentioned).slice(0, CHARTED_ENTITIES)) {
    const strip = places.strip(chain, null, (words) => (pointed.textContent = `${chain.name} · ${words}`), go);
    appearances.append(nameOf(chain), strip, element("small", {}, figure(chain.mentions.length)));
  }
  pointed.textContent = "Point at a bar to see its place, and select it to go there.";
  unit.textContent = places.byChapter ? "chapter" : "fiftieth of the text";
}

function fillConversations(view, { dialog, conversations, speaking }) {
  const { speech } = view;
  const addressees = speech.quotations.map(({ speaker, addressee }) => speaker && addressee).filter(Boolean);
  speaking.hidden = !addressees.length;
  const people = [...new Set([...speech.speakers, ...addressees])].slice(0, CHARTED_SPEAKERS);
  const counts = people.map((speaker) => people.map((other) => (
    speaker === other ? 0 : speech.of(speaker).filter(({ addressee }) => addressee === other).length)));
  const most = Math.max(...counts.flat());
  const cell = (speaker, addressee, count) => element("td", {}, count && button({
    style: `--share:${Math.sqrt(count / most).toFixed(2)}`,
    title: `${speaker.name} to ${addressee.name}`,
    "aria-label": `${speaker.name} to ${addressee.name}: ${counted(count, "quotation")}`,
    onclick: () => {
      dialog.close();
      view.selectChain(speaker);
      view.card.choose(addressee);
      view.card.focusQuotations();
      view.text.revealQuotation(speech.of(speaker).find((quotation) => quotation.addressee === addressee));
    },
  }, figure(count)));
  conversations.append(
    element("tr", {}, element("td"), people.map((person) => element("th", { scope: "col" }, nameOf(person)))),
    ...people.map((speaker, row) => element("tr", {},
      element("th", { scope: "row" }, nameOf(speaker)), people.map((other, column) => cell(speaker, other, counts[row][column])))));
  makeOneTabStop(conversations);
}
