"""Choose the speakers and addressees, and propose that tags, "I" and "you" are linked to them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from kbcoref.clusters.calibration import Signs, chance, log_odds
from kbcoref.clusters.clustering import STORY, Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.proposals import Proposals
from kbcoref.dialogue.speeches import Party, Speech, is_name, is_talk
from kbcoref.dialogue.utterances import CONTINUATION
from kbcoref.document import Evidence
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.speakers.model import Model, state_chances, weigh
from kbcoref.speakers.people import People, Person
from kbcoref.speakers.signs import AT_ONCE, Scene, is_told
from kbcoref.speakers.strangers import Strangers

SPEAKER, ADDRESSEE, STRANGER = "speaker", "addressee", "stranger"
# Below the first, nobody is named. Below the second, a word keeps the link that the engine gives it.
_LEAST_TO_NAME, _LEAST_TO_LINK = 0.25, 0.4
# "The doctor" of a tag brings every other "the doctor" along.
_LEAST_TO_MOVE_A_NOUN = 0.7


class Conversations:
    """The speeches of a document whose chains have been decoded once."""

    def __init__(self, context: Context, engine: Sequence[Proposals], known: Sequence[Match]) -> None:
        """`known` are further links, which that decoding could not have."""
        self.context, self.speeches = context, context.speeches
        self.people = People(context, self.speeches, engine)
        for link in known:
            stranger, person = self.people[link.mention], self.people[link.antecedent]
            if stranger and person and stranger is not person and not stranger.names:
                self.people.join(stranger, person)
        # The model has learned from fiction. A source in the news does not take turns.
        self._is_talk = is_talk(context.parse, self.speeches)
        self._settled = [
            is_told(one)
            or (one.tag is not None and (not self._is_talk or one.tag.base not in ("", "he", "she")))
            for one in self.speeches
        ]
        self.look()

    def look(self) -> None:
        self.scene = Scene(self.context, self.speeches, self.people)
        self.weighed = weigh(self.scene, self._settled)

    def strangers(self, model: Model) -> Strangers:
        return Strangers(self.speeches, self.people, self.weighed, state_chances(model, self.weighed))

    def _name_strangers(self, model: Model) -> Iterator[Match]:
        for stranger, options in list(self.strangers(model)) if self._is_talk else ():
            chances = {person: chance(model.judges[STRANGER], signs) for person, signs in options.items()}
            if chances and chances[person := max(chances, key=chances.__getitem__)] >= _LEAST_TO_LINK:
                name = person.near(stranger.mentions[0].first, person.names)
                evidence = (Evidence("text", f"the speaker turns out to be {name.name}"),)
                yield Match(
                    stranger.mentions[0], name, STRANGER, evidence, STORY, chances[person], is_final=True
                )
                self.people.join(stranger, person)

    def choose(self, model: Model) -> Proposals:
        """It also gives each speech its parties."""
        links = list(self._name_strangers(model))
        if links:
            self.look()
        states = state_chances(model, self.weighed)
        chosen = [
            (one.people[int(s.sum(axis=1).argmax())], s) for one, s in zip(self.weighed, states, strict=True)
        ]
        # A tag that leaves its chain can stand for nobody else.
        leaving = {
            one.tag
            for one, (who, _) in zip(self.speeches, chosen, strict=True)
            if one.tag and self.people[one.tag] is not who
        }
        self._anchors: dict[Person, list[CandidateMention]] = {}
        for number, (speech, (who, chances)) in enumerate(zip(self.speeches, chosen, strict=True)):
            speech.is_reply = number > 0 and self.scene.gap(number) in AT_ONCE
            sure = chance(model.judges[SPEAKER], self.doubts(number, chances))
            if number and speech.utterance.basis == CONTINUATION and not self._is_talk:
                speech.said_by = self.speeches[number - 1].said_by
            elif speech.tag and (self._settled[number] or who is None or sure < _least_to_move(speech.tag)):
                speech.said_by = speech.tag, sure
            else:
                speech.said_by = self._party(who, sure, speech, leaving)
        for number, (speech, (who, chances)) in enumerate(zip(self.speeches, chosen, strict=True)):
            speech.said_to = self._addressee(
                number, chances[self.weighed[number].people.index(who)], leaving, model
            )
            links += self._links(speech)
        return Proposals(links)

    def doubts(self, number: int, chances: np.ndarray) -> Signs:
        """What the confidence of a speech's likeliest speaker is made of."""
        speakers = chances.sum(axis=1)
        who = self.weighed[number].people[int(speakers.argmax())]
        if is_told(self.speeches[number]):
            return {"told": 1}
        if self._settled[number] and (tag := self.speeches[number].tag):
            return {
                "odds": log_odds(max(self.people.beliefs(tag).values(), default=1)),
                "named": bool(who and who.names),
            }
        return {"odds": log_odds(speakers.max()), "named": bool(who and (who.names or who.is_narrator))}

    def _addressee(
        self, number: int, chances: np.ndarray, leaving: set[CandidateMention], model: Model
    ) -> Party | None:
        speech, who = self.speeches[number], self.weighed[number].people[int(chances.argmax())]
        if speech.tag and speech.utterance.hearer:
            return speech.utterance.hearer, chance(model.judges[SPEAKER], {"told": 1})
        partners = (
            one.said_by and self.people[one.said_by[0]]
            for place, one in enumerate(self.speeches[max(0, number - 1) : number + 2], max(0, number - 1))
            if place != number and self.speeches[max(place, number)].is_reply
        )
        if not (speech.hearers or speech.vocatives or (self._is_talk and who in partners)):
            return None
        sure = chance(model.judges[ADDRESSEE], {"odds": log_odds(chances.max() / chances.sum())})
        return self._party(who, sure, speech, leaving)

    def _party(
        self, who: Person | None, sure: float, speech: Speech, leaving: set[CandidateMention]
    ) -> Party | None:
        if who is None or sure < _LEAST_TO_NAME:
            return None
        if who not in self._anchors:
            steady = [mention for mention in who.mentions if mention not in leaving]
            told = [m for m in steady if m.base == "i"] if who.is_narrator else []
            self._anchors[who] = who.names or told or [m for m in steady if not m.pronoun][:1] or steady[:1]
        return (who.near(speech.last, self._anchors[who]), sure) if self._anchors[who] else None

    def _links(self, speech: Speech) -> Iterator[Match]:
        if speech.said_by and speech.tag and speech.tag is not speech.said_by[0]:
            yield from _linked([speech.tag], speech.said_by, SPEAKER)
        if speech.said_by and not speech.tag:
            yield from _linked(speech.selves, speech.said_by, SPEAKER)
        # One speech may turn from one hearer to another.
        called = {self.people[mention] for mention in speech.vocatives if is_name(mention)}
        if speech.said_to and called <= {self.people[speech.said_to[0]]}:
            yield from _linked(speech.hearers, speech.said_to, ADDRESSEE)


def _least_to_move(tag: CandidateMention) -> float:
    return _LEAST_TO_LINK if tag.pronoun else _LEAST_TO_MOVE_A_NOUN


def _linked(words: Sequence[CandidateMention], party: Party, role: str) -> Iterator[Match]:
    who, sure = party
    evidence = (Evidence("text", f'"{who.name or who.text}" is the {role}'),)
    for word in words if sure >= _LEAST_TO_LINK else ():
        yield Match(word, who, role, evidence, STORY, sure, is_final=True)
