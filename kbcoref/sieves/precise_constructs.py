"""The constructions that say outright that two mentions are one thing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from kbcoref.clusters.agreement import clash
from kbcoref.clusters.clustering import Match
from kbcoref.clusters.context import Context
from kbcoref.document import Evidence
from kbcoref.english import entity_types
from kbcoref.english.attributes import GUESS, INANIMATE
from kbcoref.english.short_forms import acronyms_of
from kbcoref.english.titles import TITLE_GENDERS
from kbcoref.linking.name_attributes import role_noun
from kbcoref.mentions.candidate import BARE, NAME, PRONOUN, QUANTIFIED, CandidateMention
from kbcoref.parsing import deps
from kbcoref.parsing.repairs import NOUNS_FOR_WORDS
from kbcoref.parsing.tree import Token

_COPULAS = frozenset({"be", "become", "remain"})
_DOUBTS = frozenset("not n't never no longer hardly neither if whether might could would may".split())
# How far a relative pronoun may lie below the verb of its clause: "the roof of which".
_RELATIVE_DEPTH = 5


def precise_constructs(context: Context) -> Iterator[Match]:
    # A coordination comes before its first member, so the member is what stays in `by_head`.
    by_head = {mention.head: mention for mention in context.candidates}
    outermost = {mention.head: mention for mention in reversed(context.candidates)}
    for mention in context.candidates:
        dep = mention.head.dep
        if mention.pronoun is not None and mention.pronoun.relative:
            yield from _relative_pronoun(mention, by_head)
        elif dep == deps.APPOSITIVE and mention.head.head in by_head:
            yield from _appositive(context, mention, by_head[mention.head.head])
        elif dep == deps.PREDICATE_NOUN and outermost[mention.head] is mention:
            yield from _predicate(context, mention, outermost)
        if mention.person_name is not None:
            yield from _role(context, mention, by_head)
    yield from _acronyms(context)
    yield from _demonyms(context)


def _agree(context: Context, one: CandidateMention, other: CandidateMention) -> bool:
    return clash(context.clusters[one], context.clusters[other], GUESS) in (None, "person", "type")


def _appositive(context: Context, mention: CandidateMention, host: CandidateMention) -> Iterator[Match]:
    """ "Ann Hill, a lawyer". Two bare names side by side are usually an address or a list."""
    if mention.excluded != "appositive" or mention.head.tag == "CD" or host.head.lemma in NOUNS_FOR_WORDS:
        return
    if mention in context.dialogue.vocatives or host in context.dialogue.vocatives:
        return
    are_bare_names = all(p.kind == NAME and p.definiteness == BARE for p in (mention, host))
    if are_bare_names and not any(p.head.lower in TITLE_GENDERS for p in (mention, host)):
        return
    if _agree(context, mention, host):
        yield Match(mention, host, "appositive")


def _predicate(
    context: Context, mention: CandidateMention, outermost: dict[Token, CandidateMention]
) -> Iterator[Match]:
    """ "Ann is a lawyer", unless it is denied or supposed."""
    verb = mention.head.head
    if verb is None or verb.lemma not in _COPULAS or mention.excluded or mention.kind == PRONOUN:
        return
    if any(child.lower in _DOUBTS for child in verb.children):
        return
    word = verb.child(deps.SUBJECT)
    subject = None if word is None else outermost.get(word)
    if subject is None or subject.excluded or QUANTIFIED in (subject.definiteness, mention.definiteness):
        return
    # OntoNotes would lose a name that is a predicate, and it is usually a mention in its own right.
    if mention.kind == NAME and context.options.scheme != "full":
        return
    # A predicate that is already in a chain would fuse all who are said to be "the winner".
    is_free = mention.kind == NAME or context.clusters[mention].first is mention
    if is_free and _agree(context, mention, subject):
        yield Match(mention, subject, "predicate")


def _role(
    context: Context, name: CandidateMention, by_head: dict[Token, CandidateMention]
) -> Iterator[Match]:
    """ "Violinist Ann Berg", "President Lincoln"."""
    word = role_noun(name)
    if word is None or word not in by_head or not name.is_person_name:
        return
    facts = context.knowledge.noun(word.lemma)
    if word.tag == "NN":
        is_role = facts.animacy != INANIMATE
    else:
        is_role = word.lower in TITLE_GENDERS or facts.entity_type == entity_types.PERSON
    if is_role:
        yield Match(by_head[word], name, "role")


def _relative_pronoun(pronoun: CandidateMention, by_head: dict[Token, CandidateMention]) -> Iterator[Match]:
    for _, word in zip(range(_RELATIVE_DEPTH), pronoun.head.ancestors(), strict=False):
        if word.dep == deps.RELATIVE_CLAUSE:
            if word.head in by_head and word.head.index < pronoun.first:
                yield Match(pronoun, by_head[word.head], "relative-pronoun")
            return


def _acronyms(context: Context) -> Iterator[Match]:
    """Each acronym with the nearest name that it spells."""
    names = [p for p in context.candidates if p.kind == NAME and p.excluded in (None, "appositive")]
    acronyms: dict[str, CandidateMention] = {}
    for mention in names:
        letters = mention.name.replace(".", "")
        if len(letters) > 1 and letters.isupper() and letters.isalpha() and not mention.title:
            acronyms.setdefault(letters, mention)
    spelled: dict[CandidateMention, list[CandidateMention]] = defaultdict(list)
    for mention in names if acronyms else ():
        for letters in sorted(acronyms_of(mention.name) & acronyms.keys()):
            if acronyms[letters].name not in mention.name.split():
                spelled[acronyms[letters]].append(mention)
    for acronym, full_names in spelled.items():
        full = min([(abs(name.index - acronym.index), name.index, name) for name in full_names])[-1]
        earlier, later = (full, acronym) if full.index < acronym.index else (acronym, full)
        evidence = (Evidence("text", f"{acronym.name} is the initials of {full.name}"),)
        yield Match(later, earlier, "appositive" if earlier.contains(later) else "acronym", evidence)


def _demonyms(context: Context) -> Iterator[Match]:
    """An adjective with its place, wherever the text names that place."""
    places = {mention.name.lower(): mention for mention in reversed(context.mentions) if mention.kind == NAME}
    for candidate in context.candidates:
        if candidate.excluded == "nationality":
            for name in context.knowledge.demonym_places(candidate.name):
                if place := places.get(name.lower()):
                    fact = f"{candidate.name} means of {place.name}"
                    yield Match(candidate, place, "demonym", (Evidence("demonyms", fact),))
                    break
