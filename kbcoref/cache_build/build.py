"""Make or extend a cache: the user's own entries first, then dumps, then Wikidata, then Wikipedia."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from kbcoref.cache_build.dump_file import DumpFile
from kbcoref.cache_build.dumps import build_from_dumps
from kbcoref.cache_build.own_entries import own_entries
from kbcoref.cache_build.progress import Observer, Outcome
from kbcoref.cache_build.request import Request
from kbcoref.cache_build.selection import Selection
from kbcoref.errors import CacheError, without_passwords
from kbcoref.knowledge.store import fold
from kbcoref.knowledge.store.writer import Writer


def build(request: Request, observer: Observer | None = None) -> Outcome:
    request.check()
    observer = observer or Observer()
    outcome = Outcome()
    dumps = [DumpFile(path) for path in request.dumps]
    # The user's own entries are read whole first, so that a fault in them leaves the cache as it was.
    with own_entries(request, observer) as own, Writer(request.cache) as writer, _only_build(request.cache):
        outcome.changed.update(own.store(writer, observer))
        names = _names(request, observer, outcome)
        if dumps:
            keys = frozenset(map(fold, names)) - {""} if request.documents else None
            selection = Selection(keys, request.min_sitelinks, request.top)
            build_from_dumps(writer, dumps, selection, request.refresh, observer, outcome)
        if any(request.endpoints()):
            _fetch(writer, request, names, observer, outcome)
    return outcome


def _names(request: Request, observer: Observer, outcome: Outcome) -> list[str]:
    if not request.documents:
        return []
    from kbcoref.cache_build.document_names import names_in_documents

    if urls := [without_passwords(endpoint.url) for endpoint in request.endpoints() if endpoint]:
        observer.note(f"This sends the names in your documents, and no other text, to {' and '.join(urls)}.")
    names = names_in_documents(request.documents, request.parser, observer, outcome)
    observer.note(f"Found {len(names):,} {'name' if len(names) == 1 else 'names'} in your documents.")
    return names


def _fetch(writer: Writer, request: Request, names: list[str], observer: Observer, outcome: Outcome) -> None:
    from kbcoref.cache_build.online import WikidataFetcher, WikipediaFetcher

    sparql, wikipedia = request.endpoints()
    items: list[str] = []
    if sparql:
        with WikidataFetcher(writer, sparql, request.refresh, observer, outcome) as wikidata:
            items += wikidata.fetch_named(names) if names else []
            items += wikidata.fetch_best_known(request.top) if request.top else []
    elif request.top:
        sql = "SELECT id FROM records WHERE id GLOB 'wikidata:*' ORDER BY popularity DESC, id LIMIT ?"
        items += [item for (item,) in writer.db.execute(sql, [request.top])]
    if wikipedia:
        with WikipediaFetcher(writer, wikipedia, request.refresh, observer, outcome) as pages:
            pages.fetch(names, items)


@contextmanager
def _only_build(cache: Path) -> Iterator[None]:
    """The system lets go of the lock when a build is killed."""
    lock = FileLock(f"{cache}.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise CacheError(f"Another build is writing to {cache}. Wait for it to finish.") from None
    except OSError as error:
        raise CacheError(f"Cannot write beside {cache}: {error.strerror}. Choose another --cache.") from error
    try:
        yield
    finally:
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()
