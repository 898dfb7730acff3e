"""Choose the phrase that names a chain: its fullest proper name, or else its most informative noun."""

from __future__ import annotations

from dataclasses import dataclass

from kbcoref import entity_types
from kbcoref.mentions.phrase import LEXICON, NAME, NOUN, PARSER_LABEL, Phrase
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token
from kbcoref.rendering.wording import Extent, name_extent, noun_extent, spelling
from kbcoref.sieves.context import Context

_PREDICATES = (deps.PREDICATE_NOUN, deps.OBJECT_PREDICATE)
# A name this much rarer than the usual one is more likely a wrong link: with a word in common, and without.
_RARE, _STRAY = 25, 5
# Later nouns are rarely more informative, and a chain may have thousands.
_MOST_NOUNS = 8
_ENOUGH_PRONOUNS = 4


@dataclass(slots=True)
class ProperName:
    """One spelling of a name, and the phrases that use it."""

    text: str
    extent: Extent
    phrases: list[Phrase]


@dataclass(slots=True)
class Naming:
    """`phrase` is None for a chain of pronouns. `names` come fullest first."""

    phrase: Phrase | None
    names: list[ProperName]


class Namer:
    def __init__(self, context: Context) -> None:
        self._parse = context.parse
        self._vocatives = {phrase.head for phrase in context.dialogue.vocatives}
        # "My friend, Ann Hill" is one mention, but holds a name.
        self._appositives: dict[Token, Phrase] = {}
        for phrase in context.phrases:
            if phrase.kind == NAME and phrase.head.dep == deps.APPOSITIVE and phrase.head.head:
                self._appositives.setdefault(phrase.head.head, phrase)

    def choose(self, phrases: list[Phrase]) -> Naming:
        names = self._proper_names(phrases)
        if names:
            return Naming(names[0].phrases[0], names)
        nouns = [phrase for phrase in phrases if phrase.kind == NOUN][:_MOST_NOUNS]
        return Naming(max(nouns, key=self._information, default=None), [])

    def is_referring(self, phrase: Phrase) -> bool:
        """False for what only describes or calls: "a doctor" in "She is a doctor", "my dear"."""
        verb = phrase.head.head
        predicate = phrase.head.dep in _PREDICATES and not (verb and verb.child(deps.EXPLETIVE))
        return not predicate and phrase.head not in self._vocatives

    def appositive(self, phrase: Phrase) -> Phrase | None:
        name = self._appositives.get(phrase.head)
        usable = name and phrase.kind == NOUN and not phrase.members and phrase.contains(name)
        return name if usable and name and not name.head.child(deps.CONJUNCT) else None

    def _proper_names(self, phrases: list[Phrase]) -> list[ProperName]:
        forms: dict[tuple[str, str], list[Phrase]] = {}
        for phrase in phrases:
            named = phrase if phrase.kind == NAME else self.appositive(phrase)
            if named and named.name and not _is_adjective(named):
                forms.setdefault((named.title, named.name), []).append(named)
        names: dict[str, ProperName] = {}
        for users in forms.values():
            extent = name_extent(self._parse, users[0])
            text = spelling(self._parse, *extent)
            names.setdefault(text, ProperName(text, extent, [])).phrases.extend(users)
        if len(names) < 2:
            return list(names.values())
        usual = max(names.values(), key=lambda name: len(name.phrases))
        first = next(iter(names.values()))
        return sorted(names.values(), key=lambda name: self._fullness(name, usual, first), reverse=True)

    def _fullness(self, name: ProperName, usual: ProperName, first: ProperName) -> tuple[bool | int, ...]:
        phrase = name.phrases[0]
        words = phrase.name.lower().split()
        related = usual.text.isupper() or not set(words).isdisjoint(usual.phrases[0].name.lower().split())
        common = len(name.phrases) * (_RARE if related else _STRAY) > len(usual.phrases)
        plausible = common or (related and (name is first or len(name.phrases) > 2))
        in_parentheses = phrase.first > 0 and self._parse.tokens[phrase.first - 1].text == "("
        length = len(name.text.split()) - (bool(phrase.title) and name.text.count(" ") >= len(words))
        # The user has said what to call it.
        is_listed = bool(phrase.referent and phrase.referent.is_from_lexicon and not phrase.referent.naming)
        return is_listed, plausible, not in_parentheses, length, not name.text.isupper(), len(name.phrases)

    def _information(self, phrase: Phrase) -> tuple[bool, bool, int]:
        first, last = noun_extent(self._parse, phrase)
        words = self._parse.tokens[first : (phrase.last if phrase.members else last) + 1]
        content = sum(word.tag[0] in "NJVC" or word.tag == "PRP$" for word in words)
        return self.is_referring(phrase), phrase.head.tag in deps.NOUN_TAGS, content


def chain_type(phrases: list[Phrase]) -> str | None:
    """The best-founded type. One "she" outweighs the parser's label, and several outweigh knowledge."""
    best = None
    for phrase in phrases:
        if phrase.entity_type and (best is None or phrase.entity_type.rank > best.rank):
            best = phrase.entity_type
    bases = [phrase.pronoun.base for phrase in phrases if phrase.pronoun]
    human = sum(base in ("he", "she", "i") for base in bases)
    needed = _ENOUGH_PRONOUNS if best and best.rank > PARSER_LABEL else 1
    if human >= needed and human > bases.count("it") and not (best and best.rank == LEXICON):
        return entity_types.PERSON
    return best.value if best else None


def name_of_pronouns(context: Context, phrases: list[Phrase]) -> str:
    """The name that the input gives the speaker whom "I" or "you" means, or else the plainest pronoun."""
    plainest = next((p for p in phrases if p.pronoun and p.pronoun.base == p.head.lower), phrases[0])
    return _speaker_name(context, phrases) or spelling(context.parse, plainest.first, plainest.last)


def _speaker_name(context: Context, phrases: list[Phrase]) -> str | None:
    dialogue = context.dialogue
    for phrase in phrases:
        if phrase.pronoun and phrase.pronoun.base == "i" and phrase.voice in dialogue.names:
            return dialogue.names[phrase.voice]
    if len(dialogue.names) == 2 and all(p.pronoun and p.pronoun.base == "you" for p in phrases):
        addressee = dialogue.addressee(phrases[0])
        return None if addressee is None else dialogue.names.get(addressee)
    return None


def _is_adjective(phrase: Phrase) -> bool:
    """A demonym is in its country's chain under the full scheme, but does not name it."""
    return phrase.head.tag == "JJ" and phrase.excluded is not None
