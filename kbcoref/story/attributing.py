"""Choose who says each quoted speech and to whom, once the narration is resolved. "I" and "you" follow."""

from __future__ import annotations

import json
from collections.abc import Iterator
from importlib.resources import files
from math import exp

from kbcoref.clusters.clustering import Cluster, Match
from kbcoref.clusters.context import Context
from kbcoref.dialogue.utterances import CONTINUATION
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.story.relinking import story_link
from kbcoref.story.scenes import Scene, Signs
from kbcoref.story.speeches import Speech, find_speeches, is_name

SPEAKER, ADDRESSEE = "speaker", "addressee"
# scripts/fit_speakers.py writes them.
WEIGHTS: dict[str, dict[str, float]] = json.loads(
    files(__package__).joinpath("weights.json").read_text("utf-8")
)
# Below the first, nobody is named. Below the second, a pronoun keeps the chain that the engine gave it.
_LEAST_TO_NAME, _LEAST_TO_MOVE = 0.25, 0.5
_BY_RULE = 0.9


class Attribution:
    def __init__(self, context: Context, *, in_book: bool = False) -> None:
        self._in_book = in_book
        self._least_to_move = _LEAST_TO_NAME if in_book else _LEAST_TO_MOVE
        self._clusters, self._parties = context.clusters, context.dialogue.parties
        self.speeches = find_speeches(context)
        self.scene = Scene(context, self.speeches, in_book=in_book)
        # Words that the engine gave to someone whom they cannot mean, and for whom nobody else was found.
        self.misplaced: list[CandidateMention] = []
        self._corrected = context.corrected_mentions

    def attribute(self) -> list[Match]:
        """Fill the dialogue's `parties`, and give the links of the pronouns that were in other chains."""
        moves: list[Match] = []
        for number, speech in enumerate(self.speeches):
            speech.said_by, confidence = self._speaker(number)
            own = [speech.tag, *speech.selves] if speech.tag and speech.is_tag_doubtful else speech.selves
            moves += self._follow(own, speech.said_by, SPEAKER, confidence)
            speech.said_to, confidence = self._addressee(number)
            # One speech may turn from one hearer to another.
            called = {self._clusters[mention] for mention in speech.vocatives if is_name(mention)}
            heard = [mention for mention in speech.hearers if self._clusters[mention] not in called]
            moves += self._follow(heard, speech.said_to, ADDRESSEE, confidence)
            if speech.said_by is None:
                self.misplaced += [m for m in speech.selves if self._clusters[m] in called]
            self._parties |= dict.fromkeys(speech.parts, (speech.said_by, speech.said_to))
        return moves

    def _speaker(self, number: int) -> tuple[CandidateMention | None, float]:
        speech = self.speeches[number]
        if corrected := next(
            (mention for mention in (speech.tag, *speech.selves) if mention in self._corrected), None
        ):
            return corrected, 1.0
        if speech.tag and not speech.is_tag_doubtful:
            return speech.tag, _BY_RULE
        if speech.utterance.basis == CONTINUATION and number:
            return self.speeches[number - 1].said_by, _BY_RULE
        chosen, confidence = self._choose(SPEAKER, speech, self.scene.speakers(number))
        return (
            (speech.tag, confidence)
            if speech.tag and confidence < self._least_to_move
            else (chosen, confidence)
        )

    def _addressee(self, number: int) -> tuple[CandidateMention | None, float]:
        speech = self.speeches[number]
        if corrected := next((mention for mention in speech.hearers if mention in self._corrected), None):
            return corrected, 1.0
        if speech.tag and speech.utterance.hearer:
            return speech.utterance.hearer, _BY_RULE
        options = self.scene.addressees(number)
        if not speech.hearers and not speech.vocatives:
            # A source in the news speaks to nobody in the text.
            options = {chain: signs for chain, signs in options.items() if _is_in_exchange(signs)}
        return self._choose(ADDRESSEE, speech, options)

    def _choose(
        self, role: str, speech: Speech, options: dict[Cluster, Signs]
    ) -> tuple[CandidateMention | None, float]:
        weights = WEIGHTS[role]
        odds = {
            chain: exp(sum(weights.get(sign, 0) * value for sign, value in signs.items()))
            for chain, signs in options.items()
            # Whoever speaks in a book is more than a run of pronouns.
            if not (self._in_book and chain.attributes.representative.pronoun) or signs["narrator"]
        }
        best = max(odds, key=odds.__getitem__, default=None)
        confidence = odds[best] / (sum(odds.values()) + exp(weights["nobody"])) if best else 0
        return self.scene.anchor(best, speech) if best and confidence >= _LEAST_TO_NAME else None, confidence

    def _follow(
        self, words: list[CandidateMention], who: CandidateMention | None, role: str, confidence: float
    ) -> Iterator[Match]:
        if who is None or confidence < self._least_to_move:
            return
        for mention in words:
            if mention not in self._corrected and self._clusters[mention] is not self._clusters[who]:
                yield story_link(mention, who, role, f'"{who.name or who.text}" is the {role}', confidence)


def _is_in_exchange(signs: Signs) -> bool:
    return any(sign.startswith(("spoke last", "speaks next")) and "long ago" not in sign for sign in signs)
