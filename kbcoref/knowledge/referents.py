"""Work out what each name in a document stands for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from kbcoref import entity_types as types
from kbcoref.document import Evidence
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.catalogue import Candidate, source_of
from kbcoref.knowledge.choice import Clues, choose
from kbcoref.knowledge.lexicon import Lexicon
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.nouns import ANIMAL, GROUP, THING
from kbcoref.knowledge.statements import stated_nouns
from kbcoref.knowledge.things import Claim, Thing
from kbcoref.mentions.phrase import NAME, STATED, Phrase
from kbcoref.mentions.titles import COURTESY_TITLES
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse

_NO_NAME_OF_A_THING = ("nationality", "inside-name", "stop-word", "quantity")
_LONGEST_NAME = 10
_MOST_STATEMENTS = 8
_LEADING_NOUNS = ("lake", "river", "mount", "fort", "cape", "hotel", "hurricane", "operation")
_LEGAL_FORMS = frozenset("inc corp corporation co company ltd limited plc llc ag gmbh sa".split())


@dataclass(eq=False, slots=True)
class Referent:
    """All that is known of the bearer of one name in one document."""

    name: str
    phrases: list[Phrase] = field(default_factory=list)
    # What the text says that it is, and the entity type that follows from that.
    claims: list[Claim] = field(default_factory=list)
    kind: str | None = None
    thing: Thing | None = None
    # Why the name is that thing's, where it is not its label.
    naming: Evidence | None = None
    # The longer name in the text that this one is short for.
    fuller: Referent | None = None

    @property
    def own_noun(self) -> str:
        """The noun in a name that says what its bearer is: the "Island" of "Jarvis Island"."""
        words = self.name.lower().partition(" of ")[0].split()
        if len(words) > 1 and words[0] in _LEADING_NOUNS:
            return words[0]
        if words[-1].rstrip(".") in _LEGAL_FORMS:
            return "company"
        return words[-1] if " " in self.name and words[-1].isalpha() else ""

    @property
    def is_from_lexicon(self) -> bool:
        return self.thing is not None and self.thing.source == "lexicon"


def find_referents(parse: Parse, phrases: list[Phrase], knowledge: Knowledge) -> list[Referent]:
    """One for each different name, in the order of the text."""
    referents = _grouped(parse, phrases, knowledge)
    _find_fuller_names(referents, knowledge)
    if knowledge.options.knowledge:
        _look_up([r for r in referents if r.thing is None], knowledge)
    return referents


def _grouped(parse: Parse, phrases: list[Phrase], knowledge: Knowledge) -> list[Referent]:
    referents: dict[tuple[str, str | None], Referent] = {}
    for phrase in phrases:
        if phrase.pronoun is not None or phrase.members:
            continue
        listed = _in_lexicon(parse, phrase, knowledge.lexicon) if knowledge.lexicon else None
        name = listed[0] if listed else _name(parse, phrase)
        if not name:
            continue
        # Mr. Hill and Mrs. Hill are two.
        key = name, _stated_gender(phrase)
        if key not in referents:
            referents[key] = Referent(name)
            if listed:
                referents[key].thing = listed[1]
                referents[key].naming = _naming("lexicon", name, listed[1])
        referents[key].phrases.append(phrase)
        _note_statements(referents[key], phrase, knowledge)
    return list(referents.values())


def _name(parse: Parse, phrase: Phrase) -> str:
    if phrase.kind != NAME or phrase.excluded in _NO_NAME_OF_A_THING:
        return ""
    # "the University of Leeds" is more than "University", even where the parser saw no entity.
    after = phrase.head.index + 1
    if after < phrase.core_last and parse.tokens[after].lower == "of" and " of " not in phrase.name:
        rest = parse.tokens[after].child(deps.PREPOSITION_OBJECT)
        if rest is not None and rest.tag in deps.PROPER_TAGS and 0 < rest.index - after < _LONGEST_NAME:
            return f"{phrase.name} {parse.words(after, rest.index)}"
    return phrase.name


def _in_lexicon(parse: Parse, phrase: Phrase, lexicon: Lexicon) -> tuple[str, Thing] | None:
    """The longest listed name around the head. It may be in lower case, or have been parsed as a noun."""
    head = phrase.head.index
    if phrase.excluded == "inside-name":
        return None
    spans = [
        (first, last)
        for first in range(max(phrase.first, head - _LONGEST_NAME), head + 1)
        for last in range(head, min(phrase.core_last, head + _LONGEST_NAME) + 1)
    ]
    for first, last in sorted(spans, key=lambda span: span[0] - span[1]):
        words = parse.words(first, last)
        # The "Hill" of "Eve Hill" is not the lexicon's Hill.
        if _covers(words, phrase.name) and (thing := lexicon.find(words)):
            return words, thing
    return None


def _covers(words: str, name: str) -> bool:
    return name in words or (
        name.startswith(words) and name[len(words) :].lower().strip(" ,.") in _LEGAL_FORMS
    )


def _stated_gender(phrase: Phrase) -> str | None:
    return phrase.gender.value if phrase.gender and phrase.gender.rank >= STATED else None


def _note_statements(referent: Referent, phrase: Phrase, knowledge: Knowledge) -> None:
    nouns = [token.lower for token in stated_nouns(phrase)]
    if phrase.title:
        referent.kind = types.PERSON
        nouns += [] if phrase.title in COURTESY_TITLES else [phrase.title]
    for noun in nouns:
        claim = Claim(noun, "text")
        if len(referent.claims) < _MOST_STATEMENTS and claim not in referent.claims:
            referent.claims.append(claim)
            kind = knowledge.nouns.kind(noun)
            # An abstract noun may be a figure of speech: "Ann is a disaster".
            if referent.kind is None and kind not in (THING, GROUP, types.TIME, types.QUANTITY, types.EVENT):
                referent.kind = kind


def _label(referent: Referent) -> str | None:
    labels = Counter(phrase.head.entity.type for phrase in referent.phrases if phrase.head.entity)
    return labels.most_common(1)[0][0] if labels else None


def _find_fuller_names(referents: list[Referent], knowledge: Knowledge) -> None:
    """After "Anatole France", "France" is he; after "Jarvis Island", "Jarvis" may be that."""
    by_short_form: dict[str, Referent] = {}
    for referent in referents:
        if not referent.is_from_lexicon:
            referent.fuller = by_short_form.get(referent.name)
        words = referent.name.split()
        if len(words) < 2:
            continue
        if is_person(referent):
            by_short_form[words[0]] = by_short_form[words[-1]] = referent
        elif words[-1].lower().rstrip(".") in _LEGAL_FORMS or knowledge.nouns.senses(words[-1].lower()):
            by_short_form.setdefault(" ".join(words[:-1]).rstrip(","), referent)


def is_person(referent: Referent) -> bool:
    kind = referent.thing.kind if referent.thing else None
    return (kind or referent.kind or _label(referent)) == types.PERSON


def _look_up(referents: list[Referent], knowledge: Knowledge) -> None:
    clues = {referent: _clues(referent) for referent in referents}
    for referent in referents:
        if not _is_short_for_a_person(referent):
            _identify(referent, _choose(referent, clues[referent], knowledge, ()), knowledge)
    # Names that are doubtful alone are clear beside another name of the same thing: "Big Blue" and "IBM".
    present = Counter(i for referent in referents if referent.thing for i in referent.thing.ids)
    for referent in referents:
        if _is_short_for_a_person(referent) or not present:
            continue
        own = referent.thing.ids if referent.thing else frozenset()
        others = {c.record.id for c in knowledge.catalogue.named(referent.name) if c.record.id in present}
        if others - own and not _is_famous_as(referent, knowledge):
            _identify(referent, _choose(referent, clues[referent], knowledge, others - own), knowledge)


def _is_famous_as(referent: Referent, knowledge: Knowledge) -> bool:
    """Whether the name is the chosen thing's own label: "England" stays itself beside "Britain"."""
    return (
        referent.thing is not None
        and referent.naming is None
        and any(
            c.record.id in referent.thing.ids and c.popularity >= 50
            for c in knowledge.catalogue.named(referent.name)
        )
    )


def _is_short_for_a_person(referent: Referent) -> bool:
    if referent.fuller is None or not is_person(referent.fuller):
        return False
    # "George Washington never lived in Washington."
    return not all(_is_where(phrase) for phrase in referent.phrases)


def _is_where(phrase: Phrase) -> bool:
    return phrase.head.head is not None and phrase.head.head.lower in ("in", "near", "across", "throughout")


def _clues(referent: Referent) -> Clues:
    nouns = tuple(claim.noun for claim in referent.claims)
    first = referent.phrases[0]
    has_article = first.text.lower().startswith(f"the {referent.name.lower()}")
    return Clues(_label(referent), referent.kind, _stated_gender(first), nouns, has_article)


def _choose(
    referent: Referent, clues: Clues, knowledge: Knowledge, present: Iterable[str]
) -> Candidate | None:
    if clues.kind == ANIMAL or clues.label == types.NATIONALITY and knowledge.demonym_places(referent.name):
        return None
    name = referent.name
    shorter, _, last = name.rpartition(" ")
    if last.lower().rstrip(".") in _LEGAL_FORMS and shorter and not knowledge.catalogue.named(name):
        name, clues = shorter.rstrip(","), clues._replace(kind=types.ORGANIZATION)
    return choose(name, clues, knowledge, frozenset(present))


def _identify(referent: Referent, candidate: Candidate | None, knowledge: Knowledge) -> None:
    if candidate is not None:
        referent.thing = knowledge.catalogue.thing(candidate)
        is_label = candidate.how == facts.LABEL and candidate.record.label == referent.thing.entity.label
        referent.naming = (
            None if is_label else _naming(source_of(candidate.record), referent.name, referent.thing)
        )


def _naming(source: str, name: str, thing: Thing) -> Evidence | None:
    label = thing.entity.label
    return None if name == label else Evidence(source, f"{name} is a name of {label}")
