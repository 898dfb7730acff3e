"""Sort a book's names into characters, by title, given name, surname and nickname."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from kbcoref.clusters.context import Context
from kbcoref.clusters.people import are_two_people
from kbcoref.dialogue.speeches import is_name
from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.english.names import PersonName, split_name
from kbcoref.english.titles import COURTESY_TITLES, PLAIN_TITLES, TITLE_GENDERS
from kbcoref.mentions.candidate import BARE, NAME, CandidateMention

# So many uses make a name a character's, which no pronoun can join to another's.
_ESTABLISHED = 3
# The uses of one word are shared out among bearers who are named at least this often, beside the commonest.
_RIVAL = 0.2
# In sentences.
_SCENE = 20
_FAMILIAR = frozenset({"aunt", "uncle", "brother", "sister", "master"})


@dataclass(eq=False)
class Character:
    # The forms that say who it is. Its mentions may have shorter ones.
    forms: list[PersonName]
    mentions: list[CandidateMention] = field(default_factory=list)
    gender: str | None = None

    @property
    def is_established(self) -> bool:
        return len(self.mentions) >= _ESTABLISHED

    def is_about(self, mentions: list[CandidateMention]) -> bool:
        """Whether at least half of them are in scenes where the character is named."""
        scenes = {name.sentence // _SCENE + step for name in self.mentions for step in (-1, 0, 1)}
        return 2 * sum(mention.sentence // _SCENE in scenes for mention in mentions) >= len(mentions)

    def nearest_name(self, mention: CandidateMention) -> CandidateMention:
        return min(self.mentions, key=lambda one: abs(one.first - mention.first))

    def absorb(self, other: Character) -> None:
        self.forms += other.forms
        self.mentions += other.mentions
        self.gender = self.gender or other.gender


def find_characters(context: Context) -> list[Character]:
    """Each with its names in `index` order."""
    sorter = _Sorter(context)
    for character in sorter.characters:
        character.mentions.sort(key=lambda mention: mention.index)
    return sorter.characters


def side_by_side(context: Context) -> Iterator[tuple[CandidateMention, CandidateMention]]:
    """The pairs of names that are joined by "and" or "or"."""
    for mention in context.candidates:
        for one, other in combinations([member for member in mention.members[:6] if member.person_name], 2):
            # The parser makes a list of "Ann, Ann Hill".
            if one.title or other.title or not (one.name in other.name or other.name in one.name):
                yield one, other


class _Sorter:
    """Full names first, then those with a title, then bare words."""

    def __init__(self, context: Context) -> None:
        self._knowledge = context.knowledge
        self._uses: defaultdict[PersonName, list[CandidateMention]] = defaultdict(list)
        self._pronouns: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for match in context.clusters.matches:
            if match.antecedent.kind == NAME and (pronoun := match.mention.base):
                self._pronouns[_spelt(match.antecedent)][pronoun] += 1
        full = Counter(name.given[0] for m in context.mentions if (name := m.person_name) and name.given)
        self._given = {word for word, count in full.items() if count >= _ESTABLISHED}
        for mention in context.candidates:
            if form := self._form(mention):
                self._uses[form].append(mention)
        self._apart = {frozenset((a.person_name, b.person_name)) for a, b in side_by_side(context)}
        self.characters: list[Character] = []
        self._by_word: defaultdict[str, list[Character]] = defaultdict(list)
        for form in sorted(self._uses, key=lambda one: (not one.given, not one.title, -len(self._uses[one]))):
            self._add(Character([form], self._uses[form], self._gender(form)))

    def _form(self, mention: CandidateMention) -> PersonName | None:
        group, name = mention.name_group, mention.name
        if mention.excluded not in (None, "appositive") or mention.members or not (is_name(mention) and name):
            return None
        # The user's lexicon has already said who its names are.
        if not name[0].isupper() or (group and (group.fuller or group).is_from_lexicon):
            return None
        # The parser takes Charlotte for the city, and "Aye" for a person.
        pronouns = self._pronouns[_spelt(mention)]
        is_someone = pronouns["he"] + pronouns["she"] >= max(_ESTABLISHED, 2 * pronouns["it"])
        is_someone |= name.lower() in self._given and name.istitle() and mention.definiteness == BARE
        form = mention.person_name or (split_name(mention.title, name) if is_someone else None)
        is_word = not (mention.is_person or mention.title or is_someone) and self._knowledge.is_ordinary(name)
        return None if form is None or form.last in TITLE_GENDERS or is_word else form

    def _gender(self, form: PersonName) -> str | None:
        if titled := TITLE_GENDERS.get(form.title):
            return titled
        first = self._uses[form][0]
        pronouns = self._pronouns[_spelt(first)]
        votes = Counter({MALE: pronouns["he"], FEMALE: pronouns["she"]})
        if first.gender:
            votes[first.gender.value] += 2
        lead = votes[MALE] - votes[FEMALE]
        return None if abs(lead) < max(1, votes.total() / 4) else MALE if lead > 0 else FEMALE

    def _add(self, new: Character) -> None:
        [form] = new.forms
        bearers = [one for one in self._by_word[form.last] if self._may_bear(one, new)]
        if not bearers and not form.given and form.title not in PLAIN_TITLES:
            bearers = [one for one in self.characters if self._is_nickname(one, new)]
        if not form.given and not form.title:
            bearers = [one for one in bearers if not _is_womans_surname(one, form.last)] or bearers[:1] * (
                len(self._by_word[form.last]) == 1
            )
        claims = {one: sum(len(self._uses[f]) for f in one.forms if form.last in f.words) for one in bearers}
        rivals = [one for one in bearers if claims[one] >= _RIVAL * max(claims.values())]
        # Among several daughters, "Miss Hill" is a name of its own.
        is_unclear = (
            len(rivals) > 1 and not form.given and (form.title or max(claims.values()) < _ESTABLISHED)
        )
        if not rivals or is_unclear:
            self.characters.append(new)
            self._index(new, form)
        elif len(rivals) == 1 or form.given:
            bearer = max(rivals, key=claims.__getitem__)
            bearer.absorb(new)
            self._index(bearer, form)
        else:
            _share_out(new.mentions, rivals)

    def _index(self, character: Character, form: PersonName) -> None:
        for word in {*form.given[:1], form.last}:
            if character not in self._by_word[word]:
                self._by_word[word].append(character)

    def _may_bear(self, bearer: Character, new: Character) -> bool:
        [form] = new.forms
        if bearer.gender and new.gender and bearer.gender != new.gender:
            return False
        if any(self._are_two(form, other) for other in bearer.forms):
            return False
        has_surname = any(other.last == form.last for other in bearer.forms)
        if form.given:
            return has_surname and self._is_wife(form) == any(self._is_wife(other) for other in bearer.forms)
        if any(map(self._is_wife, bearer.forms)):
            return False
        titles = {other.title for other in bearer.forms} - {""}
        if not has_surname:
            return form.title not in PLAIN_TITLES and (
                not form.title or form.title in titles or not titles or form.title in _FAMILIAR
            )
        if not form.title or form.title in titles:
            return True
        if form.title in ("mr", "miss"):
            return titles <= COURTESY_TITLES - {"sir"}
        # "Mrs. Hill" and "Judge Hill" are as likely the parents of Ann and Tom Hill.
        return form.title != "mrs" and not titles and len(self._by_word[form.last]) == 1

    def _are_two(self, one: PersonName, other: PersonName) -> bool:
        if frozenset((one, other)) in self._apart:
            return True
        if one.given and other.given and _is_clipped(*sorted((one.given[0], other.given[0]), key=len)):
            one = one._replace(given=other.given)
        # A knight goes by his first name, so Sir John is not William John.
        if "sir" in (one.title, other.title) and one.given and other.given and one.given[0] != other.given[0]:
            return True
        return are_two_people(one, other, self._knowledge)

    def _is_nickname(self, bearer: Character, new: Character) -> bool:
        [form] = new.forms
        if bearer.gender and new.gender and bearer.gender != new.gender:
            return False
        # A narration that tells of both Polly and Mary means two people.
        is_spoken = sum(mention.utterance is not None for mention in new.mentions) > 0.7 * len(new.mentions)
        return any(
            other.given
            and not self._is_wife(other)
            and not self._are_two(form, other)
            and (
                _is_clipped(form.last, other.given[0])
                or (is_spoken and self._knowledge.are_nicknames(form.last, other.given[0]))
            )
            for other in bearer.forms
        )

    def _is_wife(self, form: PersonName) -> bool:
        """ "Mrs. John Hill"."""
        return (
            form.title == "mrs"
            and bool(form.given)
            and self._knowledge.given_name_gender(form.given[0].title()) == MALE
        )


def _spelt(mention: CandidateMention) -> str:
    return f"{mention.title} {mention.name}".lower()


def _is_womans_surname(bearer: Character, word: str) -> bool:
    """A story calls men by their surnames, and seldom women."""
    return bearer.gender == FEMALE and any(
        form.last == word and (form.given or form.title in COURTESY_TITLES) for form in bearer.forms
    )


def _is_clipped(short: str, name: str) -> bool:
    """Huck and Huckleberry, but not Joan and Joanna."""
    return len(short) > 2 and len(name) > len(short) + 2 and name.startswith(short)


def _share_out(mentions: list[CandidateMention], rivals: list[Character]) -> None:
    """Each goes to the bearer who is named nearest, for the size of their part."""
    places = {rival: sorted(mention.sentence for mention in rival.mentions) for rival in rivals}

    def distance(rival: Character, sentence: int) -> float:
        found = places[rival]
        at = bisect_left(found, sentence)
        return (1 + min(abs(sentence - near) for near in found[max(0, at - 1) : at + 1])) / len(found) ** 0.5

    for mention in mentions:
        min(rivals, key=lambda rival: distance(rival, mention.sentence)).mentions.append(mention)
