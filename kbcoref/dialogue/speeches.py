"""The stretches of quoted words that each get one speaker and one addressee."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from kbcoref.dialogue.utterances import CONTINUATION, LABEL, TAG, Dialogue, Utterance
from kbcoref.english.people import TERMS_OF_ADDRESS
from kbcoref.mentions.candidate import NAME, CandidateMention
from kbcoref.parsing.tree import Parse

Part = tuple[int, int]
# A mention of someone, and the probability that it is they.
Party = tuple[CandidateMention, float]

_EXCHANGE_SHARE = 0.4


@dataclass(eq=False)
class Speech:
    """An utterance, or some of its parts."""

    utterance: Utterance
    parts: list[Part]
    # The subject of its own reporting clause.
    tag: CandidateMention | None
    said_by: Party | None = None
    said_to: Party | None = None
    # Whether it is in one conversation with the speech before.
    is_reply: bool = False

    def __post_init__(self) -> None:
        self.first, self.last = self.parts[0][0], self.parts[-1][1]
        self.mentions = [
            m for m in self.utterance.mentions if self.first <= m.head.index <= self.last and not m.excluded
        ]
        self.vocatives = [m for m in self.utterance.vocatives if self.first <= m.head.index <= self.last]
        self.selves = [m for m in self.mentions if m.base == "i"]
        # Its words for the addressee, other than names: "you", "my dear".
        self.hearers = [
            m for m in self.mentions if m.base == "you" or (m in self.vocatives and not is_name(m))
        ]


def is_name(mention: CandidateMention) -> bool:
    """The parser takes "Sir" and "Papa" for names."""
    return mention.kind == NAME and (bool(mention.title) or mention.name.lower() not in TERMS_OF_ADDRESS)


def is_talk(parse: Parse, speeches: list[Speech]) -> bool:
    """Whether people talk together, and are not just quoted: they ask, call, say "you" or have no tag."""

    def is_exchanged(speech: Speech) -> bool:
        is_bare = speech.tag is None and speech.utterance.basis != CONTINUATION
        asks = any(token.text == "?" for token in parse.tokens[speech.first : speech.last])
        return is_bare or asks or bool(speech.hearers or speech.vocatives)

    return sum(map(is_exchanged, speeches)) >= _EXCHANGE_SHARE * len(speeches)


def find_speeches(parse: Parse, dialogue: Dialogue) -> list[Speech]:
    """In the order of the text. What is quoted within a speech takes no turn, and is left out."""
    speeches: list[Speech] = []
    for utterance in sorted(dialogue.utterances, key=lambda one: one.first):
        if (
            utterance.basis == LABEL
            or not utterance.parts
            or (speeches and utterance.first < speeches[-1].last)
        ):
            continue
        runs = [utterance.parts] if parse.has_paragraphs else list(_runs(parse, utterance.parts))
        tag = utterance.speaker if utterance.basis == TAG else None
        tagged = next((run for run in reversed(runs) if tag and run[0][0] < tag.first), runs[0])
        speeches += [Speech(utterance, run, tag if run is tagged else None) for run in runs]
    return speeches


def _runs(parse: Parse, parts: list[Part]) -> Iterator[list[Part]]:
    """Without paragraphs, a new speaker may begin after any full stop."""
    run = parts[:1]
    for part in parts[1:]:
        if any(
            token.text.endswith(".") and token.tag != "NNP"
            for token in parse.tokens[run[-1][1] + 1 : part[0]]
        ):
            yield run
            run = []
        run.append(part)
    yield run
