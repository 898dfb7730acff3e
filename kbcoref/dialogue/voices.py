"""Who says each mention, and to whom."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from itertools import count

from kbcoref.dialogue.attribution import Attributor
from kbcoref.dialogue.dashes import dashed_quotations
from kbcoref.dialogue.exchanges import Speeches
from kbcoref.dialogue.introductions import given_names
from kbcoref.dialogue.letters import Letter, find_letters
from kbcoref.dialogue.quotations import Quotation, find_quotations
from kbcoref.dialogue.speaker_names import match_speaker_names
from kbcoref.dialogue.utterances import (
    ALTERNATION,
    CONTINUATION,
    LABEL,
    NARRATOR,
    TAG,
    Dialogue,
    Utterance,
)
from kbcoref.dialogue.vocatives import find_vocatives
from kbcoref.mentions.candidate import NAME, PRONOUN, CandidateMention
from kbcoref.parsing.tree import Parse

__all__ = ["Dialogue", "find_voices"]

# In tokens. A letter that begins within the first is the text itself, and no letter inside one.
_HEADING, _LONGEST_LETTER = 40, 4000


def find_voices(parse: Parse, mentions: list[CandidateMention]) -> Dialogue:
    """Set each mention's `voice` and `utterance`."""
    marked = find_quotations(parse)
    quotations = dashed_quotations(parse, marked) or marked
    quoted: list[Quotation | None] = [None] * len(parse.tokens)
    for quotation in quotations:
        quoted[quotation.first : quotation.last + 1] = [quotation] * (quotation.last + 1 - quotation.first)
    spoken = [p for p in mentions if quoted[p.head.index] or parse.sentences[p.sentence].speaker is not None]
    cast = _Cast(parse, find_vocatives(parse, spoken))
    labels_quotations = _speakers_belong_to_quotations(parse, quoted)
    if not labels_quotations:
        cast.add_turns()
    if quotations:
        cast.add_speeches(quotations, Attributor(parse, mentions, quoted), labelled=labels_quotations)
    cast.place(mentions)
    for letter in find_letters(parse, mentions):
        cast.add_letter(letter, mentions)
    _find_addressees(cast.dialogue)
    return cast.dialogue


def _speakers_belong_to_quotations(parse: Parse, quoted: list[Quotation | None]) -> bool:
    """A corpus of fiction gives the whole of '"Go," said Ann' to Ann, though the narrator says half."""
    spoken = [sentence for sentence in parse.sentences if sentence.speaker is not None]
    with_quotation = sum(any(quoted[sentence.first : sentence.last + 1]) for sentence in spoken)
    typed = any(sentence.is_speaker_label for sentence in spoken)
    return not typed and len(spoken) < len(parse.sentences) and with_quotation > 0.7 * len(spoken) > 0


class _Cast:
    """Hands out voices, and remembers the utterance of every token."""

    def __init__(self, parse: Parse, vocatives: list[CandidateMention]) -> None:
        self.parse = parse
        self._vocatives = vocatives
        self.dialogue = Dialogue()
        self._utterance_at: list[int | None] = [None] * len(parse.tokens)
        self._new_voices = count(NARRATOR + 1)
        self._voices: defaultdict[tuple[str, str], int] = defaultdict(self._new_voices.__next__)

    def add_turns(self) -> None:
        turn: Utterance | None = None
        for sentence in self.parse.sentences:
            if sentence.speaker is None:
                continue
            voice = self._labelled_voice(sentence.speaker)
            if turn is None or turn.voice != voice:
                turn = Utterance(sentence.first, sentence.last, False, LABEL, voice, previous=turn)
                self.dialogue.utterances.append(turn)
            if not sentence.is_speaker_label:
                goes_on = turn.parts and turn.parts[-1][1] == sentence.first - 1
                turn.parts.append((turn.parts.pop()[0] if goes_on else sentence.first, sentence.last))
            turn.last = sentence.last
            self._claim(sentence.first, sentence.last)

    def add_speeches(self, quotations: list[Quotation], attributor: Attributor, *, labelled: bool) -> None:
        siblings: defaultdict[Quotation | None, list[Quotation]] = defaultdict(list)
        for quotation in quotations:
            siblings[quotation.parent].append(quotation)
        speeches = Speeches(self.parse, attributor)
        for parent, group in siblings.items():
            for speech, parts in speeches.group(group):
                label = self.parse.sentences[self.parse.tokens[speech.first].sentence].speaker
                if labelled and parent is None and label is not None:
                    speech.basis, speech.voice = LABEL, self._labelled_voice(label)
                    _answer(speech)
                else:
                    self._give_voice(speech)
                self.dialogue.utterances.append(speech)
                for part in parts:
                    self._claim(part.first, part.last)

    def place(self, mentions: list[CandidateMention]) -> None:
        dialogue = self.dialogue
        labels = []
        vocatives = set(self._vocatives)
        for mention in mentions:
            mention.utterance = self._utterance_at[mention.head.index]
            utterance = dialogue.utterance(mention)
            mention.voice = utterance.voice if utterance else NARRATOR
            if self.parse.sentences[mention.sentence].is_speaker_label:
                labels.append(mention)
            elif utterance:
                utterance.mentions.append(mention)
                if mention in vocatives:
                    utterance.vocatives.append(mention)
                    dialogue.vocatives.add(mention)
        in_text = [
            mention for mention in mentions if not self.parse.sentences[mention.sentence].is_speaker_label
        ]
        given = given_names(self.parse, dialogue)
        dialogue.names |= {voice: name.name for voice, name in given.items()}
        for label in labels:
            if label.voice in given:
                label.person_name = given[label.voice].person_name
        dialogue.named_by = match_speaker_names(dialogue.names, in_text)
        for label in {label.sentence: label for label in reversed(labels) if not label.excluded}.values():
            dialogue.named_by.setdefault(label.voice, []).append(label)
        for named in dialogue.named_by.values():
            named.sort(key=lambda mention: mention.index)

    def add_letter(self, letter: Letter, mentions: list[CandidateMention]) -> None:
        """Without a greeting, it is the quotation that holds the signature, or else a short text's whole."""
        dialogue, signature = self.dialogue, letter.signature
        signed = dialogue.utterance(signature)
        first = letter.first if letter.first is not None else signed.first if signed else 0
        if (signed and signed.basis == LABEL) or signature.first - first > _LONGEST_LETTER:
            return
        voice = self._voice_of(signature) if first > _HEADING else NARRATOR
        start = bisect_left(mentions, first, key=lambda mention: mention.first)
        words = mentions[start : signature.index + 1]
        is_quoted = self._utterance_at[first] is not None
        for mention in words:
            speech = dialogue.utterance(mention)
            if speech is None and not is_quoted:
                mention.voice = voice
                dialogue.signatures[voice] = signature
            elif speech and is_quoted and speech.basis != LABEL and not self._is_nested(speech):
                speech.basis, speech.speaker, speech.voice = TAG, signature, self._voice_of(signature)
                mention.voice = speech.voice

    def _is_nested(self, speech: Utterance) -> bool:
        around = self._utterance_at[max(0, speech.first - 1)]
        return around is not None and self.dialogue.utterances[around].last > speech.last

    def _give_voice(self, speech: Utterance) -> None:
        speaker, previous = speech.speaker, speech.previous
        if speaker is not None:
            speech.voice = self._voice_of(speaker)
        elif previous and speech.basis == CONTINUATION:
            speech.voice = previous.voice
        elif previous and previous.addressee is not None:
            speech.basis, speech.voice = ALTERNATION, previous.addressee
        else:
            speech.voice = next(self._new_voices)
        _answer(speech)

    def _voice_of(self, speaker: CandidateMention) -> int:
        if speaker.kind == PRONOUN and speaker.head.lower == "i":
            around = self._utterance_at[speaker.head.index]
            return NARRATOR if around is None else self.dialogue.utterances[around].voice
        if speaker.kind == NAME and not speaker.members:
            return self._voices["name", f"{speaker.title} {speaker.name or speaker.text}".lower()]
        return next(self._new_voices)

    def _labelled_voice(self, label: str) -> int:
        voice = self._voices["label", label.casefold()]
        self.dialogue.names.setdefault(voice, label)
        return voice

    def _claim(self, first: int, last: int) -> None:
        """Give these tokens to the latest utterance."""
        self._utterance_at[first : last + 1] = [len(self.dialogue.utterances) - 1] * (last + 1 - first)


def _answer(utterance: Utterance) -> None:
    """Take it as said to the last other voice of its exchange."""
    if previous := utterance.previous:
        utterance.addressee = previous.addressee if previous.voice == utterance.voice else previous.voice


def _find_addressees(dialogue: Dialogue) -> None:
    """A speaker addresses whoever they call by name, or else the one who spoke last, or else next."""
    named = {mention: voice for voice, mentions in dialogue.named_by.items() for mention in mentions}
    for utterance in dialogue.utterances:
        _answer(utterance)
        previous = utterance.previous
        if previous and previous.addressee is None and previous.voice != utterance.voice:
            previous.addressee = utterance.voice
        for vocative in utterance.vocatives:
            if named.get(vocative, utterance.voice) != utterance.voice:
                utterance.addressee = named[vocative]
