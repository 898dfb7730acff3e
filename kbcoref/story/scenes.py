"""Who is about when a speech is made, and the signs that each is its speaker or its addressee."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import log1p

from kbcoref.clusters.clustering import Cluster
from kbcoref.clusters.context import Context
from kbcoref.clusters.scheme import is_hidden
from kbcoref.dialogue.attribution import can_speak
from kbcoref.dialogue.quotations import ending
from kbcoref.dialogue.utterances import ACTION, NARRATOR
from kbcoref.english.attributes import FEMALE, MALE, PLURAL
from kbcoref.mentions.candidate import NAME, CandidateMention
from kbcoref.parsing import deps
from kbcoref.story.narrator import narrators_words
from kbcoref.story.speeches import Speech, base, is_name

Signs = dict[str, float]

# Mentions in the narration, before and after a speech; and earlier speeches.
_BEFORE, _AFTER, _RECENT = 14, 5, 6
_NAMING = (deps.PREDICATE_NOUN, deps.OBJECT_PREDICATE)
_ANSWERS = frozenset("ah all no oh true very well what why yes".split())


class Scene:
    """The speeches of a document, which must be attributed in order."""

    def __init__(self, context: Context, speeches: list[Speech], *, in_book: bool) -> None:
        self._in_book = in_book
        self._context, self._clusters, self._speeches = context, context.clusters, speeches
        hidden = {match.mention for match in context.clusters.matches if is_hidden(match)}
        self._shown = [mention for mention in context.mentions if mention not in hidden]
        self._narrated = [m for m in self._shown if m.utterance is None and can_speak(m)]
        self._starts = [mention.first for mention in self._narrated]
        self._by_voice = {s.utterance.voice: s.tag for s in reversed(speeches) if s.tag}
        self._narrator = next(iter(narrators_words(context)), None)
        # For each chain, the mentions that do not depend on who speaks.
        self._anchors: defaultdict[Cluster, list[CandidateMention]] = defaultdict(list)
        unsettled = {mention for speech in speeches for mention in (*speech.selves, *speech.hearers)}
        self._doubtful = {speech.tag for speech in speeches if speech.is_tag_doubtful}
        for mention in self._shown:
            if mention not in unsettled:
                self._anchors[self._clusters[mention]].append(mention)

    def anchor(self, chain: Cluster, speech: Speech) -> CandidateMention | None:
        """Its last steady mention before the speech's end, or else its first."""
        anchors = self._anchors.get(chain)
        if not anchors:
            return None
        place = bisect_left(anchors, speech.last, key=lambda mention: mention.first)
        # A later tag may yet leave the chain.
        return (
            anchors[place - 1] if place else next((m for m in anchors if m not in self._doubtful), anchors[0])
        )

    def speakers(self, number: int) -> dict[Cluster, Signs]:
        """Nobody calls to themselves, or speaks of themselves by name."""
        named = self._named(self._speeches[number].mentions)
        found = self._gather(number, self._signs(number))
        return {chain: signs for chain, signs in found.items() if chain not in named or "tagged" in signs}

    def addressees(self, number: int) -> dict[Cluster, Signs]:
        speech = self._speeches[number]
        others = self._named(speech.mentions) - self._named(speech.vocatives)
        others |= {self._clusters[speech.said_by]} if speech.said_by else set()
        found = self._gather(number, self._signs(number))
        return {
            chain: signs
            for chain, signs in found.items()
            if chain not in others and _may_be(chain, speech.hearers_gender)
        }

    def _named(self, mentions: list[CandidateMention]) -> set[Cluster]:
        """Other than in "I am Ann". Only in a book is a name's chain sure to be one person."""
        names = (m for m in mentions if m.person_name and m.head.dep not in _NAMING)
        return {self._clusters[name] for name in names if self._in_book}

    def _gather(
        self, number: int, signs: Iterable[tuple[CandidateMention | None, str, float]]
    ) -> dict[Cluster, Signs]:
        found: dict[Cluster, Signs] = {}
        for mention, sign, value in signs:
            if mention is not None and (chain := self._clusters[mention]) in self._anchors:
                found.setdefault(chain, {}).setdefault(sign, value)
        speech = self._speeches[number]
        for mention in speech.mentions:
            is_spoken_of = base(mention) in ("he", "she") or (
                mention.kind == NAME and mention not in speech.vocatives
            )
            if is_spoken_of and (chain := self._clusters[mention]) in found:
                found[chain]["spoken of"] = 1
        for chain, own in found.items():
            attributes = chain.attributes
            if speech.tag and speech.tag.gender and attributes.gender:
                own["not the tag's gender"] = speech.tag.gender.value not in attributes.gender.values
            own["mentions"] = log1p(min(len(self._anchors[chain]), 60)) / 3
            own["named"] = attributes.representative.kind == NAME
            own["gendered"] = attributes.gender is not None
            own["plural"] = attributes.number is not None and attributes.number.values == {PLURAL}
            own["narrator"] = self._narrator is not None and chain is self._clusters[self._narrator]
        return found

    def _signs(self, number: int) -> Iterator[tuple[CandidateMention | None, str, float]]:
        speech = self._speeches[number]
        utterance = speech.utterance
        if speech.tag:
            yield speech.tag, "tagged", 1
        elif number and self._speeches[number - 1].utterance is utterance:
            earlier = self._speeches[number - 1]
            yield from (
                (earlier.said_by, f"goes on{cue}", value) for cue, value in self._cues(earlier, speech)
            )
        elif utterance.speaker:
            yield utterance.speaker, f"found by its {utterance.basis}", 1
        else:
            yield (
                self._narrator if utterance.voice == NARRATOR else self._by_voice.get(utterance.voice),
                "its turn",
                1,
            )
        yield from ((mention, "linked to I", 1) for mention in speech.selves)
        yield from ((mention, "linked to you", 1) for mention in speech.hearers)
        yield from ((mention, "called", 1) for mention in speech.vocatives if is_name(mention))
        yield from self._earlier_speeches(number)
        yield from self._later_speeches(number)
        yield from self._narration(number)

    def _cues(self, earlier: Speech, speech: Speech) -> Iterator[tuple[str, float]]:
        """Without paragraphs, these tell whether the words after a tag are the same speaker's."""
        tokens = self._context.parse.tokens
        yield "", 1
        yield " after a long speech", min(earlier.last - earlier.first, 30) / 30
        yield " after a long tag", min(speech.first - earlier.last, 30) / 30
        yield " at length", min(speech.last - speech.first, 40) / 40
        yield " with a question", ending(self._context.parse, speech.last) == "?"
        yield " with an answer", tokens[min(speech.first + 1, speech.last)].lower in _ANSWERS

    def _earlier_speeches(self, number: int) -> Iterator[tuple[CandidateMention | None, str, float]]:
        if not number:
            return
        last = self._speeches[number - 1]
        pause = self._pause(last, self._speeches[number])
        yield last.said_by, f"spoke last, {pause}", 1
        yield last.said_to, f"was spoken to, {pause}", 1
        yield from ((mention, f"was called, {pause}", 1) for mention in last.vocatives)
        if ending(self._context.parse, last.last) == "?":
            yield last.said_by, "asked", 1
        if number > 1:
            yield self._speeches[number - 2].said_by, f"spoke before last, {pause}", 1
        for back, earlier in enumerate(reversed(self._speeches[max(0, number - _RECENT) : number]), 1):
            yield earlier.said_by, "spoke lately", 1 / back**0.5

    def _later_speeches(self, number: int) -> Iterator[tuple[CandidateMention | None, str, float]]:
        run = self._speeches[number : number + _RECENT]
        is_unbroken = True
        for ahead, (earlier, later) in enumerate(pairwise(run), 1):
            pause = self._pause(earlier, later)
            is_unbroken &= pause in ("at once", "after a tag")
            turn = (
                f"next, {pause}"
                if ahead == 1
                else "soon"
                if not is_unbroken
                else f"in {ahead % 2 or 2} turns"
            )
            yield (
                later.tag or (later.utterance.speaker if later.utterance.basis == ACTION else None),
                f"speaks {turn}",
                1,
            )
            yield from ((mention, f"is called {turn}", 1) for mention in later.vocatives if is_name(mention))

    def _pause(self, earlier: Speech, later: Speech) -> str:
        gap = later.first - earlier.last - 1
        if gap <= 0:
            return "at once"
        parse, tokens = self._context.parse, self._context.parse.tokens
        ended, begun = (parse.sentences[tokens[place].sentence] for place in (earlier.last, later.first))
        sentences = begun.index - ended.index
        is_tag = earlier.tag is not None and earlier.tag.first > earlier.last
        if is_tag and sentences <= 1 + (tokens[earlier.last + 1].sentence > ended.index):
            # The weights were fitted on text without paragraphs, where only a tag may part two turns.
            return "at once" if begun.paragraph > ended.paragraph else "after a tag"
        return "after a pause" if sentences <= 4 else "long ago"

    def _narration(self, number: int) -> Iterator[tuple[CandidateMention | None, str, float]]:
        speech = self._speeches[number]
        floor = self._speeches[number - 1].last if number else -1
        if number and self._pause(self._speeches[number - 1], speech) == "at once":
            floor = speech.first
        place = bisect_left(self._starts, speech.first)
        sentence = self._context.parse.tokens[speech.first].sentence
        is_latest_subject = True
        for mention in reversed(self._narrated[max(0, place - _BEFORE) : place]):
            yield mention, "near before", 1 / (1 + (speech.first - mention.last) / 25)
            if mention.first > floor and sentence - mention.sentence <= 1:
                yield mention, f"{_role(mention)} just before", 1
            if mention.first > floor and is_latest_subject and _role(mention) == "main subject":
                is_latest_subject = False
                yield mention, "latest subject", 1
        sentence = self._context.parse.tokens[speech.last].sentence
        ceiling = self._speeches[number + 1].first if number + 1 < len(self._speeches) else float("inf")
        for mention in self._narrated[place : place + _AFTER]:
            yield mention, "near after", 1 / (1 + max(0, mention.first - speech.last) / 25)
            if mention.first < ceiling and mention.sentence - sentence <= 1:
                where = (
                    "inside"
                    if mention.first < speech.last
                    else "beside"
                    if mention.sentence == sentence
                    else "just after"
                )
                yield mention, f"{_role(mention)} {where}", 1


def _may_be(chain: Cluster, gender: str | None) -> bool:
    """By its best mention, since the engine may have put the "sir" itself into the chain."""
    own = chain.attributes.representative.gender
    return not (gender and own) or own.value not in (MALE, FEMALE) or own.value == gender


def _role(mention: CandidateMention) -> str:
    verb = mention.head.head
    if mention.head.dep not in deps.SUBJECTS or verb is None:
        return "other"
    return "main subject" if verb.head is None or verb.dep == deps.CONJUNCT else "subject"
