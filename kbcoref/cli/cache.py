"""kbcoref cache: build the user's knowledge cache, and look inside it."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kb_cache import STARTER
from kbcoref.cache_build.progress import Observer, Outcome
from kbcoref.cache_build.sources.tidying import plain
from kbcoref.cli.common import Json, complain, console, option, say, warn
from kbcoref.errors import UsageError
from kbcoref.knowledge.store import Store, cache_to_build, find_user_cache, inspection
from kbcoref.options import Options

if TYPE_CHECKING:
    from rich.progress import Progress

app = typer.Typer(no_args_is_help=True, help="Build your own knowledge cache, and look inside it.")

_SOURCES, _ONLINE, _STARTER = "What to build from", "Online services", "For developers"
_SECONDS_BETWEEN_LOG_LINES = 10

Cache = Annotated[
    Path | None,
    option("--cache", "PATH", None, "The cache. By default KBCOREF_CACHE, or the one in your data folder."),
]


@app.command()
def build(
    cache: Cache = None,
    documents: Annotated[
        list[Path] | None,
        option(
            "--for",
            "PATH",
            _SOURCES,
            "Only the names in these documents. Without --dump, this sends the names to the endpoints.",
        ),
    ] = None,
    top: Annotated[
        int | None, option("--top", "N", _SOURCES, "The N best-known items.", min=1, max=10**9)
    ] = None,
    dumps: Annotated[
        list[Path] | None,
        option("--dump", "FILE", _SOURCES, "A Wikidata, Wikipedia or Freebase dump: a file, a pipe or -."),
    ] = None,
    lexicons: Annotated[
        list[Path] | None,
        option("--lexicon", "FILE", _SOURCES, "Your own names, as CSV, JSON or RDF. Repeat it for more."),
    ] = None,
    query: Annotated[
        Path | None,
        option("--query", "FILE", _SOURCES, "Your own query for --sparql, which selects ?id and ?name."),
    ] = None,
    min_sitelinks: Annotated[
        int | None,
        option("--min-sitelinks", "N", _SOURCES, "Keep a dump's items with at least N sitelinks.", min=0),
    ] = None,
    refresh: Annotated[
        bool, option("--refresh", None, None, "Ask and read again, even what is known already.")
    ] = False,
    parser: Annotated[
        str | None, option("--parser", "MODEL", None, "A spaCy pipeline to find the names with.")
    ] = None,
    sparql: Annotated[
        str | None,
        option(
            "--sparql",
            "URL",
            _ONLINE,
            "Wikidata's SPARQL endpoint, or any for --query. If you name an endpoint, no other is used.",
        ),
    ] = None,
    wikipedia: Annotated[str | None, option("--wikipedia", "URL", _ONLINE, "Wikipedia's api.php.")] = None,
    contact: Annotated[
        str | None,
        option(
            "--contact",
            "TEXT",
            _ONLINE,
            "Your e-mail address, which Wikimedia requires.",
            envvar="KBCOREF_CONTACT",
        ),
    ] = None,
    timeout: Annotated[
        int,
        option("--timeout", "SECONDS", _ONLINE, "How long to wait for an answer (70).", min=1, max=86_400),
    ] = 70,
    starter: Annotated[
        bool, option("--starter", None, _STARTER, "Rebuild the cache that ships with kbcoref.")
    ] = False,
    wordnet: Annotated[
        Path | None, option("--wordnet", "FOLDER", _STARTER, "WordNet's files, for --starter.")
    ] = None,
) -> None:
    """Make or extend your cache. A build that is stopped carries on when you run it again.

    Example: kbcoref cache build --for articles/ --contact you@example.org
    """
    if starter:
        others = (documents, top, dumps, lexicons, query, sparql, wikipedia, parser, refresh)
        if any(others) or min_sitelinks is not None:
            raise UsageError("--starter has sources of its own. Run it alone.")
        _build_starter(cache, wordnet)
        return
    if wordnet:
        raise UsageError("--wordnet is only for --starter.")
    from kbcoref.cache_build.build import build as build_cache
    from kbcoref.cache_build.request import Request

    path = cache_to_build(cache)
    request = Request(
        path,
        dumps=dumps or (),
        documents=documents or (),
        top=top,
        min_sitelinks=min_sitelinks,
        sparql=sparql,
        wikipedia=wikipedia,
        contact=contact,
        timeout=timeout,
        refresh=refresh,
        parser=parser,
        lexicons=lexicons or (),
        query=query,
    )
    with _observer() as observer:
        outcome = build_cache(request, observer)
    _report(outcome, path)


@app.command()
def lookup(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Case, accents and punctuation do not matter.")],
    cache: Cache = None,
    limit: Annotated[
        int, option("--limit", "N", None, "Show at most N records from each cache (10).", min=1, max=10**9)
    ] = 10,
    as_json: Json = False,
) -> None:
    """Show what is known of a name, and from where.

    Example: kbcoref cache lookup "America Online"
    """
    with _stores(cache) as stores:
        entities = inspection.entities_named(name, stores, limit)
    word = _word_facts(name)
    if as_json:
        print(json.dumps({"name": name, "entities": entities, "word": word}, ensure_ascii=False))
        return
    _show_entities(entities)
    for fact in word:
        print(f"As a {fact['kind']}: {fact['value']} ({fact['source']})")
    if not entities and not word:
        say(f"Nothing is known of {name!r}.")


@app.command()
def info(cache: Cache = None, as_json: Json = False) -> None:
    """Show each cache's size, sources, licences and format version."""
    with _stores(cache) as stores:
        *own, starter = map(inspection.summary, stores)
    if as_json:
        print(json.dumps({"user": own[0] if own else None, "starter": starter}, ensure_ascii=False))
        return
    if own:
        _show_summary("Your cache", own[0])
    else:
        print(f"Your cache: none yet. `kbcoref cache build` would make {cache_to_build()}\n")
    _show_summary("The starter cache", starter)
    print(
        f"The starter cache also lists nouns and given names. Its notices: {STARTER.with_name('NOTICE.md')}"
    )


@contextmanager
def _stores(cache: Path | None) -> Iterator[list[Store]]:
    """The user's cache, if there is one, and then the starter cache."""
    own = find_user_cache(cache)
    stores = [*([Store(own)] if own else []), Store(STARTER, immutable=True)]
    try:
        yield stores
    finally:
        for store in stores:
            store.close()


def _word_facts(name: str) -> list[dict[str, str]]:
    """What the starter cache's lists say of the word itself."""
    from kbcoref.knowledge.lookup import Knowledge

    knowledge, word, facts = Knowledge(Options(starter_only=True)), plain(name), []
    if knowledge.is_given_name(word):
        gender = knowledge.given_name_gender(word) or "of any gender"
        facts.append({"kind": "given name", "value": gender, "source": "names"})
    if places := knowledge.demonym_places(word):
        facts.append({"kind": "demonym", "value": "; ".join(places), "source": "demonyms"})
    return facts


def _build_starter(path: Path | None, wordnet: Path | None) -> None:
    from kbcoref.cache_build.starter import build_starter

    if path and path.exists():
        with Store(path) as old:
            if not old.has_source("wordnet"):
                raise UsageError(
                    f"{path} is a cache of your own, which --starter would replace. Choose a new file."
                )
    say(f"Built the starter cache {build_starter(path, wordnet)}.")


def _report(outcome: Outcome, path: Path) -> None:
    changes = ", ".join(
        f"{count:,} from {source}" for source, count in sorted(outcome.changed.items()) if count
    )
    say(f"Records stored in {path}: {changes}." if changes else f"Nothing new was stored in {path}.")
    if changes and path != cache_to_build():
        say(f"To use them, give the other commands --cache {path}")
    for error in outcome.errors:
        complain(error)
    if outcome.errors:
        raise typer.Exit(1)


def _show_entities(entities: list[dict[str, Any]]) -> None:
    for entity in entities:
        console().print(entity["label"], style="bold", soft_wrap=True)
        for record in entity["records"]:
            popularity = "" if record["popularity"] is None else f"popularity {record['popularity']}"
            about = ", ".join(filter(None, [record["id"], record["date"], popularity]))
            console().print(f"  {about}", style="cyan", soft_wrap=True)
            values: dict[str, list[str]] = {}
            for fact in record["facts"]:
                values.setdefault(fact["kind"], []).append(fact["value"])
            for kind, listed in (values | {"same as": record["same_as"]}).items():
                if listed:
                    print(f"    {kind:<12} {'; '.join(listed)}")
        print()


def _show_summary(title: str, summary: dict[str, Any]) -> None:
    print(f"{title}: {summary['path']}")
    size = f"{summary['bytes'] / 1e6:,.1f} MB"
    print(f"  format version {summary['format_version']}, {size}, {summary['names']:,} names")
    for source in summary["sources"]:
        print(f"  {source['source']:<10} {source['records']:>10,} records   licence: {source['licence']}")
    for path in summary["unfinished_builds"]:
        print(f"  A build has not finished. Run it again, or delete its working file {path}")
    print()


class _Speaker(Observer):
    """A bar on a terminal. In a log, a line now and then."""

    def __init__(self, bar: Progress | None) -> None:
        self._bar = bar
        self._task = ""
        self._said_at = 0.0

    def progress(self, task: str, done: int, total: int) -> None:
        if self._bar:
            if task != self._task:
                for old in self._bar.task_ids:
                    self._bar.remove_task(old)
                self._bar.add_task(task)
            self._bar.update(self._bar.task_ids[0], completed=done, total=total or None)
        elif task != self._task or time.monotonic() - self._said_at > _SECONDS_BETWEEN_LOG_LINES:
            say(f"{task}: {done / total:.0%}" if total else task)
            self._said_at = time.monotonic()
        self._task = task

    def note(self, message: str) -> None:
        say(message)

    def warn(self, message: str) -> None:
        warn(message)


@contextmanager
def _observer() -> Iterator[Observer]:
    from rich import progress as bars

    task = bars.TextColumn("{task.description}", markup=False)
    columns = (task, bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeRemainingColumn())
    try:
        if sys.stderr.isatty():
            with bars.Progress(*columns, console=console(stderr=True), transient=True) as bar:
                yield _Speaker(bar)
        else:
            yield _Speaker(None)
    except KeyboardInterrupt:
        say("Stopped. The same command carries on from here.")
        raise
