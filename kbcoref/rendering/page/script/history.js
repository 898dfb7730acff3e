// One document's corrections: those of the run, changed by the edits, which the browser keeps under its name and text.

class EditHistory {
  edits = [];
  undone = [];
  // Whether some edit is neither in the browser's storage nor in a downloaded file.
  atRisk = false;

  constructor(data) {
    this.data = data;
    this.draft = new Draft(data);
    this.key = `kbcoref-edits-1:${data.fingerprint}`;
    this.ofRun = data.corrections.map((one) => Correction.read(this.draft, one));
    this.load();
  }

  // The edits that the run did not have.
  get pending() { return this.edits.slice(this.absorbed); }

  load() {
    try {
      this.edits = JSON.parse(localStorage.getItem(this.key)) ?? [];
    } catch {
      // A sandboxed frame has no storage. The user hears of it at the first edit.
    }
    this.undone = [];
    this.absorbed = this.countAbsorbed();
    this.replay();
  }

  // How many of the first edits went into this run. They stay stored, since the earlier run's page needs them.
  countAbsorbed() {
    const [had, differing] = [new Set(this.ofRun.map(({ key }) => key)), new Set()];
    let count = 0;
    this.edits.forEach(({ wrote, replaced }, place) => {
      for (const key of wrote) had.has(key) ? differing.delete(key) : differing.add(key);
      for (const key of replaced) had.has(key) ? differing.add(key) : differing.delete(key);
      if (!differing.size) count = place + 1;
    });
    return count;
  }

  replay() {
    this.corrections = this.ofRun;
    // How many had to give way, because the edits were made on the page of another run.
    this.lost = 0;
    for (const edit of this.pending) this.apply(edit);
  }

  apply({ add, wrote, replaced }) {
    // Version 0.2.0 kept only the keys of the corrections that an edit had rewritten.
    const fromKey = (key) => {
      const [, kind, places, name] = key.match(/^(\w+) (\S+) (.*)/s);
      const spans = places.split(",").map((place) => place.split("-").map(Number)).map(([start, end]) => ({ start, end }));
      return new Correction(kind, spans.map((span) => this.draft.nodeAt(span)), { name });
    };
    const added = add.map((one) => Correction.read(this.draft, one));
    const rewritten = wrote.filter((key) => !added.some((one) => one.key === key)).map(fromKey);
    const all = withNew(this.corrections.filter(({ key }) => !replaced.includes(key)), [...added, ...rewritten]);
    this.corrections = consistent(all);
    this.lost += all.length - this.corrections.length;
  }

  save() {
    try {
      localStorage.setItem(this.key, JSON.stringify(this.edits));
      this.atRisk = false;
    } catch {
      this.atRisk = this.pending.length > 0;
    }
  }

  add(edit) {
    this.edits.push(edit);
    this.apply(edit);
    this.undone = [];
    this.save();
  }

  // Returns the earliest of the edits that it takes back.
  undo(count = 1) {
    if (!this.pending.length) return null;
    this.undone.push(...this.edits.splice(-count).reverse());
    this.replay();
    this.save();
    return this.undone.at(-1);
  }

  redo() {
    const edit = this.undone.pop();
    if (!edit) return null;
    this.edits.push(edit);
    this.apply(edit);
    this.save();
    return edit;
  }
}
