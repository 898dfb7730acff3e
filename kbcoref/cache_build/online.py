"""Build from online services. Each answer is committed with its records, and never asked for again."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Self

from kbcoref.cache_build.journal import Journal, today
from kbcoref.cache_build.progress import Observer, Outcome
from kbcoref.cache_build.sources import wikidata
from kbcoref.cache_build.sources.client import Client, Endpoint, ServiceError
from kbcoref.cache_build.sources.wikidata_sparql import BATCH, WikidataService
from kbcoref.cache_build.sources.wikipedia_api import WikipediaService
from kbcoref.knowledge.record import REFERENCE_KINDS, SUPERCLASS, Record
from kbcoref.knowledge.store.writer import Writer

# No item has more. Sorting by sitelinks would time out, so the counts are asked for in turn.
_MOST_SITELINKS = 1200

# For each batch, the ids that answer its questions.
_Ask = Callable[[Sequence[str]], Iterator[tuple[Sequence[str], dict[str, list[str]]]]]


class _Fetcher:
    def __init__(
        self, writer: Writer, client: Client, refresh: bool, observer: Observer, outcome: Outcome
    ) -> None:
        self.writer, self.client, self.observer, self.outcome = writer, client, observer, outcome
        self.journal = Journal(writer, client.url)
        if refresh:
            self.journal.forget_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        """A service that fails is reported, and does not keep the build from the next."""
        if isinstance(error, ServiceError):
            self.outcome.errors.append(str(error))
            return True
        if failed := self.client.unanswered:
            more = f" and {len(failed) - 1} more" if len(failed) > 1 else ""
            self.outcome.errors.append(
                f"{self.client.url} gave no answer for {failed[0]}{more}. "
                "The rest is stored. Run the same command to ask again."
            )
        return False

    def answers(self, topic: str, questions: Iterable[str], ask: _Ask, task: str) -> dict[str, list[str]]:
        """From the journal, or else from the service. A question that failed is left out."""
        known = {question: self.journal.get(f"{topic} {question}") for question in questions}
        new = [question for question, answer in known.items() if answer is None]
        done = 0
        for batch, found in ask(new):
            with self.writer.transaction():
                for question in batch:
                    known[question] = answer = "|".join(found.get(question, ()))
                    self.journal.put(f"{topic} {question}", answer)
            done += len(batch)
            if task:
                self.observer.progress(task, done, len(new))
        return {
            question: re.findall("[^|]+", answer) for question, answer in known.items() if answer is not None
        }

    def store(self, records: Iterable[Record]) -> None:
        with self.writer.transaction():
            for record in records:
                self.outcome.changed[record.source] += self.writer.put([record])


class WikidataFetcher(_Fetcher):
    def __init__(
        self, writer: Writer, endpoint: Endpoint, refresh: bool, observer: Observer, outcome: Outcome
    ) -> None:
        self.service = WikidataService(endpoint, observer.note)
        super().__init__(writer, self.service.client, refresh, observer, outcome)

    def fetch_named(self, names: Sequence[str]) -> list[str]:
        """The ids of the items that were found."""
        bearers = self.answers("name", names, self.service.items_named, "Looking up names in Wikidata")
        found = sum(map(bool, bearers.values()))
        self.observer.note(f"Wikidata knows {found:,} of the {len(names):,} names.")
        return self._with_classes(self._fetch(sorted({item for items in bearers.values() for item in items})))

    def fetch_best_known(self, count: int) -> list[str]:
        kept: list[str] = []
        candidates = self._by_sitelinks()
        # Categories and templates have many sitelinks too, and are found out only when fetched.
        while len(kept) < count and (batch := list(islice(candidates, min(BATCH, count - len(kept))))):
            kept += self._fetch(batch, task="")
            self.observer.progress("Fetching the best-known items", len(kept), count)
        return self._with_classes(kept)

    def _by_sitelinks(self) -> Iterator[str]:
        highest = _MOST_SITELINKS
        while highest > 0:
            # Items grow more numerous as the counts fall.
            lowest = highest - max(1, min(BATCH, highest * highest // 2000))
            counts = [str(count) for count in range(highest, lowest, -1)]
            found = self.answers("sitelinks", counts, self.service.items_with_sitelinks, task="")
            if len(found) < len(counts):
                raise ServiceError(
                    f"{self.client.url} could not list the items with about {highest} sitelinks. Try again."
                )
            for items in found.values():
                yield from items
            highest = lowest

    def _with_classes(self, ids: list[str]) -> list[str]:
        """Fetch what the items refer to, and then superclasses, a level at a time."""
        seen: set[str] = set()
        fact_kinds: Sequence[str] = REFERENCE_KINDS
        level = ids
        while level:
            records = filter(None, map(self.writer.get, level))
            wanted = {
                other for record in records for other in wikidata.references(record, *fact_kinds)
            } - seen
            seen |= wanted
            level, fact_kinds = self._fetch(sorted(wanted), "Fetching classes"), (SUPERCLASS,)
        return ids

    def _fetch(self, ids: list[str], task: str = "Fetching items") -> list[str]:
        """The ids that were found, where a merged item's is that of its successor."""
        return [
            item for found in self.answers("item", ids, self._store_items, task).values() for item in found
        ]

    def _store_items(self, ids: Sequence[str]) -> Iterator[tuple[Sequence[str], dict[str, list[str]]]]:
        for batch, records in self.service.records(ids):
            for record in records:
                record.date = today()
            self.store(records)
            yield batch, {asked: [record.id] for record in records for asked in (record.id, *record.same_as)}


class WikipediaFetcher(_Fetcher):
    def __init__(
        self, writer: Writer, endpoint: Endpoint, refresh: bool, observer: Observer, outcome: Outcome
    ) -> None:
        self.service = WikipediaService(endpoint, observer.note)
        super().__init__(writer, self.service.client, refresh, observer, outcome)

    def fetch(self, names: Sequence[str], items: Sequence[str]) -> None:
        """The pages that have these names as titles, and those of these Wikidata items."""
        titles = {title for name in names for title in _titles(name)}
        for item in filter(None, map(self.writer.get, items)):
            titles.update(
                one.removeprefix("wikipedia:") for one in item.same_as if one.startswith("wikipedia:")
            )
        pages = self.answers("title", sorted(titles), self._store_pages, "Fetching Wikipedia's pages")
        found = len({page for ids in pages.values() for page in ids})
        self.observer.note(f"Wikipedia has {found:,} {'article' if found == 1 else 'articles'} about them.")

    def _store_pages(self, titles: Sequence[str]) -> Iterator[tuple[Sequence[str], dict[str, list[str]]]]:
        for batch, records in self.service.pages(titles):
            self.store(records.values())
            yield batch, {title: [record.id] for title, record in records.items()}


def _titles(name: str) -> set[str]:
    """MediaWiki corrects only the case of a title's first letter."""
    name = name.replace("’", "'")
    return {name, name.title(), name.upper()} if name.islower() or name.isupper() else {name}
