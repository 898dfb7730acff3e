// Small tools for building the page. The user's words enter it only as text nodes and attribute values.

// As in media.css. A phone held upright has one column, and any phone has no room for the list of entities.
const NARROW = matchMedia("(width < 36rem), (width <= 46rem) and (height > 30rem)");
const SMALL = matchMedia("(width <= 46rem), (height <= 30rem)");

function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

function button(attributes, ...children) {
  return element("button", { type: "button", ...attributes }, ...children);
}

function fromTemplate(name) {
  return document.getElementById(name).content.cloneNode(true);
}

// The elements that a template marks with `data-slot`, by name.
function slotsOf(root) {
  return Object.fromEntries([...root.querySelectorAll("[data-slot]")].map((node) => [node.dataset.slot, node]));
}

function badge(chain) {
  return chain.number && element("b", { class: `badge c${chain.colour}` }, String(chain.number));
}

function nameOf(chain) {
  return element("bdi", {}, chain.name);
}

function oneLine(words) {
  return words.replace(/\s+/g, " ").trim();
}

function shortened(words, longest) {
  const letters = [...oneLine(words)];
  return letters.length > longest ? `${letters.slice(0, longest - 1).join("")}…` : letters.join("");
}

function quoted(words) {
  return `“${shortened(words, 70)}”`;
}

const figure = new Intl.NumberFormat("en").format;

function counted(count, one, many = `${one}s`) {
  return `${figure(count)} ${count === 1 ? one : many}`;
}

// Compares two lists of numbers, item by item.
function compare(one, other) {
  const place = one.findIndex((value, at) => value !== other[at]);
  return place < 0 ? 0 : one[place] - other[place];
}

// The first of the items with the lowest rank, which is a list of numbers.
function least(items, rankOf) {
  let best, lowest;
  for (const item of items) {
    const rank = rankOf(item);
    if (!lowest || compare(rank, lowest) < 0) [best, lowest] = [item, rank];
  }
  return best;
}

// The number of items that start at or before the offset. They are in the order of the text.
function countUpTo(items, offset) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].start <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

// Shows the first few items, and a button for more.
function fillList(list, items, draw, atFirst) {
  const extend = (from, to) => {
    const rows = items.slice(from, to).map((item) => element("li", {}, draw(item)));
    list.append(...rows);
    if (to < items.length) {
      const onclick = () => {
        more.remove();
        focusInGroup(list, extend(to, to + 500)[0].querySelector("button"));
      };
      const more = element("li", {}, button({ class: "more", onclick }, `Show more (${figure(items.length - to)})`));
      list.append(more);
    }
    return rows;
  };
  list.replaceChildren();
  extend(0, atFirst);
  makeOneTabStop(list);
}

// A group of buttons is one stop for the Tab key, however many they are. The arrow keys move inside it.
function makeOneTabStop(group) {
  const buttons = () => [...group.querySelectorAll("button")];
  buttons().forEach((one, place) => (one.tabIndex = place ? -1 : 0));
  group.onkeydown = (event) => {
    const all = buttons();
    const at = all.indexOf(event.target);
    const across = group.matches("ul") ? {} : { ArrowRight: at + 1, ArrowLeft: at - 1 };
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: all.length - 1, ...across }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    if (all[to]) focusInGroup(group, all[to]);
  };
}

function focusInGroup(group, chosen) {
  for (const one of group.querySelectorAll("button")) one.tabIndex = one === chosen ? 0 : -1;
  chosen.focus();
}

// The second click of a double click would act on whatever the first has brought under the pointer.
function once(act) {
  return (event) => event.detail > 1 || act(event);
}

function announce(words) {
  document.getElementById("status").replaceChildren(element("p", {}, words));
}
