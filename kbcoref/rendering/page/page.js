
"use strict";
// The user's words reach the page only through textContent and append, never as markup.

const views = new WeakMap();
let active = null;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function excerpt(words) {
  const line = words.replace(/\s+/g, " ");
  return `“${line.length > 70 ? line.slice(0, 67) + "…" : line}”`;
}

// One document's mentions and panel. Made at the first touch, so that a page of many opens at once.
class View {
  constructor(section) {
    this.section = section;
    this.data = JSON.parse(section.querySelector("script").textContent);
    this.text = section.querySelector(".text");
    this.mentions = [...this.text.querySelectorAll(".m")];
    this.numbers = new Map(this.mentions.map((mention, number) => [mention, number]));
    this.chains = this.data.chains.map(() => []);
    for (const mention of this.mentions) this.chainOf(mention).push(mention);
    this.selected = null;
  }

  static of(target) {
    const section = target.closest?.(".document");
    if (section && !views.has(section)) views.set(section, new View(section));
    return section ? views.get(section) : active;
  }

  chainOf(mention) { return this.chains[mention.dataset.n - 1]; }
  rowOf(mention) { return this.data.mentions[this.numbers.get(mention)]; }
  antecedentOf(mention) { return this.mentions[this.rowOf(mention)[1]]; }
  entryOf(mention) { return this.section.querySelector(`li [data-n="${mention.dataset.n}"]`); }

  mark(mention, on) {
    for (const member of this.chainOf(mention)) member.classList.toggle("in-chain", on);
    mention.classList.toggle("selected", on);
    this.antecedentOf(mention)?.classList.toggle("antecedent", on);
    this.entryOf(mention).ariaCurrent = on ? "true" : null;
    this.section.querySelector(".hint").hidden = on;
    this.section.querySelector(".chosen").hidden = !on;
  }

  clear() {
    if (this.selected) this.mark(this.selected, false);
    this.selected = null;
  }

  select(mention, { focus = true, scroll = true } = {}) {
    if (!mention) return;
    active?.clear();
    active = this;
    this.selected = this.last = mention;
    this.mark(mention, true);
    this.describe(mention);
    mention.tabIndex = -1;
    if (focus) mention.focus({ preventScroll: true });
    if (scroll) mention.scrollIntoView({ block: "nearest" });
  }

  describe(mention) {
    const [name, otherNames, entity] = this.data.chains[mention.dataset.n - 1];
    const [attributes, antecedent, confidence, reason, second, secondConfidence] = this.rowOf(mention);
    const chain = this.chainOf(mention);
    const rows = [];
    const add = (term, words, aside) => {
      const value = document.createElement("dd");
      value.append(words, ...(aside ? [" ", element("small", aside)] : []));
      rows.push(...(term ? [element("dt", term)] : []), value);
    };
    add("Mention", excerpt(mention.textContent), `${chain.indexOf(mention) + 1} of ${chain.length}`);
    if (reason !== undefined) {
      const [sieve, rule, facts] = this.data.shared[reason];
      add("Linked to", this.citation(antecedent));
      add("By", sieve, rule && rule !== sieve ? `rule ${rule}` : "");
      add("Confidence", confidence.toFixed(2));
      facts.forEach((fact, place) => add(place ? "" : "Because", ...this.data.shared[fact]));
    }
    if (secondConfidence !== undefined) add("Runner-up", this.citation(second), secondConfidence.toFixed(2));
    const traits = this.data.shared[attributes];
    if (traits.length) {
      const list = element("span", [...new Set(traits.map(([, value]) => value))].slice(0, 8).join(", "));
      list.title = traits.map(([trait, value, source]) => `${trait}: ${value} (${source})`).join("\n");
      add("Traits", list);
    }
    if (otherNames.length) add("Also called", otherNames.slice(0, 8).join(", "));
    if (entity) add("Known as", entity);
    const badge = element("b", mention.dataset.n, `badge ${mention.classList[1]}`);
    this.section.querySelector(".bar h2").replaceChildren(badge, " ", element("bdi", name));
    this.section.querySelector("dl").replaceChildren(...rows);
  }

  // `place` is a mention's number, the words of a phrase that is in no chain, or null.
  citation(place) {
    if (typeof place !== "number") return place === null ? "nothing earlier" : excerpt(place);
    const button = element("button", excerpt(this.mentions[place].textContent));
    button.addEventListener("click", () => this.select(this.mentions[place]));
    return button;
  }

  destination(key) {
    const from = this.selected;
    if (!from) return key === "a" ? null : this.last ?? this.firstInView();
    if (key === "a") return this.antecedentOf(from);
    const within = key === "n" || key === "p" ? this.chainOf(from) : this.mentions;
    const step = key === "n" || key === "ArrowRight" ? 1 : -1;
    return within.at((within.indexOf(from) + step) % within.length);
  }

  firstInView() {
    const shown = [...this.text.children].find(
      (block) => block.getBoundingClientRect().bottom > 0 && block.querySelector(".m"));
    const mentions = [...(shown?.querySelectorAll(".m") ?? [])];
    return mentions.find((mention) => mention.getBoundingClientRect().top > 0) ?? mentions.at(-1);
  }

  press(key, focus) {
    if (key === "Escape") {
      this.clear();
      this.last?.focus({ preventScroll: true });
    } else {
      this.select(this.destination(key), { focus });
    }
  }

  entries() { return [...this.section.querySelectorAll("li:not([hidden]) button")]; }

  // The list is one stop for the Tab key, however long it is.
  enterAt(entry) {
    if (!entry) return;
    this.section.querySelector('li [tabindex="0"]').tabIndex = -1;
    entry.tabIndex = 0;
  }

  moveInList(entry, key) {
    const entries = this.entries();
    const place = entries.indexOf(entry);
    const next = entries[{ ArrowDown: place + 1, ArrowUp: place - 1, Home: 0, End: entries.length - 1 }[key]];
    this.enterAt(next);
    next?.focus();
  }

  filter(query) {
    for (const item of this.section.querySelectorAll("li")) {
      const others = this.data.chains[item.firstChild.dataset.n - 1][1];
      item.hidden = ![item.textContent, ...others].join(" ").toLowerCase().includes(query.trim().toLowerCase());
    }
    this.section.querySelector(".all")?.remove();
    this.enterAt(this.entries()[0]);
  }
}

addEventListener("click", ({ target }) => {
  const control = target.closest(".m, li button, [data-key], .all");
  if (!control) return;
  const view = View.of(control);
  if (control.dataset.key) {
    view.press(control.dataset.key, false);
  } else if (control.matches(".all")) {
    view.filter("");
    view.entries()[0].focus();
  } else if (control.matches(".m")) {
    view.select(control, { scroll: matchMedia("(max-width: 46rem)").matches });
  } else {
    view.enterAt(control);
    view.select(view.chainOf(control)[0], { focus: false });
  }
});

addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || target.matches("input")) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (target.matches("li button") && ["ArrowDown", "ArrowUp", "Home", "End"].includes(key)) {
    View.of(target).moveInList(target, key);
  } else if (["ArrowLeft", "ArrowRight", "n", "p", "a", "Escape"].includes(key) && !(event.shiftKey && key.length > 1)) {
    (View.of(target) ?? View.of(document.querySelector(".document") ?? target))?.press(key, true);
  } else {
    return;
  }
  event.preventDefault();
});

addEventListener("input", ({ target }) => View.of(target).filter(target.value));

addEventListener("DOMContentLoaded", () => {
  const titles = document.querySelectorAll("h1");
  if (titles.length === 1) document.title = `${titles[0].textContent}: coreference chains`;
  if (matchMedia("(max-width: 46rem)").matches) {
    for (const list of document.querySelectorAll(".entities")) list.open = false;
  }
});
