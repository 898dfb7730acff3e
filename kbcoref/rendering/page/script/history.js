// The edits of one document: applied, undone, and kept in the browser under its name and text.

class EditHistory {
  edits = [];
  undone = [];
  // Whether some edit is neither in the browser's storage nor in a downloaded file.
  atRisk = false;

  constructor(data) {
    this.data = data;
    this.cast = new Cast(data);
    this.key = `kbcoref-edits-1:${data.fingerprint}`;
    this.corrections = new Corrections(this.cast, data.corrections);
    this.ofRun = this.corrections.keys;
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
    const differing = new Set();
    let count = 0;
    this.edits.forEach(({ wrote, replaced }, place) => {
      for (const key of wrote) this.ofRun.has(key) ? differing.delete(key) : differing.add(key);
      for (const key of replaced) this.ofRun.has(key) ? differing.add(key) : differing.delete(key);
      if (!differing.size) count = place + 1;
    });
    return count;
  }

  replay() {
    this.cast.reset();
    this.corrections = new Corrections(this.cast, this.data.corrections);
    for (const edit of this.pending) this.corrections.apply(edit);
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
    const before = this.corrections.keys;
    this.corrections.apply(edit);
    const after = this.corrections.keys;
    const without = (keys, others) => [...keys].filter((key) => !others.has(key));
    this.edits.push({ ...edit, wrote: without(after, before), replaced: without(before, after) });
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
    this.corrections.apply(edit);
    this.save();
    return edit;
  }
}
