"""Choose the mention that names a chain: its fullest proper name, or else its most informative noun."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from kbcoref.clusters.context import Context
from kbcoref.english import entity_types
from kbcoref.english.attributes import FEMALE, LEXICON, MALE, NONBINARY, PARSER_LABEL
from kbcoref.english.names import bare
from kbcoref.english.people import TERMS_OF_ADDRESS
from kbcoref.english.titles import COURTESY_TITLES
from kbcoref.mentions.candidate import NAME, NOUN, CandidateMention
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token
from kbcoref.rewriting.wording import Extent, name_extent, noun_extent, spelling

_PREDICATES = (deps.PREDICATE_NOUN, deps.OBJECT_PREDICATE)
# A name this much rarer than the usual one is more likely a wrong link: if it extends that one, and if not.
_RARE, _STRAY = 25, 5
# Later nouns are rarely more informative, and a chain may have thousands.
_MOST_NOUNS = 8
# A noun this much rarer than the usual one does not name the chain.
_STRAY_NOUN = 4
_GENDERS = (FEMALE, MALE, NONBINARY)
_ENOUGH_PRONOUNS = 4


@dataclass(slots=True)
class ProperName:
    """One spelling of a name, and the mentions that use it."""

    text: str
    extent: Extent
    mentions: list[CandidateMention]
    # False for the user's name for it, where `mentions` use another.
    is_written: bool = True


@dataclass(slots=True)
class Naming:
    """`mention` is None for a chain of pronouns. `names` come fullest first."""

    mention: CandidateMention | None
    names: list[ProperName]


class Namer:
    def __init__(
        self, context: Context, given: Mapping[CandidateMention, str] = MappingProxyType({})
    ) -> None:
        """`given` has the names that corrections have settled."""
        self._parse = context.parse
        self._vocatives = {mention.head for mention in context.dialogue.vocatives}
        self._given = given
        # "My friend, Ann Hill" is one mention, but holds a name.
        self._appositives: dict[Token, CandidateMention] = {}
        for mention in context.candidates:
            if mention.kind == NAME and mention.head.dep == deps.APPOSITIVE and mention.head.head:
                self._appositives.setdefault(mention.head.head, mention)

    def choose(self, mentions: list[CandidateMention]) -> Naming:
        names = self._with_listed_name(mentions, self._proper_names(mentions))
        if names:
            return Naming(names[0].mentions[0], names)
        nouns = [mention for mention in mentions if mention.kind == NOUN][:_MOST_NOUNS]
        uses = Counter(noun.head.lower for noun in nouns)
        usual = [noun for noun in nouns if uses[noun.head.lower] * _STRAY_NOUN > max(uses.values())]
        return Naming(max(usual, key=self._information, default=None), [])

    def is_referring(self, mention: CandidateMention) -> bool:
        """False for what only describes or calls: "a doctor" in "She is a doctor", "my dear"."""
        verb = mention.head.head
        predicate = mention.head.dep in _PREDICATES and not (verb and verb.child(deps.EXPLETIVE))
        return not predicate and mention.head not in self._vocatives

    def appositive(self, mention: CandidateMention) -> CandidateMention | None:
        name = self._appositives.get(mention.head)
        usable = name and mention.kind == NOUN and not mention.members and mention.contains(name)
        return name if usable and name and not name.head.child(deps.CONJUNCT) else None

    def _with_listed_name(
        self, mentions: list[CandidateMention], names: list[ProperName]
    ) -> list[ProperName]:
        """The user has said what to call it, even if the text never does."""
        for mention, label in self._labels(mentions):
            extent = Extent(mention.first, mention.first - 1)
            unused = ProperName(label, extent, [mention], is_written=False)
            listed = next((name for name in names if name.text == label), unused)
            return [listed, *(name for name in names if name is not listed)]
        return names

    def _labels(self, mentions: list[CandidateMention]) -> Iterator[tuple[CandidateMention, str]]:
        """A correction's name comes before the lexicon's."""
        for mention in mentions if self._given else ():
            if mention in self._given:
                yield mention, self._given[mention]
        for mention in mentions:
            group = mention.name_group and (mention.name_group.fuller or mention.name_group)
            if group and group.linked and group.is_from_lexicon:
                yield mention, group.linked.entity.label

    def _proper_names(self, mentions: list[CandidateMention]) -> list[ProperName]:
        forms: dict[tuple[str, str], list[CandidateMention]] = {}
        for mention in mentions:
            named = mention if mention.kind == NAME else self.appositive(mention)
            # The "Mrs." of "Mrs. and Miss Hill" has a name that it does not spell.
            if named and named.name and not _is_adjective(named) and bare(named.head.lower) != named.title:
                forms.setdefault((named.title, named.name), []).append(named)
        # "Sir", "Papa" and "the Admiral" name nobody who has a better name.
        forms = {form: users for form, users in forms.items() if not _is_mere_title(users[0])} or forms
        titles = {title for title, _ in forms}
        forms = {form: users for form, users in forms.items() if form[1].lower() not in titles} or forms
        names: dict[str, ProperName] = {}
        for users in forms.values():
            extent = name_extent(self._parse, users[0])
            text = spelling(self._parse, *extent)
            names.setdefault(text, ProperName(text, extent, [])).mentions.extend(users)
        for text in [text for text in names if text.isupper() and text.title() in names]:
            if text != text.title() and names[text].mentions[0].is_person:
                names[text.title()].mentions += names.pop(text).mentions
        if len(names) < 2:
            return list(names.values())
        usual = max(names.values(), key=lambda name: len(name.mentions))
        first = next(iter(names.values()))
        return sorted(names.values(), key=lambda name: self._fullness(name, usual, first), reverse=True)

    def _fullness(self, name: ProperName, usual: ProperName, first: ProperName) -> tuple[bool | int, ...]:
        mention = name.mentions[0]
        words, usual_words = mention.name.lower().split(), usual.mentions[0].name.lower().split()
        related = usual.text.isupper() or not set(words).isdisjoint(usual_words)
        # A product's longer names are mostly those of its versions and its parts.
        is_product = mention.entity_type is not None and mention.entity_type.value == entity_types.PRODUCT
        extends = (usual.text.isupper() or set(words).issuperset(usual_words)) and not is_product
        common = len(name.mentions) * (_RARE if extends else _STRAY) > len(usual.mentions)
        plausible = common or (related and (name is first or len(name.mentions) > 2))
        in_parentheses = mention.first > 0 and self._parse.tokens[mention.first - 1].text == "("
        length = len(name.text.split()) - (bool(mention.title) and name.text.count(" ") >= len(words))
        return plausible, not in_parentheses, length, not name.text.isupper(), len(name.mentions)

    def _information(self, mention: CandidateMention) -> tuple[bool, bool, int]:
        first, last = noun_extent(self._parse, mention)
        words = self._parse.tokens[first : (mention.last if mention.members else last) + 1]
        content = sum(word.tag[0] in "NJVC" or word.tag == "PRP$" for word in words)
        return self.is_referring(mention), mention.head.tag in deps.NOUN_TAGS, content


def chain_type(mentions: list[CandidateMention]) -> str | None:
    """The best-founded type. One "she" outweighs the parser's label, and several outweigh knowledge."""
    typed = [(mention.entity_type, mention.kind) for mention in mentions if mention.entity_type]
    if any(kind == NAME for _, kind in typed):
        # Firms and programs are called by nouns for people: the lender, the logger.
        typed = [(one, kind) for one, kind in typed if kind == NAME or one.value != entity_types.PERSON]
    votes = Counter((one.rank, one.value) for one, _ in typed)
    best = max(
        (one for one, _ in typed), key=lambda one: (one.rank, votes[one.rank, one.value]), default=None
    )
    bases = [mention.pronoun.base for mention in mentions if mention.pronoun]
    human = sum(base in ("he", "she", "i") for base in bases)
    needed = _ENOUGH_PRONOUNS if best and best.rank > PARSER_LABEL else 1
    if human >= needed and human > bases.count("it") and not (best and best.rank == LEXICON):
        return entity_types.PERSON
    return best.value if best else None


def chain_gender(mentions: list[CandidateMention]) -> str | None:
    """By a majority of its mentions."""
    votes = Counter(m.gender.value for m in mentions if m.gender and m.gender.value in _GENDERS)
    leading = votes.most_common(2)
    return leading[0][0] if leading and (len(leading) == 1 or leading[0][1] > leading[1][1]) else None


def name_of_pronouns(context: Context, mentions: list[CandidateMention]) -> str:
    """The name that the input gives the speaker whom "I" or "you" means, or else the plainest pronoun."""
    plainest = next((p for p in mentions if p.pronoun and p.pronoun.base == p.head.lower), mentions[0])
    return _speaker_name(context, mentions) or spelling(context.parse, plainest.first, plainest.last)


def _speaker_name(context: Context, mentions: list[CandidateMention]) -> str | None:
    dialogue = context.dialogue
    for mention in mentions:
        if mention.pronoun and mention.pronoun.base == "i" and mention.voice in dialogue.names:
            return dialogue.names[mention.voice]
    if len(dialogue.names) == 2 and all(p.pronoun and p.pronoun.base == "you" for p in mentions):
        addressee = dialogue.addressee(mentions[0])
        return None if addressee is None else dialogue.names.get(addressee)
    return None


def _is_mere_title(mention: CandidateMention) -> bool:
    word = bare(mention.name)
    return not mention.title and (word in COURTESY_TITLES or word in TERMS_OF_ADDRESS)


def _is_adjective(mention: CandidateMention) -> bool:
    """A demonym is in its country's chain under the full scheme, but does not name it."""
    return mention.head.tag == "JJ" and mention.excluded is not None
