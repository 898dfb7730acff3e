"""The constructions that say outright that two phrases are one thing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from kbcoref import entity_types
from kbcoref.document import Evidence
from kbcoref.mentions.name_traits import role_noun
from kbcoref.mentions.phrase import BARE, DEFINITE, GUESS, INANIMATE, NAME, PRONOUN, QUANTIFIED, Phrase
from kbcoref.mentions.titles import TITLE_GENDERS
from kbcoref.parsing import deps
from kbcoref.parsing.repairs import NOUNS_FOR_WORDS
from kbcoref.parsing.tree import Token
from kbcoref.sieves.agreement import clash
from kbcoref.sieves.clusters import Match
from kbcoref.sieves.context import Context
from kbcoref.sieves.wording import is_person

_COPULAS = frozenset({"be", "become", "remain"})
_DOUBTS = frozenset("not n't never no longer hardly neither if whether might could would may".split())
# How far a relative pronoun may lie below the verb of its clause: "the roof of which".
_RELATIVE_DEPTH = 5
_NEAR = 5


def precise_constructs(context: Context) -> Iterator[Match]:
    # A coordination comes before its first member, so the member is what stays in `by_head`.
    by_head = {phrase.head: phrase for phrase in context.phrases}
    outermost = {phrase.head: phrase for phrase in reversed(context.phrases)}
    for phrase in context.phrases:
        dep = phrase.head.dep
        if phrase.pronoun is not None and phrase.pronoun.relative:
            yield from _relative_pronoun(phrase, by_head)
        elif dep == deps.APPOSITIVE and phrase.head.head in by_head:
            yield from _appositive(context, phrase, by_head[phrase.head.head])
        elif dep == deps.PREDICATE_NOUN and outermost[phrase.head] is phrase:
            yield from _predicate(context, phrase, outermost)
        if phrase.person_name is not None:
            yield from _role(context, phrase, by_head)
    yield from _acronyms(context)
    yield from _demonyms(context)


def _agree(context: Context, one: Phrase, other: Phrase) -> bool:
    return clash(context.clusters[one], context.clusters[other], GUESS) in (None, "person", "type")


def _appositive(context: Context, phrase: Phrase, host: Phrase) -> Iterator[Match]:
    """ "Ann Hill, a lawyer". Two bare names side by side are usually an address or a list."""
    if phrase.excluded != "appositive" or phrase.head.tag == "CD" or host.head.lemma in NOUNS_FOR_WORDS:
        return
    if phrase in context.dialogue.vocatives or host in context.dialogue.vocatives:
        return
    are_bare_names = all(p.kind == NAME and p.definiteness == BARE for p in (phrase, host))
    if are_bare_names and not any(p.head.lower in TITLE_GENDERS for p in (phrase, host)):
        return
    if _agree(context, phrase, host):
        yield Match(phrase, host, "appositive")


def _predicate(context: Context, phrase: Phrase, outermost: dict[Token, Phrase]) -> Iterator[Match]:
    """ "Ann is a lawyer", unless it is denied or supposed."""
    verb = phrase.head.head
    if verb is None or verb.lemma not in _COPULAS or phrase.excluded or phrase.kind == PRONOUN:
        return
    if any(child.lower in _DOUBTS for child in verb.children):
        return
    word = verb.child(deps.SUBJECT)
    subject = None if word is None else outermost.get(word)
    if subject is None or subject.excluded or QUANTIFIED in (subject.definiteness, phrase.definiteness):
        return
    # OntoNotes would lose a name that is a predicate, and it is usually a mention in its own right.
    if phrase.kind == NAME and context.options.scheme != "full":
        return
    # A predicate that is already in a chain would fuse all who are said to be "the winner".
    is_free = phrase.kind == NAME or context.clusters[phrase].first is phrase
    if is_free and _agree(context, phrase, subject):
        yield Match(phrase, subject, "predicate")


def _role(context: Context, name: Phrase, by_head: dict[Token, Phrase]) -> Iterator[Match]:
    """ "Violinist Ann Berg", "President Lincoln"."""
    word = role_noun(name)
    if word is None or word not in by_head or not is_person(name):
        return
    facts = context.knowledge.noun(word.lemma)
    if word.tag == "NN":
        is_role = facts.animacy != INANIMATE
    else:
        is_role = word.lower in TITLE_GENDERS or facts.entity_type == entity_types.PERSON
    if is_role:
        yield Match(by_head[word], name, "role")


def _relative_pronoun(pronoun: Phrase, by_head: dict[Token, Phrase]) -> Iterator[Match]:
    for _, word in zip(range(_RELATIVE_DEPTH), pronoun.head.ancestors(), strict=False):
        if word.dep == deps.RELATIVE_CLAUSE:
            if word.head in by_head and word.head.index < pronoun.first:
                yield Match(pronoun, by_head[word.head], "relative-pronoun")
            return


def _initials(name: str) -> set[str]:
    """With and without the small words: "Department of Defense" gives DD and DOD."""
    words = [word for word in name.replace("-", " ").split() if word[0].isalpha()]
    if len(words) < 2:
        return set()
    capitals = "".join([word[0] for word in words if word[0].isupper()])
    return {capitals, "".join([word[0] for word in words]).upper()}


def _acronyms(context: Context) -> Iterator[Match]:
    """Each acronym with the nearest name that it spells."""
    names = [p for p in context.phrases if p.kind == NAME and p.excluded in (None, "appositive")]
    acronyms: dict[str, Phrase] = {}
    for phrase in names:
        letters = phrase.name.replace(".", "")
        if len(letters) > 1 and letters.isupper() and letters.isalpha() and not phrase.title:
            if phrase.first and context.parse.tokens[phrase.first - 1].tag == "CD" and len(letters) == 2:
                continue  # "500 BC"
            acronyms.setdefault(letters, phrase)
    spelled: dict[Phrase, list[Phrase]] = defaultdict(list)
    for phrase in names if acronyms else ():
        for letters in sorted(_initials(phrase.name) & acronyms.keys()):
            if _may_abbreviate(acronyms[letters], phrase):
                spelled[acronyms[letters]].append(phrase)
    for acronym, full_names in spelled.items():
        full = min([(abs(name.index - acronym.index), name.index, name) for name in full_names])[-1]
        earlier, later = (full, acronym) if full.index < acronym.index else (acronym, full)
        evidence = (Evidence("text", f"{acronym.name} is the initials of {full.name}"),)
        yield Match(later, earlier, "appositive" if earlier.contains(later) else "acronym", evidence)


def _may_abbreviate(acronym: Phrase, full: Phrase) -> bool:
    if acronym.name in full.name.split():
        return False
    if len(acronym.name) > 2:
        return True
    # Two letters fit too much by chance: "BC" is seldom British Columbia.
    is_near = abs(acronym.sentence - full.sentence) <= _NEAR
    return not is_person(full) and (is_near or acronym.definiteness == full.definiteness == DEFINITE)


def _demonyms(context: Context) -> Iterator[Match]:
    """An adjective with its place, wherever the text names that place."""
    places = {mention.name.lower(): mention for mention in reversed(context.mentions) if mention.kind == NAME}
    for phrase in context.phrases:
        if phrase.excluded == "nationality":
            for name in context.knowledge.demonym_places(phrase.name):
                if place := places.get(name.lower()):
                    fact = f"{phrase.name} means of {place.name}"
                    yield Match(phrase, place, "demonym", (Evidence("demonyms", fact),))
                    break
