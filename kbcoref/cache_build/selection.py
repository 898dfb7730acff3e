"""Which of a dump's things to keep."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass

from kbcoref.cache_build.sources import wikidata
from kbcoref.knowledge.record import LABEL, NAME_KINDS, Record
from kbcoref.knowledge.store import fold


@dataclass(frozen=True)
class Selection:
    """A thing is kept if it meets any of the conditions that are set, and always if none is."""

    # Folded.
    names: frozenset[str] | None = None
    min_sitelinks: int | None = None
    top: int | None = None

    @property
    def keeps_all(self) -> bool:
        return self.names is None and self.min_sitelinks is None and self.top is None

    def digest(self) -> str:
        names = None if self.names is None else sorted(self.names)
        return hashlib.sha256(ascii((names, self.min_sitelinks, self.top)).encode()).hexdigest()

    def keeps(self, record: Record) -> bool:
        """Apart from `top`, which cannot be told from one record."""
        if self.keeps_all:
            return True
        if self.min_sitelinks is not None and (record.popularity or 0) >= self.min_sitelinks:
            return True
        return self.names is not None and not self.names.isdisjoint(
            map(fold, record.values(*NAME_KINDS, wikidata.DEFAULT_LABEL))
        )

    def may_keep(self, draft: Record) -> bool:
        return self.keeps(draft) or (self.top is not None and bool(draft.popularity))

    def surely_drops(self, draft: Record) -> bool:
        """Whether a draft is whole enough to judge, unwanted, and nothing that others could refer to."""
        if self.keeps_all or not wikidata.is_never_a_class(draft) or self.keeps(draft):
            return False
        if self.top is not None and draft.popularity != 0:
            return False
        popularity_is_settled = self.min_sitelinks is None or draft.popularity is not None
        return popularity_is_settled and bool(draft.values(LABEL, wikidata.DEFAULT_LABEL))
