"""Split an entity, given one chain of each side. Its other chains go to the side that they are most like."""

from __future__ import annotations

from functools import reduce
from math import inf

from kbcoref.entities.background import closeness
from kbcoref.entities.comparing import compare
from kbcoref.entities.ids import give_ids
from kbcoref.entities.merging import Placed, Thing
from kbcoref.entities.model import LOCAL
from kbcoref.entities.profiles import Profile, combined
from kbcoref.entities.store.ledger import KeptChain, KeptThing, Ledger

# In log odds: how much more a chain must be like a new side, to leave its id.
_LEAD = 0.5
# What a description is worth that is neither like the knowledge base's nor unlike it.
_UNDESCRIBED = 0.3


def split(ledger: Ledger, thing: KeptThing, seeds: list[KeptChain]) -> list[int]:
    """The things of the sides. The id stays with the one that it was first given to."""
    chains = ledger.chains("thing = ? ORDER BY number", thing.number)
    profiles = {chain.number: ledger.in_context(chain.sighting).profile for chain in chains}
    first = next((chain for chain in chains if not chain.placed.reason), chains[0])
    seeds = sorted(seeds, key=lambda seed: _claim(seed, first, thing, profiles), reverse=True)
    sides, grown = [[seed] for seed in seeds], [profiles[seed.number] for seed in seeds]
    for chain in (chain for chain in chains if all(chain.number != seed.number for seed in seeds)):
        # What was one entity before a merge becomes one again.
        own = [n for n, seed in enumerate(seeds) if seed.first_thing == chain.first_thing != thing.number]
        fits = {
            n: _fit(profiles[chain.number], grown[n]) + _LEAD * (n == 0) for n in own or range(len(seeds))
        }
        side = max(fits, key=fits.__getitem__)
        sides[side].append(chain)
        grown[side] = combined(grown[side], profiles[chain.number])
    numbers = [thing.number]
    for leaving, profile in zip(sides[1:], grown[1:], strict=True):
        others = {chain.first_thing for side in sides if side is not leaving for chain in side}
        origins = dict.fromkeys(chain.first_thing for chain in leaving if chain.first_thing not in others)
        merged = [one for one in origins if one != thing.number and ledger.current(one) == thing.number]
        numbers.append(_leave(ledger, thing, leaving, profile, merged))
    gone = {name for profile in grown[1:] for name in profile.names} - set(grown[0].names)
    staying = reduce(
        combined, (profiles[chain.number] for chain in sorted(sides[0], key=lambda c: c is not first))
    )
    thing.profile = staying._replace(
        vouched=tuple(name for name in thing.profile.vouched if name not in gone),
        known_id=staying.known_id if str(thing.id).startswith(LOCAL) else thing.id,
    )
    thing.is_decided = True
    ledger.sql("DELETE FROM _keys WHERE thing = ?", (thing.number,))
    ledger.sql("UPDATE _chains SET confidence = NULL WHERE number = ?", (seeds[0].number,))
    return numbers


def _claim(
    seed: KeptChain, first: KeptChain, thing: KeptThing, profiles: dict[int, Profile]
) -> tuple[float, ...]:
    """How well a side may claim the id."""
    own = profiles[seed.number]
    if not str(thing.id).startswith(LOCAL):
        fit = closeness(own.nouns, own.known_nouns) if own.nouns else _UNDESCRIBED
        return own.known_id == thing.id, fit, -seed.number
    likeness = inf if seed.number == first.number else _fit(profiles[first.number], own)
    return seed.first_thing == thing.number, likeness, -seed.number


def _fit(new: Profile, old: Profile) -> float:
    """By the texts alone, since the link to a known thing may be the very fault."""
    comparison = compare(*(one._replace(known_id=None, known_nouns=()) for one in (new, old)))
    return -inf if comparison is None else comparison.score


def _leave(
    ledger: Ledger, thing: KeptThing, side: list[KeptChain], profile: Profile, merged: list[int]
) -> int:
    """`merged` are the things that were merged into this one and leave whole. The first has its id back."""
    if merged:
        merged.sort(key=lambda number: str(ledger.thing(number).id).startswith(LOCAL))
        new = ledger.changing(merged[0])
    else:
        made = Thing(ledger.next_number(), profile._replace(known_id=None), placed=[side[0].placed])
        give_ids([made], lambda entity_id: ledger.number_of(entity_id) is not None)
        new = ledger.register(made)
    for number in merged:
        ledger.sql(
            "UPDATE _things SET merged_into = nullif(?, number) WHERE number = ?", (new.number, number)
        )
        ledger.sql("UPDATE _departed SET thing = ? WHERE first_thing = ?", (new.number, number))
    is_local = str(new.id).startswith(LOCAL)
    new.profile = profile._replace(known_nouns=()) if is_local else profile._replace(known_id=new.id)
    new.is_decided, new.is_dropped = True, thing.is_dropped
    moved = [
        chain._replace(
            first_thing=chain.first_thing if chain.first_thing in merged else new.number,
            placed=Placed(
                chain.sighting, None if chain is side[0] else "it is most like this side of your split"
            ),
        )
        for chain in side
    ]
    ledger.move(moved, new.number)
    return new.number
