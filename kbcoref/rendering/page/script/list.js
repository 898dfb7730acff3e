// The list of entities, and its search.

const LISTED_AT_FIRST = 100;
const SHORTEST_SEARCHED = 9;

function chainRow(chain, ...more) {
  const others = chain.otherNames.length ? `also ${chain.otherNames.join(", ")}` : "";
  // A gender says enough of a person, and leaves room for the names.
  const traits = chain.type === "person" && chain.gender ? chain.gender : chain.traits.join(", ");
  const about = [traits, others].filter(Boolean).join(" · ");
  return [
    badge(chain), " ", nameOf(chain), " ",
    element("span", { class: "count", title: "Mentions" }, figure(chain.mentions.length)), " ",
    about && element("small", { title: about }, about), ...more,
  ];
}

class EntityList {
  constructor(view) {
    this.view = view;
    this.slots = view.slots;
    const { search, type, entities } = this.slots;
    search.oninput = type.onchange = () => this.fill();
    search.onkeydown = (event) => {
      const first = entities.querySelector("button");
      if (!first || !["ArrowDown", "Enter"].includes(event.key)) return;
      event.preventDefault();
      focusInGroup(entities, first);
      if (event.key === "Enter") first.click();
    };
    const byType = Map.groupBy(view.cast.chains.filter((chain) => chain.type), (chain) => chain.type);
    type.append(...[...byType.keys()].sort().map((name) => element("option", {}, name)));
    this.slots.filters.hidden = view.cast.chains.length < SHORTEST_SEARCHED;
  }

  fill() {
    const { search, type, entities, none } = this.slots;
    const chains = this.view.chains.filter((chain) => (
      (!type.value || chain.type === type.value) && (!search.value || chain.matches(search.value))));
    fillList(entities, chains, (chain) => this.row(chain), LISTED_AT_FIRST);
    none.hidden = chains.length > 0;
    none.textContent = this.view.chains.length ? "No entity matches." : "No chains found.";
    this.showCurrent();
  }

  row(chain) {
    const { places } = this.view;
    const row = button(
      { class: `entity c${chain.colour}`, onclick: () => this.pick(chain) },
      chainRow(chain, places.charted && places.chart(places.counts(chain))));
    return Object.assign(row, { chain });
  }

  pick(chain) {
    const wasOver = this.close();
    this.view.selectChain(chain);
    if (wasOver) this.view.focusText();
  }

  // On a phone the list lies over the text while it is searched, so that the reader's place is kept.
  search() {
    const { list, entityList, filters, search } = this.slots;
    if (SMALL.matches) list.parentNode.style.minHeight = `${list.parentNode.offsetHeight}px`;
    list.classList.toggle("over", SMALL.matches);
    entityList.open = true;
    filters.hidden = false;
    search.focus();
    search.select();
  }

  // Whether it lay over the text.
  close() {
    const { list, entityList } = this.slots;
    if (!list.classList.contains("over")) return false;
    list.classList.remove("over");
    list.parentNode.style.minHeight = "";
    entityList.open = !SMALL.matches;
    return true;
  }

  showCurrent() {
    for (const row of this.slots.entities.querySelectorAll(".entity")) {
      row.ariaCurrent = row.chain === this.view.chain ? "true" : null;
    }
  }
}
