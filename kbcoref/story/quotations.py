"""The quotations and turns of a document, as the user gets them."""

from __future__ import annotations

from collections.abc import Callable

from kbcoref.clusters.context import Context
from kbcoref.clusters.scheme import FoundChain
from kbcoref.dialogue.utterances import LABEL
from kbcoref.document import Chain, Quotation, Speaker
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.story.speeches import selves


def find_quotations(
    context: Context, found: list[FoundChain], chains: list[Chain], name_of: Callable[[CandidateMention], str]
) -> tuple[Quotation, ...]:
    """`chains` are the `found` ones, finished. `name_of` names a speaker who is in none."""
    dialogue = context.dialogue
    if not dialogue.utterances:
        return ()
    numbers = {mention.index: n for n, chain in enumerate(found) for mention in chain.mentions}

    def person(mention: CandidateMention | None) -> Speaker | None:
        if mention is None:
            return None
        number = numbers.get(mention.index)
        return Speaker(name_of(mention) if number is None else chains[number].name, number)

    standing = {voice: list(mentions) for voice, mentions in dialogue.named_by.items()}
    for turn in dialogue.utterances:
        if turn.basis == LABEL:
            standing.setdefault(turn.voice, []).extend(selves(turn.mentions)[:1])
    labelled: dict[int | None, Speaker] = {
        voice: Speaker(
            name, next((numbers[m.index] for m in standing.get(voice, ()) if m.index in numbers), None)
        )
        for voice, name in dialogue.names.items()
    }
    quotations = []
    for one in dialogue.utterances:
        for part in one.parts:
            if one.basis == LABEL:
                speaker, addressee = labelled.get(one.voice), labelled.get(one.addressee)
            else:
                speaker, addressee = map(person, dialogue.parties.get(part, (one.speaker, one.hearer)))
            quotations.append(Quotation(*context.parse.span(*part), speaker, addressee))
    return tuple(sorted(quotations, key=lambda quotation: (quotation.start, -quotation.end)))
