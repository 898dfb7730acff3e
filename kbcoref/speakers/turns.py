"""The turns of a document as plain data: quoted speeches, what they quote, and those of a transcript."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from kbcoref.clusters.confidence import confidence
from kbcoref.clusters.context import Context
from kbcoref.clusters.scheme import FoundChain
from kbcoref.dialogue.speeches import Party, Speech
from kbcoref.dialogue.utterances import LABEL
from kbcoref.document import Chain, Speaker, Turn
from kbcoref.mentions.candidate import CandidateMention


def every_speech(context: Context) -> Iterator[Speech]:
    """With those whose speaker is only what their label or tag says."""
    chosen = {speech.utterance for speech in context.speeches}
    yield from context.speeches
    sure = confidence("discourse", "quoted-speaker")
    for one in context.dialogue.utterances:
        if one.parts and one not in chosen:
            said = (None, None) if one.basis == LABEL else (one.speaker, one.hearer)
            speaker, hearer = ((who, sure) if who else None for who in said)
            yield Speech(one, one.parts, None, speaker, hearer)


def unchained_words(
    context: Context, speeches: Sequence[Speech], chains: Sequence[FoundChain]
) -> list[CandidateMention]:
    """The mentions that the turns need, and that are in no chain."""
    parties = (party[0] for one in speeches for party in (one.said_by, one.said_to) if party)
    words = {*parties, *(word for one in speeches for word in (*one.selves, *one.hearers))}
    mentions = [mention for chain in chains for mention in chain.mentions]
    chained = {context.clusters[m] for m in mentions if m.index < len(context.candidates)}
    taken = {(mention.first, mention.last) for mention in mentions}
    found = [
        word
        for word in words
        if context.clusters[word] not in chained and (word.first, word.last) not in taken
    ]
    return sorted(found, key=lambda word: word.index)


def turns_of(
    context: Context, speeches: Sequence[Speech], found: Sequence[FoundChain], chains: Sequence[Chain]
) -> Iterator[Turn]:
    """`chains` are the `found` ones, finished."""
    dialogue, parse = context.dialogue, context.parse
    known = [
        (m, n) for n, chain in enumerate(found) for m in chain.mentions if m.index < len(context.candidates)
    ]
    numbers = {context.clusters[mention]: number for mention, number in reversed(known)}
    spans = {mention.index: parse.span(mention.first, mention.last) for mention, _ in known}

    def person(party: Party | None) -> Speaker | None:
        number = party and numbers.get(context.clusters[party[0]])
        return None if party is None or number is None else Speaker(chains[number].name, number, party[1])

    standing = {voice: list(mentions) for voice, mentions in dialogue.named_by.items()}
    for speech in speeches:
        standing.setdefault(speech.utterance.voice, []).extend(speech.selves[:1])
    labelled: dict[int | None, Speaker] = {}
    for voice, name in dialogue.names.items():
        theirs = [numbers[context.clusters[m]] for m in standing.get(voice, ()) if m.index in spans]
        labelled[voice] = Speaker(
            name, next((n for n in theirs if len(found[n].mentions) > 1), min(theirs, default=None))
        )
    for speech in speeches:
        turn = speech.utterance
        if turn.basis == LABEL:
            parties = labelled.get(turn.voice), labelled.get(turn.addressee)
        else:
            parties = person(speech.said_by), person(speech.said_to)
        selves, hearers = (
            tuple(spans[word.index] for word in words if word and word.index in spans)
            for words in ([speech.tag, *speech.selves], speech.hearers)
        )
        yield Turn(
            tuple(parse.span(*part) for part in speech.parts), *parties, selves, hearers, speech.is_reply
        )
