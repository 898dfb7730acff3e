"""Carry out the user's decisions, so that later documents follow them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from kbcoref.entities.decisions import DIFFERENT, DROP, NAME, SAME, Decision, Place
from kbcoref.entities.model import LOCAL
from kbcoref.entities.store.ledger import KeptChain, KeptThing, Ledger
from kbcoref.entities.store.splitting import split
from kbcoref.errors import InputError


def decide(ledger: Ledger, decisions: Sequence[Decision]) -> int:
    """How many were new. A file that has only grown since it was last given is taken up where it ended."""
    earlier = [text for (text,) in ledger.sql("SELECT decision FROM decisions ORDER BY number")]
    texts, remembered = [decision.as_json() for decision in decisions], set(earlier)
    ends = (number for number, text in enumerate(texts, 1) if [text] == earlier[-1:])
    done = max((end for end in ends if texts[:end] == earlier[-end:]), default=0)
    for decision, text in zip(decisions[done:], texts[done:], strict=True):
        try:
            _carry_out(ledger, decision)
        except InputError:
            if text not in remembered:  # the document of an old decision may be gone by now
                raise
        ledger.settle()
        ledger.sql("INSERT INTO decisions (decision) VALUES (?)", (text,))
    return sum(text not in remembered for text in texts)


def _carry_out(ledger: Ledger, decision: Decision) -> None:
    chains = [_chain_at(ledger, one, decision.origin) for one in decision.targets if isinstance(one, Place)]
    places = iter(chains)
    numbers = [
        next(places).thing if isinstance(one, Place) else _number(ledger, one, decision.origin)
        for one in decision.targets
    ]
    if decision.kind == DIFFERENT:
        _part(ledger, decision, chains, numbers)
        return
    things = [ledger.changing(number) for number in dict.fromkeys(numbers)]
    if decision.kind == SAME:
        _join(ledger, things, chains)
    elif decision.kind == NAME:
        things[0].name = decision.name
        _vouch(things[0], (decision.name,))
    else:
        _show(ledger, things[0], decision.kind != DROP)


def _vouch(thing: KeptThing, names: tuple[str, ...]) -> None:
    thing.is_decided = True
    thing.profile = thing.profile._replace(vouched=tuple(dict.fromkeys(thing.profile.vouched + names)))


def _show(ledger: Ledger, thing: KeptThing, is_shown: bool) -> None:
    if not is_shown:
        _vouch(thing, thing.profile.names)
    if thing.is_dropped == is_shown:
        thing.is_dropped = not is_shown
        ledger.republish(ledger.chains("thing = ?", thing.number))


def _join(ledger: Ledger, things: list[KeptThing], chains: list[KeptChain]) -> None:
    """The first known id stays, or else the first id."""
    survivor, *others = sorted(things, key=lambda thing: str(thing.id).startswith(LOCAL))
    _show(ledger, survivor, not all(thing.is_dropped for thing in things))
    for other in others:
        _vouch(survivor, survivor.profile.names[:1] + other.profile.names)
        ledger.merge(survivor.number, other.number, "you decided so")
    ledger.database.executemany(
        "UPDATE _chains SET confidence = NULL WHERE number = ?", [c[:1] for c in chains]
    )


def _part(ledger: Ledger, decision: Decision, chains: list[KeptChain], numbers: list[int]) -> None:
    if len({chain.number for chain in chains}) < len(chains):
        raise InputError(
            f"{decision.origin}: two of its mentions are in one chain of one document. "
            "Part them with --corrections, and add the document again."
        )
    named = [n for n, one in zip(numbers, decision.targets, strict=True) if not isinstance(one, Place)]
    if any(numbers.count(number) > 1 for number in named):
        raise InputError(
            f"{decision.origin}: these are one entity. To split it, name a mention of each side in "
            'place of an id, like {"document": "a.txt", "start": 0, "end": 8}.'
        )
    parted = list(named)
    for number in dict.fromkeys(chain.thing for chain in chains):
        seeds = [chain for chain in chains if chain.thing == number]
        parted += split(ledger, ledger.changing(number), seeds) if seeds[1:] else [number]
    for pair in combinations(parted, 2):
        ledger.part(*pair)


def _number(ledger: Ledger, entity_id: str, origin: str) -> int:
    if (number := ledger.number_of(entity_id)) is None:
        raise InputError(
            f"{origin}: there is no entity {entity_id!r}. Give an id that `kbcoref entities` lists."
        )
    return number


def _chain_at(ledger: Ledger, place: Place, origin: str) -> KeptChain:
    if not ledger.value("SELECT 1 FROM documents WHERE id = ?", place.document):
        raise InputError(
            f"{origin}: there is no document {place.document!r}. Give the id that its mentions show."
        )
    chain = chain_at(ledger.chains("document = ?", place.document), place.start, place.end)
    text = ledger.value("SELECT text FROM documents WHERE id = ?", place.document)
    if chain is None or (place.text and text and text[place.start : place.end] != place.text):
        raise InputError(
            f"{origin}: {place.document} has no such mention of an entity from {place.start} to {place.end}. "
            "Give the offsets that its mentions show."
        )
    return chain


def chain_at(chains: list[KeptChain], start: int, end: int) -> KeptChain | None:
    """That of the smallest mention around the span, or else of the largest within it."""
    spans = [(m.start, m.end, chain) for chain in chains for m in chain.sighting.mentions]
    around = [(last - first, chain) for first, last, chain in spans if first <= start and end <= last]
    within = [(first - last, chain) for first, last, chain in spans if start <= first and last <= end]
    return min(around or within, key=lambda pair: pair[0])[1] if around or within else None
