"""What a document says of each of its names, for entity linking."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import NamedTuple

from kbcoref.english import entity_types as types
from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.catalogue import Catalogue
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.places import Places
from kbcoref.linking.firms import STAKES, does_business
from kbcoref.linking.introductions import Introduction, introduction_of
from kbcoref.linking.name_groups import stated_gender
from kbcoref.linking.surroundings import Surroundings
from kbcoref.mentions.candidate import DEFINITE, NOUN, CandidateMention, NameGroup
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

_MENTIONS_AFTER = 12
_MOST_USES = 20
_WORDS_AROUND = 40
_KNOWN_ON_SIGHT = 20
_LONGEST_NAME = 10
# After a place's name, these make the name of another thing.
_ENDS_OF_NAMES = frozenset("national plateau valley basin peninsula delta desert plain coast strait".split())
_PARTS_OF_FIRMS = frozenset(
    """share stock shareholder stockholder ceo cfo executive earning earnings revenue subsidiary ipo
    dealership""".split()
)
_OF_TRADE = frozenset(
    "profit sale forecast outlook guidance dividend price factory plant store workforce".split()
)
_FIRMS_PLANS = frozenset(
    "cut close buy sell acquire invest build launch recall hire lay raise spend expect plan earn ship".split()
)
_OF_TRUST = frozenset("faith trust confidence belief believe confide pride".split())
_QUOTES = frozenset("\"'")
_GENDERS = {"he": MALE, "she": FEMALE}


class Clues(NamedTuple):
    """None is unknown."""

    surroundings: Surroundings
    introduction: Introduction
    # The parser's usual label for it, which is often wrong.
    label: str | None = None
    kind: str | None = None
    gender: str | None = None
    nouns: tuple[str, ...] = ()
    has_article: bool = False
    # It only ever modifies a noun, so it may be a scrap of a longer name.
    is_modifier: bool = False
    # The nouns of the definite noun phrases that follow it closely: "the singer".
    nouns_after: frozenset[str] = frozenset()
    # It behaves as a firm, though a town, a product or a person may share its name.
    is_firm: bool = False
    # It follows "in" or the like.
    is_where: bool = False
    is_only_where: bool = False
    is_bare_subject: bool = False
    # That of the first "he" or "she" soon after it.
    gender_after: str | None = None
    # That of the "she" in "Hill said that she would".
    reported_gender: str | None = None
    # In "Redmond, Washington", the second is the first one's address, and follows a place.
    address: Places = frozenset()
    follows_place: bool = False
    words_around: frozenset[str] = frozenset()
    # The name after its "of", where the parser has left that out: "Henry II of Castile".
    byname: str = ""
    # Every use is a piece of a longer name: the "Leeds" of "Leeds Castle".
    is_scrap: bool = False
    # It is counted or owned, as a common noun is: "an MOT", "our GP".
    is_counted: bool = False
    is_quoted: bool = False
    # The text has it in quotation marks inside a name: Ann "Red" Hill.
    is_nickname: bool = False
    # It has a capital where no sentence begins, and no article.
    is_marked_as_name: bool = False
    # Inside a sentence, "The" begins the name of an inn, a band or a book.
    has_capital_article: bool = False


class Company:
    """The things and places that a document's names plainly stand for, before any is linked."""

    def __init__(self, name_groups: list[NameGroup], catalogue: Catalogue) -> None:
        self._ids: Counter[str] = Counter()
        self._places: Counter[str] = Counter()
        self._own: dict[str, tuple[frozenset[str], frozenset[str]]] = {}
        self._longer: defaultdict[str, list[NameGroup]] = defaultdict(list)
        for name_group in name_groups:
            words = name_group.name.lower().split()[:_LONGEST_NAME]
            cuts = range(1, 0 if "and" in words else len(words))
            for part in {" ".join(p) for cut in cuts for p in (words[:cut], words[cut:], [words[cut]])}:
                self._longer[part.strip('"')].append(name_group)
        for name in dict.fromkeys(name_group.name for name_group in name_groups):
            is_distinct = " " in name or name.isupper()
            plain = [c for c in catalogue.named(name) if is_distinct or c.how == facts.LABEL]
            best = max(plain, key=lambda candidate: candidate.popularity, default=None)
            if best is not None and (best.popularity >= _KNOWN_ON_SIGHT or best.how == facts.LABEL):
                linked = catalogue.entity(best)
                places = (
                    linked.ids | {p.key for p in linked.places} if linked.kind == types.PLACE else frozenset()
                )
                self._own[name] = linked.ids, places
                self._ids.update(linked.ids)
                self._places.update(places)

    def has_thing(self, ids: frozenset[str], besides: str) -> bool:
        """`besides` is the name that is being linked, which is no evidence for itself."""
        own = self._own.get(besides, ((), ()))[0]
        return any(self._ids[id_] > (id_ in own) for id_ in ids)

    def longer_names(self, name: str) -> list[NameGroup]:
        """Those that it is a part of."""
        return self._longer.get(name.lower(), [])[:_MOST_USES]

    def has_any_place(self, besides: str) -> bool:
        return self._places.total() > len(self._own.get(besides, ((), ()))[1])

    def has_place(self, key: str, besides: str) -> bool:
        return self._places[key] > (key in self._own.get(besides, ((), ()))[1])


def clues_of(
    name_group: NameGroup, parse: Parse, mentions: list[CandidateMention], knowledge: Knowledge
) -> Clues:
    first, uses = name_group.mentions[0], name_group.mentions[:_MOST_USES]
    after = mentions[first.index + 1 : first.index + _MENTIONS_AFTER]
    nouns_after = frozenset([p.head.lower for p in after if p.kind == NOUN and p.definiteness == DEFINITE])
    around = parse.tokens[max(0, first.first - _WORDS_AROUND) : first.last + _WORDS_AROUND]
    is_place = name_group.label == types.PLACE
    wheres = [is_where(use) and not (_is_a_stake(use.head) or _is_trusted(parse, use)) for use in uses]
    where = any(wheres)
    return Clues(
        Surroundings.around(parse, uses, name_group.name),
        introduction_of(parse, uses, name_group.name, knowledge),
        name_group.label,
        name_group.kind,
        stated_gender(first),
        tuple(claim.noun for claim in name_group.claims),
        has_article=first.text.lower().startswith("the ") and not first.title and not name_group.claims,
        is_modifier=all(mention.head.dep in deps.PREMODIFIERS for mention in uses),
        nouns_after=nouns_after,
        is_firm=not where and _is_firm(name_group, nouns_after),
        is_where=where,
        is_only_where=all(wheres),
        is_bare_subject=any(use.head.dep in deps.SUBJECTS and use.first == use.last for use in uses),
        gender_after=next(
            (_GENDERS[p.pronoun.base] for p in after if p.pronoun and p.pronoun.base in _GENDERS), None
        ),
        reported_gender=_reported_gender(first.head),
        address=_address(parse, first.head, knowledge) if is_place or where else frozenset(),
        follows_place=_follows_place(parse, first),
        words_around=frozenset([token.lower for token in around if token.text.islower()]),
        byname=_byname(parse, first.head, name_group.name),
        is_scrap=all(is_scrap(parse, use, knowledge) for use in uses),
        has_capital_article=all(
            use.text.startswith("The ") and parse.tokens[use.first - 1].text.islower() for use in uses
        ),
        is_nickname=_is_nickname(parse, first, name_group.name),
        is_marked_as_name=any(
            use.first == use.head.index > parse.sentences[use.sentence].first + 1 for use in uses
        ),
        is_counted=any(map(_is_counted, uses)),
        is_quoted=any(_is_quoted(parse, use) for use in uses),
    )


def _reported_gender(name: Token) -> str | None:
    said = name.head.child(deps.COMPLEMENT_CLAUSE) if name.head and name.dep == deps.SUBJECT else None
    subject = said.child(*deps.SUBJECTS) if said else None
    return _GENDERS.get(subject.lower) if subject else None


def _extent(parse: Parse, mention: CandidateMention) -> tuple[int, int]:
    """The first and the last token of the name itself."""
    head = mention.head
    inside = [t.index for t in parse.tokens[mention.first : mention.core_last + 1] if t.text in mention.name]
    first = last = head.index
    while first - 1 in inside:
        first -= 1
    while last + 1 in inside:
        last += 1
    return first, last


def is_scrap(parse: Parse, mention: CandidateMention, knowledge: Knowledge) -> bool:
    last = _extent(parse, mention)[1]
    tokens, head = parse.tokens, mention.head
    after = tokens[last + 1 : last + 2]
    if not after or after[0].sentence != head.sentence or head.dep not in deps.PREMODIFIERS:
        return False
    if after[0].text.istitle():
        # In "Acme Chairman Ann Hill", a title follows a whole name.
        is_person = after[0].entity is not None and after[0].entity.type == types.PERSON
        return not is_person and knowledge.nouns.share(after[0].lower, types.PERSON) < 0.5
    return after[0].lower in _ENDS_OF_NAMES


def _is_nickname(parse: Parse, first: CandidateMention, name: str) -> bool:
    words = [token.text for token in parse.tokens[max(0, first.first - 2 * _WORDS_AROUND) : first.last + 3]]
    places = (at for at in range(2, len(words) - 2) if words[at] == name)
    return any(
        {words[at - 1], words[at + 1]} <= _QUOTES and words[at - 2].istitle() and words[at + 2].istitle()
        for at in places
    )


def _is_counted(mention: CandidateMention) -> bool:
    is_head = mention.head.dep not in deps.PREMODIFIERS
    marks = (word for word in mention.head.children if word.index < mention.head.index)
    return is_head and any(w.lower in ("a", "an", "any", "every") or w.tag == "PRP$" for w in marks)


def _is_quoted(parse: Parse, mention: CandidateMention) -> bool:
    first, last = _extent(parse, mention)
    marks = parse.tokens[max(0, first - 1) : first] + parse.tokens[last + 1 : last + 2]
    return len(marks) == 2 and all(mark.text in _QUOTES for mark in marks)


def is_where(mention: CandidateMention) -> bool:
    above = mention.head.head
    return above is not None and above.lower in ("in", "near", "across", "throughout")


def _is_a_stake(name: Token) -> bool:
    """As in "shares in Orrin", where "in" hangs from a noun."""
    governor = name.head and name.head.head
    return governor is not None and governor.lemma in STAKES


def _is_trusted(parse: Parse, mention: CandidateMention) -> bool:
    """The "in" of "confidence in Orrin" says nothing of a place."""
    return parse.tokens[max(0, mention.first - 2)].lemma in _OF_TRUST


def _is_firm(name_group: NameGroup, nouns_after: frozenset[str]) -> bool:
    if name_group.kind or not nouns_after.isdisjoint(("city", "town")):
        return False
    if any(map(_has_a_firms_parts, name_group.mentions[:_MOST_USES])):
        return True
    if not nouns_after.isdisjoint(("company", "firm")) and name_group.label != types.PLACE:
        return name_group.label == types.ORGANIZATION or " " not in name_group.name
    is_labelled_so = name_group.label == types.ORGANIZATION
    return any(does_business(mention, is_labelled_so) for mention in name_group.mentions[:_MOST_USES])


def _has_a_firms_parts(mention: CandidateMention) -> bool:
    """As in "Orrin's shareholders", "the chief executive of Orrin" and "Orrin said it would close"."""
    word, above = mention.head, mention.head.head
    if above is None:
        return False
    if word.dep == deps.POSSESSOR or word.dep in deps.PREMODIFIERS:
        return above.lemma.lower() in _PARTS_OF_FIRMS
    if word.dep == deps.SUBJECT:
        said = above.child(deps.COMPLEMENT_CLAUSE) if above.lemma in ("say", "announce", "warn") else None
        if said and said.lemma in _FIRMS_PLANS and (who := said.child(deps.SUBJECT)) and who.lower == "it":
            return True
        # A person owns no "its", and a town does no business.
        owned = [
            one for child in above.children for one in (child, *child.children) if one.index > word.index
        ]
        return any(
            one.lower == "its" and one.head and one.head.lemma in _PARTS_OF_FIRMS | _OF_TRADE for one in owned
        )
    if (
        above.lower in ("at", "for")
        and above.head is not None
        and above.head.lemma in ("work", "job", "analyst")
    ):
        return True
    return (
        above.lower in ("of", "at") and above.head is not None and above.head.lemma.lower() in _PARTS_OF_FIRMS
    )


def _address(parse: Parse, head: Token, knowledge: Knowledge) -> Places:
    following = parse.tokens[head.index + 1 : head.index + 3]
    if len(following) < 2 or following[0].text != "," or _is_listed(head, following[1]):
        return frozenset()
    entity = following[1].entity
    places = knowledge.gazetteer.named(parse.words(entity.first, entity.last)) if entity else frozenset()
    return frozenset(place for place in places if place.is_country or place.is_region)


def _byname(parse: Parse, head: Token, name: str) -> str:
    following = [token.text for token in parse.tokens[head.index + 1 : head.index + 3]]
    has_one = len(following) == 2 and following[0] == "of" and following[1].istitle() and " of " not in name
    return following[1] if has_one else ""


def _follows_place(parse: Parse, mention: CandidateMention) -> bool:
    if mention.first < 2 or parse.tokens[mention.first - 1].text != ",":
        return False
    before = parse.tokens[mention.first - 2]
    return bool(before.entity and before.entity.type == types.PLACE) and not _is_listed(before, mention.head)


def _is_listed(one: Token, other: Token) -> bool:
    """As in "France, Spain and Italy"."""
    return any(word.dep == deps.CONJUNCT or word.child(deps.CONJUNCT) for word in (other, other.head or one))
