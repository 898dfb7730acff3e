"""Join the starter's sources, so that one thing in two of them is one entity."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from kbcoref.knowledge.catalogue import popularity_of
from kbcoref.knowledge.claims import ClaimReader
from kbcoref.knowledge.places import Gazetteer
from kbcoref.knowledge.record import Record
from kbcoref.knowledge.twins import Likeness, likeness_of, resemblance


@dataclass(eq=False)
class _Thing:
    records: list[Record]
    likeness: Likeness


class Merger:
    def __init__(self, reader: ClaimReader, gazetteer: Gazetteer) -> None:
        self._reader, self._gazetteer = reader, gazetteer
        self._by_id: dict[str, _Thing] = {}
        self._by_name: defaultdict[str, dict[_Thing, None]] = defaultdict(dict)

    def add(self, records: Iterable[Record]) -> None:
        """One source's records. A thing takes at most one of them, and the best matches choose first."""
        things = [_Thing([r], likeness_of([r], self._reader, self._gazetteer)) for r in records]
        matches = [(score, new, old) for new in things for score, old in self._matches(new)]
        twins: dict[_Thing, _Thing] = {}
        taken = set()
        for _, new, old in sorted(matches, key=lambda match: -match[0]):
            if new not in twins and old not in taken:
                twins[new] = old
                taken.add(old)
        for new in things:
            thing = twins.get(new, new)
            if thing is not new:
                thing.records += new.records
                thing.likeness = likeness_of(thing.records, self._reader, self._gazetteer)
            self._by_id[new.records[0].id] = thing
            for name in new.likeness.names:
                self._by_name[name][thing] = None

    def _matches(self, new: _Thing) -> Iterator[tuple[float, _Thing]]:
        [record] = new.records
        if stated := [self._by_id[other] for other in record.same_as if other in self._by_id]:
            yield float("inf"), stated[0]
            return
        for old in dict.fromkeys(old for name in sorted(new.likeness.names) for old in self._by_name[name]):
            fame = popularity_of(record) * max(map(popularity_of, old.records))
            if score := resemblance(new.likeness, old.likeness):
                yield score * fame**0.5, old

    def records(self) -> Iterator[Record]:
        """Each lists all the others of its thing, and has the popularity of the best known."""
        for thing in dict.fromkeys(self._by_id.values()):
            popularity = round(max(map(popularity_of, thing.records)))
            for record in thing.records:
                same_as = [other.id for other in thing.records if other is not record]
                yield replace(record, same_as=same_as, popularity=popularity)
