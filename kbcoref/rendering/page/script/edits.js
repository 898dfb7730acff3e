// What each of the reader's actions does. An edit is plain data that names mentions by their offsets, so it can be
// stored, and replayed on another run of the same text:
//   label  what happened, in words      at               the mention or turn to select afterwards
//   add    the corrections to write     wrote, replaced  the keys of those that it adds, and of those that it drops

// Null if it changes nothing.
function editOf({ cast, text }, label, at, corrections, dropped = []) {
  const lacking = (some, others) => withNew(others, some).slice(others.length);
  const [added, removed] = [lacking(corrections, cast.corrections), lacking(cast.corrections, corrections)];
  if (!added.length && !removed.length) return null;
  const gainsaid = dropped.slice(0, 2).map((one) => one.inWords(text)).join(", and that ");
  const more = dropped.length > 2 ? `, and ${figure(dropped.length - 2)} more` : "";
  return {
    label: label + (gainsaid && `. This replaces the correction that ${gainsaid}${more}`),
    at: at.spans ? { start: at.start, end: at.spans[0][1], isTurn: true } : { start: at.start, end: at.end },
    add: added.map((one) => one.written()), wrote: added.map(({ key }) => key), replaced: removed.map(({ key }) => key),
  };
}

// The chosen nodes, with the pronouns that follow them and whatever a correction has bound to them.
function withDependants({ draft, outcome, corrections }, chosen) {
  const followers = Map.groupBy(draft.nodes.filter((node) => node.follows && !outcome.chains.pinned.has(node)), ({ follows }) => follows);
  const binding = Map.groupBy(ofKind(corrections, "same"), ({ mentions }) => mentions.at(-1));
  const all = new Set(chosen);
  for (const node of all) {
    const bound = (binding.get(node) ?? []).flatMap(({ mentions }) => mentions.filter(({ kind }) => kind >= node.kind));
    for (const one of [...(followers.get(node) ?? []), ...bound]) all.add(one);
  }
  return all;
}

// The other words for the speaker, in the turns where some of these nodes are such words.
function fellowWords({ outcome }, nodes) {
  return [...nodes].flatMap(({ speaks }) => speaks?.selves ?? [])
    .filter((node) => !nodes.has(node) && node.kind !== NAME && !outcome.chains.pinned.has(node));
}

// A chain with a proper name keeps it, whatever joins it.
function fulfilKeepingName(plan, target, group) {
  const isNaming = ({ kind, mentions }) => kind === "name" && plan.groupAt(mentions[0].number) === group;
  if (target.isProper) plan.drop((one) => isNaming(one) && one.name !== target.name);
  const [after, anchor] = [plan.fulfil(), plan.anchor(group)];
  if (!target.isProper || after.names.get(after.chains.labels[anchor.number]).text === target.name) return after;
  plan.say(new Correction("name", [anchor], { name: target.name }));
  return plan.fulfil();
}

function turnsFollowing(plan, after, mended = null) {
  const count = plan.draft.turns.filter((turn) => {
    const [was, now] = [plan.before, after].map(({ turns }) => turns.parties[turn.number].speaker);
    return turn !== mended && was !== (now === null ? null : plan.groupAt(now));
  }).length;
  if (mended) return `. ${count ? counted(count, "other turn") : "No other turn"} followed`;
  return count ? `. ${counted(count, "turn")} changed speaker` : "";
}

function describeLeaving(chosen, leaving) {
  const others = leaving.size - chosen.length;
  return [
    `${chosen.length > 1 ? `all ${figure(chosen.length)} of ` : ""}${quoted(chosen[0].wording.text)}`,
    others ? `, with ${counted(others, "linked mention")}` : "",
  ];
}

function moveEdit(view, chosen, target) {
  const plan = new Plan(view.cast);
  const group = plan.groupOf(target);
  const anchor = plan.anchor(group);
  const leaving = withDependants(view.cast, chosen);
  plan.send(leaving, group);
  for (const node of fellowWords(view.cast, leaving)) if (node.chain !== target) plan.spoken.add(node);
  plan.revise();
  plan.say(same(...chosen, anchor));
  const after = fulfilKeepingName(plan, target, group);
  const [what, along] = describeLeaving(chosen, leaving);
  return editOf(view, `Moved ${what} to ${quoted(target.name)}${along}${turnsFollowing(plan, after)}`, chosen[0], plan.list, plan.dropped);
}

function splitEdit(view, chosen) {
  const { cast } = view;
  const [first] = chosen;
  const { members, name } = first.chain;
  const plan = new Plan(cast);
  const source = plan.groupOf(first.chain);
  let leaving = withDependants(cast, chosen);
  let fellows = fellowWords(cast, leaving);
  const stays = (node) => !leaving.has(node) && !fellows.includes(node);
  // Something must be left to part them from.
  if (!plan.anchor(source, members.filter(stays))) [leaving, fellows] = [new Set(chosen), []];
  if (!members.some(stays)) return null;
  plan.send(leaving, "new");
  for (const node of fellows) plan.spoken.add(node);
  if (!plan.anchor(source)) plan.send(members.filter(stays), source);
  const rest = plan.anchor(source, first.origin.nodes) ?? plan.anchor(source);
  // Of just a name and a description, it is the name that keeps the chain's entity and speeches.
  const left = withDependants(cast, [rest]);
  const isHead = first === first.origin.head && first.kind < rest.kind && plan.groupAt(~first.home) === source;
  if (isHead && members.filter(stays).every((node) => left.has(node))) plan.goes.set(~first.home, "new");
  plan.revise();
  plan.say(...(chosen.length > 1 ? [same(...chosen)] : []), different(first, rest));
  const [what, along] = describeLeaving(chosen, leaving);
  const turns = turnsFollowing(plan, plan.fulfil());
  return editOf(view, `Split ${what} off from ${quoted(name)}${along}${turns}`, first, plan.list, plan.dropped);
}

function mergeEdit(view, source, target, at) {
  const plan = new Plan(view.cast);
  const [from, group] = [plan.groupOf(source), plan.groupOf(target)];
  const joining = same(plan.anchor(from), plan.anchor(group));
  plan.merged.set(from, group);
  if (from !== source.label) plan.send(source.members, group);
  plan.revise();
  plan.say(joining);
  // A merge changes which turns follow a mended one, but their words must not leave for that.
  const anchor = joining.mentions[1];
  for (let strays; strays?.length !== 0;) {
    const { labels } = fulfilKeepingName(plan, target, group).turns;
    strays = [...source.members, ...target.members].filter(({ number }) => labels[number] !== labels[anchor.number]);
    plan.send(strays, group);
    if (strays.length) plan.say(same(...strays, anchor));
  }
  return editOf(view, `Merged ${quoted(source.name)} into ${quoted(target.name)}`, at, plan.list, plan.dropped);
}

function confirmEdit(view, node) {
  const { members, name } = node.chain;
  const others = members.filter((one) => one !== node);
  if (!others.length) return null;
  const plan = new Plan(view.cast);
  const group = plan.groupOf(node.chain);
  plan.send(withDependants(view.cast, [node]), group);
  if (!plan.anchor(group, others)) plan.send(others, group);
  plan.revise();
  plan.say(same(node, plan.anchor(group, others)));
  plan.fulfil();
  return editOf(view, `Confirmed that ${quoted(node.wording.text)} is ${quoted(name)}`, node, plan.list, plan.dropped);
}

function renameEdit(view, chain, name, at) {
  const plan = new Plan(view.cast);
  const group = plan.groupOf(chain);
  plan.drop(({ kind, mentions }) => kind === "name" && mentions[0].chain === chain);
  plan.revise();
  plan.say(new Correction("name", [plan.anchor(group)], { name }));
  plan.fulfil();
  return editOf(view, `Renamed ${quoted(chain.name)} to ${quoted(name)}`, at, plan.list);
}

function speakerEdit(view, turn, speaker) {
  const { cast, text } = view;
  const plan = new Plan(cast);
  const group = plan.groupOf(speaker);
  const anchor = plan.anchor(group);
  const isNew = speaker !== turn.speaker;
  if (isNew) plan.drop((one) => one.turn === turn);
  else if (plan.list.some((one) => one.turn === turn)) return null;
  // A corrected "I" would not follow by itself.
  const held = turn.selves.filter((node) => node.kind === PRONOUN && node.chain === turn.speaker && cast.outcome.chains.pinned.has(node));
  if (isNew) plan.send(withDependants(cast, held), group);
  plan.revise();
  const [[start, end]] = turn.spans;
  plan.say(new Correction("speaker", [anchor], { of: { start, end }, turn }));
  const followed = turnsFollowing(plan, plan.fulfil(), turn);
  const [who, words] = [quoted(speaker.name), text.opening(turn)];
  return editOf(view, isNew ? `Gave ${words} to ${who}${followed}` : `Confirmed that ${who} says ${words}`, turn, plan.list, plan.dropped);
}

// `step` holds corrections that the run had.
function takeBackEdit(view, step) {
  const left = view.cast.corrections.filter((one) => !step.some(({ key }) => key === one.key));
  return editOf(view, `Took back that ${step[0].inWords(view.text)}`, step[0].turn ?? step[0].mentions[0], left);
}
