"""Sort a book's names into characters, by title, given name, surname and nickname."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from kbcoref.clusters.cannot_link import are_two_people
from kbcoref.clusters.context import Context
from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.english.names import PersonName
from kbcoref.english.titles import COURTESY_TITLES, PLAIN_TITLES, TITLE_GENDERS
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.story.speeches import base, is_name

# So many uses make a name a character's, which no pronoun can join to another's.
_ESTABLISHED = 3
# The uses of one word are shared out among bearers who are named at least this often, beside the commonest.
_RIVAL = 0.1
_GENDER_OF = {"he": MALE, "she": FEMALE}


@dataclass(eq=False)
class Character:
    # The forms that say who it is. Its mentions may have shorter ones.
    forms: list[PersonName]
    mentions: list[CandidateMention] = field(default_factory=list)
    gender: str | None = None

    @property
    def is_established(self) -> bool:
        return len(self.mentions) >= _ESTABLISHED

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
        yield from combinations([member for member in mention.members[:6] if member.person_name], 2)


class _Sorter:
    """Full names first, then those with a title, then bare words."""

    def __init__(self, context: Context) -> None:
        self._knowledge = context.knowledge
        self._uses: defaultdict[PersonName, list[CandidateMention]] = defaultdict(list)
        for mention in context.candidates:
            if mention.person_name and self._is_personal(mention):
                self._uses[mention.person_name].append(mention)
        self._pronouns: defaultdict[PersonName | None, Counter[str]] = defaultdict(Counter)
        for match in context.clusters.matches:
            if gender := _GENDER_OF.get(base(match.mention)):
                self._pronouns[match.antecedent.person_name][gender] += 1
        self._apart = {frozenset((a.person_name, b.person_name)) for a, b in side_by_side(context)}
        self.characters: list[Character] = []
        self._by_word: defaultdict[str, list[Character]] = defaultdict(list)
        for form in sorted(self._uses, key=lambda one: (not one.given, not one.title, -len(self._uses[one]))):
            self._add(Character([form], self._uses[form], self._gender(form)))

    def _is_personal(self, mention: CandidateMention) -> bool:
        if mention.excluded not in (None, "appositive") or mention.members or not is_name(mention):
            return False
        if mention.name_group and (mention.name_group.fuller or mention.name_group).is_from_lexicon:
            return False
        name = mention.name
        is_word = not (mention.is_person or mention.title) and self._knowledge.is_ordinary(name)
        return name[0].isupper() and name.lower().rstrip(".") not in TITLE_GENDERS and not is_word

    def _gender(self, form: PersonName) -> str | None:
        if titled := TITLE_GENDERS.get(form.title):
            return titled
        votes = self._pronouns[form].copy()
        if guess := self._uses[form][0].gender:
            votes[guess.value] += 2
        lead = votes[MALE] - votes[FEMALE]
        return None if abs(lead) < max(1, votes.total() / 4) else MALE if lead > 0 else FEMALE

    def _add(self, new: Character) -> None:
        [form] = new.forms
        bearers = [one for one in self._by_word[form.last] if self._may_bear(one, new)]
        if not bearers and not form.given and form.title not in PLAIN_TITLES:
            bearers = [one for one in self.characters if self._is_nickname(one, new)]
        if not form.given and not form.title:
            bearers = [one for one in bearers if not _is_womans_surname(one, form.last)] or bearers[:1] * (len(self._by_word[form.last]) == 1)
        most = max((len(one.mentions) for one in bearers), default=0)
        rivals = [one for one in bearers if len(one.mentions) >= _RIVAL * most]
        if not rivals:
            self.characters.append(new)
            self._index(new, form)
        elif len(rivals) == 1 or form.given or form.title:
            bearer = max(rivals, key=lambda one: len(one.mentions))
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
        if not has_surname:
            return form.title not in PLAIN_TITLES and not any(self._is_wife(other) for other in bearer.forms)
        titles = {other.title for other in bearer.forms} - {""}
        if not form.title or form.title in titles:
            return True
        if form.title in ("mr", "miss"):
            return titles <= COURTESY_TITLES
        # "Mrs. Hill" and "Judge Hill" are as likely the parents of Ann and Tom Hill.
        return not titles and len(self._by_word[form.last]) == 1

    def _are_two(self, one: PersonName, other: PersonName) -> bool:
        return frozenset((one, other)) in self._apart or are_two_people(one, other, self._knowledge)

    def _is_nickname(self, bearer: Character, new: Character) -> bool:
        [form] = new.forms
        if len(form.last) < 3 or (bearer.gender and new.gender and bearer.gender != new.gender):
            return False
        return any(
            other.given
            and not self._is_wife(other)
            and not self._are_two(form, other)
            and (other.given[0].startswith(form.last) or self._knowledge.are_nicknames(form.last, other.given[0]))
            for other in bearer.forms
        )

    def _is_wife(self, form: PersonName) -> bool:
        """ "Mrs. John Hill"."""
        return form.title == "mrs" and bool(form.given) and self._knowledge.given_name_gender(form.given[0].title()) == MALE


def _is_womans_surname(bearer: Character, word: str) -> bool:
    """A story calls men by their surnames, and seldom women."""
    return bearer.gender == FEMALE and any(form.last == word and (form.given or form.title in COURTESY_TITLES) for form in bearer.forms)


def _share_out(mentions: list[CandidateMention], rivals: list[Character]) -> None:
    """Each goes to the bearer who is named nearest, for the size of their part."""
    places = {rival: sorted(mention.sentence for mention in rival.mentions) for rival in rivals}

    def distance(rival: Character, sentence: int) -> float:
        found = places[rival]
        at = bisect_left(found, sentence)
        return (1 + min(abs(sentence - near) for near in found[max(0, at - 1) : at + 1])) / len(found) ** 0.5

    for mention in mentions:
        min(rivals, key=lambda rival: distance(rival, mention.sentence)).mentions.append(mention)
