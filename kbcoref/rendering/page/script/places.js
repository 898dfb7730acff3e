// Where in the text a chain appears: its mentions by chapter, or by equal part if there are few chapters.

const EQUAL_PARTS = 50;
const SHORTEST_CHARTED = 3000;
const SVG = "http://www.w3.org/2000/svg";

class Places {
  constructor({ length, chapters }) {
    this.length = length;
    this.charted = length >= SHORTEST_CHARTED;
    this.chapters = chapters.map(([start, title]) => ({ start, title }));
    this.byChapter = chapters.length >= 10 && chapters.length <= 150;
    const starts = this.byChapter
      ? chapters.map(([start]) => start)
      : Array.from({ length: EQUAL_PARTS }, (_, place) => Math.floor((place * length) / EQUAL_PARTS));
    // A title page is too short for a bar of its own.
    if (starts[0] > length / 100) starts.unshift(0);
    this.parts = starts.map((start, place) => ({ start, end: starts[place + 1] ?? length }));
  }

  describe(offset) {
    const chapter = this.chapters[countUpTo(this.chapters, offset) - 1];
    return chapter?.title ?? (this.charted ? `${Math.round((100 * offset) / this.length)}% into the text` : "");
  }

  partAt(offset) { return Math.max(0, countUpTo(this.parts, offset) - 1); }

  counts(chain) {
    const counts = this.parts.map(() => 0);
    for (const { start } of chain.mentions) counts[this.partAt(start)]++;
    return counts;
  }

  // Each bar is as high as its count, against the chain's own highest.
  chart(counts) {
    const most = Math.max(...counts);
    const svg = document.createElementNS(SVG, "svg");
    const path = svg.appendChild(document.createElementNS(SVG, "path"));
    const bar = (count, place) => (count ? `M${place + 0.1} 1h.8v-${(0.08 + (0.92 * count) / most).toFixed(2)}h-.8z` : "");
    path.setAttribute("d", counts.map(bar).join(""));
    svg.setAttribute("viewBox", `0 0 ${counts.length} 1`);
    svg.setAttribute("preserveAspectRatio", "none");
    svg.ariaHidden = "true";
    return svg;
  }

  // A chart to point at. `tell` gets the words for the part under the cursor, and `go` its first mention.
  strip(chain, offset, tell, go) {
    const counts = this.counts(chain);
    const filled = [...counts.keys()].filter((place) => counts[place]);
    const home = this.partAt(offset ?? chain.mentions[0].start);
    let at;
    const point = (place) => {
      at = place;
      strip.style.setProperty("--at", place);
      strip.ariaValueNow = place + 1;
      strip.ariaValueText = `${this.describe(this.parts[place].start)}: ${counted(counts[place], "mention")}`;
      tell(strip.ariaValueText);
    };
    const under = ({ clientX }) => {
      const { left, width } = strip.getBoundingClientRect();
      return Math.max(0, Math.min(counts.length - 1, Math.floor(((clientX - left) / width) * counts.length)));
    };
    const open = (place) => {
      const nearest = filled.reduce((a, b) => (Math.abs(b - place) < Math.abs(a - place) ? b : a));
      go(chain.mentions.find(({ start }) => this.partAt(start) === nearest));
    };
    const onkeydown = (event) => {
      const next = filled.find((place) => place > at) ?? at;
      const previous = filled.findLast((place) => place < at) ?? at;
      const to = { ArrowRight: next, ArrowLeft: previous, Home: filled[0], End: filled.at(-1), Enter: at }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      (event.key === "Enter" ? open : point)(to);
    };
    const strip = element("div", {
      class: `strip c${chain.colour}`, style: `--parts:${counts.length}`, role: "slider", tabindex: 0,
      "aria-label": `Where ${chain.name} appears`, "aria-valuemin": 1, "aria-valuemax": counts.length,
      onpointermove: (event) => point(under(event)), onpointerleave: () => point(home), onfocus: () => point(at),
      onclick: (event) => open(under(event)), onkeydown,
    }, this.chart(counts));
    point(home);
    return strip;
  }
}
