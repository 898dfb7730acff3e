"""Group quotations into speeches, and speeches into exchanges in which two voices take turns."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.dialogue.attribution import Attribution, Attributor
from kbcoref.dialogue.quotations import Quotation, ending
from kbcoref.dialogue.utterances import ACTION, CONTINUATION, TAG, UNKNOWN, Utterance
from kbcoref.parsing.tree import Parse

# More sentences of narration than this end an exchange.
_LONGEST_PAUSE = 4
_SENTENCE_ENDS = frozenset(".!?…")
_CONVERSATIONAL = frozenset({"you", "your", "?", "!"})
_SHORT_REPLY = 12


class Speeches:
    """Builds the utterances of quotations that share one parent."""

    def __init__(self, parse: Parse, attributor: Attributor) -> None:
        self._parse = parse
        self._tokens = parse.tokens
        self._attributor = attributor

    def group(self, quotations: list[Quotation]) -> Iterator[tuple[Utterance, list[Quotation]]]:
        """Each speech with its quotations. Scare quotes are left to the voice around them."""
        runs: list[tuple[Utterance, list[Quotation]]] = []
        for quotation in quotations:
            if self._is_title(quotation):
                yield Utterance(quotation.first, quotation.last, quoted=True), [quotation]
                continue
            tag = self._attributor.tag(quotation)
            if runs and self._goes_on(*runs[-1], quotation, tag):
                runs[-1][0].last = quotation.last
                runs[-1][1].append(quotation)
            elif tag or self._stands_alone(quotation):
                runs.append((Utterance(quotation.first, quotation.last, quoted=True), [quotation]))
            else:
                continue
            if tag and runs[-1][0].speaker is None:
                speech = runs[-1][0]
                speech.basis, speech.speaker, speech.hearer = TAG, tag.speaker, tag.hearer
        previous = None
        for speech, parts in runs:
            if (
                previous
                and self._sentence(speech.first) - self._sentence(previous.last) <= _LONGEST_PAUSE + 1
            ):
                speech.previous = previous
            if speech.basis == UNKNOWN:
                self._infer_speaker(speech, parts)
            previous = speech
            speech.parts = [(part.first, part.last) for part in parts]
            yield speech, parts

    def _goes_on(
        self, speech: Utterance, parts: list[Quotation], quotation: Quotation, tag: Attribution | None
    ) -> bool:
        """Whether a quotation belongs to the speech before it."""
        if tag and speech.speaker:
            return tag.speaker is speech.speaker
        if quotation.continues:
            return True
        if self._paragraph(quotation.first) != self._paragraph(speech.last):
            return False
        between = self._tokens[speech.last + 1 : min(quotation.first, speech.last + 200)]
        if not between:
            return False
        stops = sum(token.text in _SENTENCE_ENDS for token in between)
        if tag:
            return stops == 0 and tag.speaker.first > quotation.first and between[0].text.islower()
        if stops == 0:
            return True
        if not self._stands_alone(quotation):
            return False
        tag_between = speech.speaker is not None and speech.speaker.first > parts[-1].last
        if stops == 1 and tag_between:
            # Without paragraphs, what follows a question is taken for its answer.
            return self._parse.has_paragraphs or (len(parts) == 1 and ending(self._parse, speech.last) != "?")
        if not self._parse.has_paragraphs:
            return False
        actor = self._attributor.actor(self._sentence(quotation.first - 1), quotation)
        return actor is None or speech.speaker is None or actor.head.lower == speech.speaker.head.lower

    def _is_title(self, quotation: Quotation) -> bool:
        """The "I" of a song's title is nobody in the text."""
        if quotation.last - quotation.first > _SHORT_REPLY:
            return False
        words = self._tokens[quotation.first + 2 : quotation.last]
        capitalised = [word for word in words if word.text.istitle() and word.text != "I"]
        has_pronoun = any(
            word.tag in ("PRP", "PRP$") for word in self._tokens[quotation.first : quotation.last]
        )
        runs_in = quotation.first > 0 and self._tokens[quotation.first - 1].text.isalpha()
        return runs_in and has_pronoun and len(capitalised) > max(1, len(words) / 2)

    def _stands_alone(self, quotation: Quotation) -> bool:
        """Whether it is set out as speech, and is not just some words in a sentence."""
        before = self._tokens[quotation.first - 1]
        sentence = self._parse.sentences[self._sentence(quotation.first)]
        set_off = quotation.first == sentence.first or not before.text[-1].isalnum()
        # One that was never closed has no mark at its end.
        stop = quotation.last + (self._tokens[quotation.last].text in _SENTENCE_ENDS)
        punctuated = any(not t.text[-1].isalnum() for t in self._tokens[quotation.last - 1 : stop])
        return (set_off and punctuated) or quotation.last - quotation.first > _SHORT_REPLY

    def _infer_speaker(self, speech: Utterance, parts: list[Quotation]) -> None:
        previous, first = speech.previous, speech.first
        floor = previous.last if previous else -1
        if first - 1 > floor and self._paragraph(first - 1) == self._paragraph(first):
            actor = self._attributor.actor(self._sentence(first - 1), parts[0])
            if actor and actor.first > floor and not (previous and actor is previous.speaker):
                speech.basis, speech.speaker = ACTION, actor
                return
        after = parts[0].last + 1
        if self._parse.has_paragraphs and after < len(self._tokens):
            actor = self._attributor.actor(self._sentence(after), parts[0])
            if actor and actor.first >= after and self._paragraph(after) == self._paragraph(after - 1):
                speech.basis, speech.speaker = ACTION, actor
                return
        if (
            previous
            and self._is_statement(speech)
            and self._is_statement(previous)
            and self._reported(previous)
        ):
            speech.basis = CONTINUATION

    def _is_statement(self, speech: Utterance) -> bool:
        """News quotes one source for paragraphs on end, in sentences that address nobody."""
        words = self._tokens[speech.first : speech.last + 1]
        return len(words) > _SHORT_REPLY and not any(word.lower in _CONVERSATIONAL for word in words)

    def _reported(self, speech: Utterance) -> bool:
        return self._parse.has_paragraphs and speech.basis in (TAG, CONTINUATION)

    def _sentence(self, token: int) -> int:
        return self._tokens[token].sentence

    def _paragraph(self, token: int) -> int:
        return self._parse.sentences[self._tokens[token].sentence].paragraph
