// Corrections, as the file has them and as the page speaks of them.

// The next run refuses a name with a control character.
function cleanName(words) {
  return oneLine(oneLine(words).replace(/\p{Cc}/gu, "")).toWellFormed();
}

function excerptOf({ start, end, wording }) {
  return { start, end, text: wording.text };
}

class Correction {
  // A "name" has its `name`. A "speaker" has the span that it is `of`, and the `turn` that holds that.
  constructor(kind, mentions, { name = "", of = null, turn = null } = {}) {
    Object.assign(this, { kind, mentions, name: cleanName(name), of, turn });
    const place = ({ start, end }) => `${start}-${end}`;
    // Stored edits hold these keys.
    this.key = `${kind} ${mentions.map(place).sort()} ${of ? place(of) : this.name}`;
  }

  static read(draft, { same, different, name, speaker, of }) {
    const mentions = (same ?? different ?? [speaker ?? of]).map((excerpt) => draft.nodeAt(excerpt));
    if (speaker) return new Correction("speaker", mentions, { of, turn: draft.turnAt(of) });
    return new Correction(same ? "same" : different ? "different" : "name", mentions, { name });
  }

  // Whether it is a "same" of one mention with itself, which says that the rest of its chain stays with it.
  get isKeeping() { return this.kind === "same" && this.mentions.every((node) => node === this.mentions[0]); }

  written() {
    const excerpts = this.mentions.map(excerptOf);
    if (this.kind === "speaker") return { speaker: excerpts[0], of: this.of };
    return this.kind === "name" ? { name: this.name, of: excerpts[0] } : { [this.kind]: excerpts };
  }

  inWords(text) {
    const [first, ...others] = this.mentions.map(({ wording }) => quoted(wording.text));
    if (this.kind === "name") return `${first} is called ${quoted(this.name)}`;
    if (this.kind === "speaker") return `${first} says ${text.opening(this.turn)}`;
    if (this.isKeeping) return `${first} keeps its chain`;
    const listed = others.length > 3 ? [...others.slice(0, 2), `${figure(others.length - 2)} more`] : others;
    return this.kind === "same" ? `${first} is ${listed.join(" and ")}` : `${first} is not ${listed.join(" or ")}`;
  }
}

function withNew(corrections, more) {
  const keys = new Set(corrections.map(({ key }) => key));
  return [...corrections, ...more.filter(({ key }) => !keys.has(key) && keys.add(key))];
}

// Whether a run might refuse them.
function contradict(corrections) {
  const sets = boundSets(corrections);
  const said = new Map();
  const changes = (subject, value) => (said.get(subject) ?? said.set(subject, value).get(subject)) !== value;
  return corrections.some(({ kind, mentions, name, turn }) => {
    if (kind === "speaker") return !turn || changes(turn, mentions[0]);
    const apart = new Set(mentions.map(({ number }) => sets.find(number)));
    return kind === "name" ? changes(...apart, name) : kind === "different" && apart.size < mentions.length;
  });
}

// Stored edits may meet a run that had other corrections. The later correction then wins.
function consistent(corrections) {
  if (!contradict(corrections)) return corrections;
  return corrections.reduceRight((kept, one) => (contradict([one, ...kept]) ? kept : [one, ...kept]), []);
}

// A move may write a "same" and a "different". The first alone would join two chains, so they are taken back together.
function inSteps(corrections) {
  const steps = [];
  for (const one of corrections) {
    const [[first, second], [opening] = []] = [one.mentions, steps.at(-1)];
    const parts = one.kind === "different" && opening?.kind === "same" && opening.mentions.includes(first) && first.home === second.home;
    const keeps = one.isKeeping && steps.at(-1)?.some(({ mentions }) => mentions.includes(first));
    if (parts || keeps) steps.at(-1).push(one);
    else steps.push([one]);
  }
  return steps;
}

// One correction a line, so that the file is easy to read and to compare.
function correctionsFile(histories) {
  const lines = histories.flatMap(({ data, corrections }) => corrections.map(
    (correction) => JSON.stringify({ document: data.id, ...correction.written() })));
  return `[${lines.join(",\n ")}]\n`;
}
