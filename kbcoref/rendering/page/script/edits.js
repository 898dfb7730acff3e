// What each of the user's actions does. An edit is plain data that names mentions by their offsets, so it can be
// stored, and replayed on another run of the same text:
//   label  what happened, in words          at    the mention to select afterwards
//   merge  a mention whose chain moves      move  single mentions that move
//   to     a mention of the chain they go to; without it they make a new one
//   add    the corrections to write

function mergeEdit(source, target, at) {
  const smaller = source.mentions.length <= target.mentions.length ? source : target;
  const firsts = [...smaller.wordings().values()].map(([first]) => first);
  const same = new Correction("same", [source.anchor, target.anchor, smaller.mentions[0], ...firsts]).written();
  return {
    label: `Merged ${quoted(source.name)} into ${quoted(target.name)}`,
    at: excerptOf(at), merge: excerptOf(source.anchor), move: same.same, to: excerptOf(target.anchor), add: [same],
  };
}

// The chosen mentions, then the pronouns and descriptions that hang on them, as a run would move them.
function withFollowers({ cast, corrections }, chosen) {
  const all = new Set(chosen);
  for (const mention of all) {
    for (const one of cast.dependants(mention)) if (one.wording.kind !== "name" && !corrections.binds(one)) all.add(one);
  }
  return all;
}

// Moves mentions of one chain to `target`, or splits them off if that is null. Null if nothing would change.
function moveEdit(history, chosen, target) {
  const [first] = chosen;
  const source = first.chain;
  let leaving = withFollowers(history, chosen);
  if (!target && leaving.size === source.mentions.length) leaving = new Set(chosen);
  const rest = source.anchorAmong(source.mentions.filter((mention) => !leaving.has(mention)));
  if (!target && !rest) return null;
  const bound = target ? [...chosen, target.anchor] : chosen;
  const add = bound.length > 1 ? [new Correction("same", bound)] : [];
  // In a run, names keep their own links, and so does the mention that best stands for a bound set.
  const standing = ({ wording }) => ["name", "noun", "pronoun"].indexOf(wording.kind);
  const keepsLink = !target || chosen.some((mention) => standing(mention) <= standing(target.anchor));
  if (rest && keepsLink) add.push(new Correction("different", [first, rest]));
  const what = `${chosen.length > 1 ? `all ${figure(chosen.length)} of ` : ""}${quoted(first.wording.text)}`;
  const how = target ? `Moved ${what} to ${quoted(target.name)}` : `Split ${what} off from ${quoted(source.name)}`;
  const followers = leaving.size - chosen.length;
  return {
    label: how + (followers ? `, with ${counted(followers, "linked mention")}` : ""),
    at: excerptOf(first), move: [...leaving].map(excerptOf), to: target && excerptOf(target.anchor),
    add: add.map((correction) => correction.written()),
  };
}

function confirmEdit({ cast }, mention) {
  const { anchor, name, mentions } = mention.chain;
  // A bound mention gives up its link, which may be all that ties a later name to what came before.
  const before = anchor.number >= mention.number && [cast.reasons(mention).antecedent, ...mentions].find(
    (one) => one?.chain === mention.chain && one !== mention);
  const same = new Correction("same", [mention, anchor, before || anchor]).written();
  return same.same.length < 2 ? null : {
    label: `Confirmed that ${quoted(mention.wording.text)} is ${quoted(name)}`,
    at: excerptOf(mention), move: same.same, to: excerptOf(anchor), add: [same],
  };
}

function renameEdit(chain, name, at) {
  const of = excerptOf(chain.anchor);
  return { label: `Renamed ${quoted(chain.name)} to ${quoted(name)}`, at: excerptOf(at), to: of, add: [{ name, of }] };
}
