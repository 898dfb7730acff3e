"""What the text around a speech says for each person, and of how the turn may pass."""

from __future__ import annotations

import sys
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log1p

from kbcoref.clusters.context import Context
from kbcoref.dialogue.quotations import ending
from kbcoref.dialogue.speeches import Speech, is_name
from kbcoref.dialogue.utterances import CONTINUATION
from kbcoref.english.attributes import PLURAL
from kbcoref.english.people import GENDERS, RELATIONS
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing import deps
from kbcoref.speakers.people import People, Person

Signs = dict[str, float]
Sighting = tuple[Person | None, str, float]

# Mentions in the narration, before and after a speech; and speeches to either side.
_BEFORE, _AFTER, _AROUND = 14, 5, 8
MOST_PEOPLE = 9
# In tokens.
_FORGOTTEN, _OPENING = 3000, 10
_NAMING = (deps.PREDICATE_NOUN, deps.OBJECT_PREDICATE)
_ANSWERS = frozenset(
    "ah all no oh true very well what why yes certainly indeed thank thanks that good quite".split()
)
_GOING_ON = frozenset("add continue go pursue resume repeat proceed".split())
_REPLYING = frozenset("answer reply retort rejoin return respond interrupt".split())
FAR = "long after"
AT_ONCE = ("in the next paragraph", "at once", "after a tag")


def is_told(speech: Speech) -> bool:
    """Whether its tag leaves no doubt: "said Ann", "I said"."""
    return speech.tag is not None and (is_name(speech.tag) or speech.tag.base == "i")


class Scene:
    def __init__(self, context: Context, speeches: Sequence[Speech], people: People) -> None:
        self._parse, self._speeches, self._people = context.parse, speeches, people
        self._narrated = [
            m for m in context.mentions if m.utterance is None and people[m] and m not in people.tags
        ]
        self._starts = [mention.first for mention in self._narrated]
        self._tagged = [people[speech.tag] for speech in speeches]
        self._turns = Counter(self._tagged)
        # Where each is named by the narration, or called: then they are there, and not just spoken of.
        self._sightings: defaultdict[Person | None, list[int]] = defaultdict(list)
        for mention in filter(is_name, context.mentions):
            if mention.utterance is None or mention in context.dialogue.vocatives:
                self._sightings[people[mention]].append(mention.first)
        # Who is known to use each term of address, and each form of a name.
        self._users: defaultdict[str, Counter[Person | None]] = defaultdict(Counter)
        for speech, person in zip(speeches, self._tagged, strict=True):
            for term in _terms(speech) if person else ():
                self._users[term][person] += 1
        # Where the narration gives someone each kind of relative: "her father".
        self._relatives: defaultdict[tuple[Person | None, str], list[int]] = defaultdict(list)
        for mention in self._narrated:
            if (
                mention.head.dep == deps.POSSESSOR
                and (owned := mention.head.head)
                and owned.lower in RELATIONS
            ):
                self._relatives[people[mention], RELATIONS[owned.lower]].append(mention.first)
        self._openings = [number for number in range(1, len(speeches)) if self.gap(number) == FAR]

    def people(self, number: int) -> dict[Person, Signs]:
        """Those who are likeliest to take part."""
        found: dict[Person, Signs] = {}
        for person, sign, value in (
            *self._of_speech(number),
            *self._of_neighbours(number),
            *self._of_narration(number),
        ):
            if person is not None:
                signs = found.setdefault(person, {})
                signs[sign] = max(signs.get(sign, 0), value)
        tagged = self._tagged[number]
        kept = sorted(found, key=lambda one: (one is not tagged, -sum(found[one].values()) - bool(one.names)))
        return {one: found[one] | dict(self._traits(number, one)) for one in kept[:MOST_PEOPLE]}

    def _of_speech(self, number: int) -> Iterator[Sighting]:
        speech, people = self._speeches[number], self._people
        if speech.tag:
            kind = _kind(speech.tag)
            yield self._tagged[number], f"tagged by {kind}", 1
            yield from ((one, f"odds of the {kind}", p) for one, p in people.beliefs(speech.tag).items())
            yield people[speech.utterance.hearer], "told", 1
        for name, words in (("I", speech.selves), ("you", speech.hearers)):
            yield from (
                (one, f"odds of {name}", p) for word in words[:1] for one, p in people.beliefs(word).items()
            )
        yield from ((people[mention], "called", 1) for mention in speech.vocatives if is_name(mention))

    def _of_neighbours(self, number: int) -> Iterator[Sighting]:
        for side, step in (("before", -1), ("after", 1)):
            nearness = 1.0
            for place in range(number + step, number + step * (_AROUND + 1), step):
                if not 0 <= place < len(self._speeches):
                    break
                other = self._speeches[place]
                nearness *= 0.4 if self.gap(place + (step < 0)) == FAR else 0.85
                yield self._tagged[place], f"speaks {side}" + " by name" * is_told(other), nearness
                is_next = place == number + step and self.gap(place + (step < 0)) in AT_ONCE
                for called in filter(is_name, other.vocatives):
                    yield self._people[called], f"is called {side}", nearness
                    if is_next:
                        opens = called.first - other.first < _OPENING
                        yield self._people[called], f"is called {'at once' if opens else 'just'} {side}", 1
                        yield (
                            self._people[called],
                            f"is answered by name {side}",
                            opens and self._answers(other),
                        )

    def _of_narration(self, number: int) -> Iterator[Sighting]:
        speech, people = self._speeches[number], self._people
        floor = self._speeches[number - 1].last if number else -1
        ceiling = (
            self._speeches[number + 1].first if number + 1 < len(self._speeches) else len(self._parse.tokens)
        )
        place = bisect_left(self._starts, speech.first)
        is_latest = True
        for mention in reversed(self._narrated[max(0, place - _BEFORE) : place]):
            yield (
                people[mention],
                f"{_role(mention)} near before",
                1 / (1 + (speech.first - mention.last) / 40),
            )
            if mention.first > floor and (where := self._where(mention, speech.first)):
                yield people[mention], f"{_role(mention)} {where} before", 1
            if mention.first > floor and is_latest and _role(mention) == "main subject":
                is_latest = False
                yield people[mention], "latest subject", 1
        for mention in self._narrated[place : place + _AFTER]:
            yield (
                people[mention],
                f"{_role(mention)} near after",
                1 / (1 + max(0, mention.first - speech.last) / 40),
            )
            if mention.first < speech.last:
                yield people[mention], f"{_role(mention)} inside", 1
            elif mention.first < ceiling and (where := self._where(mention, speech.last)):
                yield people[mention], f"{_role(mention)} {where} after", 1

    def _where(self, mention: CandidateMention, token: int) -> str | None:
        sentences = abs(mention.sentence - self._parse.tokens[token].sentence)
        if (
            sentences
            and self._parse.has_paragraphs
            and self._paragraph(mention.first) == self._paragraph(token)
        ):
            return "in its paragraph" if sentences > 1 else "next to it in its paragraph"
        return "in its sentence" if not sentences else "a sentence" if sentences == 1 else None

    def _traits(self, number: int, person: Person) -> Iterator[tuple[str, float]]:
        speech, people, tagged = self._speeches[number], self._people, self._tagged[number]
        for mention in (one for one in speech.mentions if people[one] is person):
            is_third = is_name(mention) or mention.base in ("he", "she")
            if is_third and mention not in speech.vocatives and mention.head.dep not in _NAMING:
                yield f"spoken of by {_kind(mention)}", 1
        if speech.tag and speech.tag.gender and person.gender:
            yield "not the tag's gender", speech.tag.gender.value != person.gender
        if speech.tag and tagged and tagged is not person and not tagged.names:
            yield "named, unlike the tag", bool(person.names)
        for gender in {GENDERS.get(mention.head.lower) for mention in speech.vocatives} - {None}:
            yield "not the gender called", person.gender not in (None, gender)
        for relation in {RELATIONS.get(mention.head.lower, "") for mention in speech.vocatives} - {""}:
            nearest = min(_distances(self._relatives[person, relation], speech.first))
            yield "has the relative called", 1 - min(nearest, _FORGOTTEN) / _FORGOTTEN
            yield "lacks the relative called", nearest >= _FORGOTTEN
        for term in _terms(speech):
            own, others = (
                self._users[term][person] - (tagged is person),
                self._users[term].total() - bool(tagged),
            )
            yield f"uses its {term.partition(':')[0]}", (own - (others - own) / 2) / (others + 1)
        if person.names:
            for side, distance in zip(
                ("before", "after"), _distances(self._sightings[person], speech.first), strict=True
            ):
                yield f"not named in the narration {side}", log1p(min(distance, _FORGOTTEN) / 50) / 4
        yield "mentions", log1p(min(len(person.mentions), 100)) / 4
        yield "turns", log1p(min(self._turns[person] - (tagged is person), 20)) / 3
        yield "named", bool(person.names)
        yield "only pronouns", not person.is_narrator and all(m.pronoun for m in person.mentions)
        yield "gendered", person.gender is not None
        yield "plural", (grammatical := person.mentions[0].number) is not None and grammatical.value == PLURAL
        yield "narrator", person.is_narrator
        first = (person.names or person.mentions)[0].first
        yield "first seen later", person.mentions[0].first > speech.last and tagged is not person
        yield "first seen after the conversation", first > self._end_of_conversation(number)

    def _end_of_conversation(self, number: int) -> int:
        later = bisect_right(self._openings, number)
        return self._speeches[self._openings[later] - 1].last if later < len(self._openings) else sys.maxsize

    def nobody(self, number: int) -> Signs:
        speech = self._speeches[number]
        return {
            "nobody": 1,
            "nobody, though tagged": bool(speech.tag),
            "nobody, though you": bool(speech.hearers),
        }

    def passing(self, number: int) -> Signs:
        """Of how the turn passes to this speech from the one before."""
        if not number:
            return {}
        earlier, speech = self._speeches[number - 1 : number + 1]
        verb = speech.tag.head.head.lemma if speech.tag and speech.tag.head.head else ""
        gap = self.gap(number)
        return {
            "always": 1,
            gap: 1,
            f"{gap}, tagged": bool(speech.tag),
            f"{gap}, after a tag": bool(earlier.tag),
            f"{gap}, with no tag": not (earlier.tag or speech.tag),
            "one utterance": speech.utterance is earlier.utterance,
            "seems to go on": speech.utterance.basis == CONTINUATION,
            "after a question": ending(self._parse, earlier.last) == "?",
            "a question": ending(self._parse, speech.last) == "?",
            "an answer": self._answers(speech),
            "a verb of going on": verb in _GOING_ON,
            "a verb of replying": verb in _REPLYING,
            "after a long speech": min(earlier.last - earlier.first, 60) / 60,
            "a long speech": min(speech.last - speech.first, 60) / 60,
            "calls someone": bool(speech.vocatives),
        }

    def gap(self, number: int) -> str:
        """Between this speech and the one before."""
        earlier, later = self._speeches[number - 1 : number + 1]
        tokens = self._parse.tokens
        words, sentences = (
            later.first - earlier.last - 1,
            tokens[later.first].sentence - tokens[earlier.last].sentence,
        )
        paragraphs = self._paragraph(later.first) - self._paragraph(earlier.last)
        if sentences > 6 or words > 200:
            return FAR
        if self._parse.has_paragraphs:
            if paragraphs == 1:
                return "in the next paragraph" + ", after narration" * (
                    self._paragraph(later.first - 1) == self._paragraph(later.first)
                )
            return "after a paragraph" if paragraphs else "in one paragraph"
        is_tag = earlier.tag is not None and earlier.tag.first > earlier.last
        if is_tag and sentences <= 1 + (tokens[earlier.last + 1].sentence > tokens[earlier.last].sentence):
            return "after a tag"
        return "after a pause" if words else "at once"

    def _answers(self, speech: Speech) -> bool:
        return self._parse.tokens[min(speech.first + 1, speech.last)].lower in _ANSWERS

    def _paragraph(self, token: int) -> int:
        return self._parse.sentences[self._parse.tokens[token].sentence].paragraph


def _distances(places: list[int], token: int) -> tuple[int, int]:
    """To the nearest of them on either side."""
    after = bisect_left(places, token)
    return token - places[after - 1] if after else _FORGOTTEN, places[after] - token if after < len(
        places
    ) else _FORGOTTEN


def _terms(speech: Speech) -> list[str]:
    """One speaker says "papa" and "Miss Hill", and another "sir" and "Ann"."""
    names = [f"forms of names:{m.title} {m.name}" for m in speech.mentions if m.person_name]
    return list(dict.fromkeys([*names, *(f"terms of address:{m.text.lower()}" for m in speech.vocatives)]))


def _kind(mention: CandidateMention) -> str:
    return "name" if is_name(mention) else "pronoun" if mention.pronoun else "noun"


def _role(mention: CandidateMention) -> str:
    verb = mention.head.head
    if mention.head.dep not in deps.SUBJECTS or verb is None:
        return "owner" if mention.head.dep == deps.POSSESSOR else "other"
    return "main subject" if verb.head is None or verb.dep == deps.CONJUNCT else "subject"
