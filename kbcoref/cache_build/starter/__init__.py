"""Build the cache that ships with the package. The same sources give the same bytes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from kb_cache import STARTER
from kbcoref.cache_build.sources.wordnet import WordNet
from kbcoref.cache_build.starter import lists
from kbcoref.cache_build.starter.merging import Merger
from kbcoref.drafts import drafted
from kbcoref.errors import CacheError
from kbcoref.knowledge.claims import ClaimReader
from kbcoref.knowledge.names import NameLists
from kbcoref.knowledge.nouns import Nouns
from kbcoref.knowledge.places import Gazetteer
from kbcoref.knowledge.record import Record
from kbcoref.knowledge.store import Store, fold
from kbcoref.knowledge.store.writer import Writer
from kbcoref.options import StrPath
from kbcoref.overwriting import check_replaceable

# These stand beside the store's own tables.
_TABLES = {
    "senses": (
        "number INTEGER PRIMARY KEY, name TEXT UNIQUE, words TEXT, parents TEXT, kind TEXT, gender TEXT"
    ),
    "nouns": "noun TEXT PRIMARY KEY, senses TEXT",
    "gendered_nouns": "noun TEXT PRIMARY KEY, gender TEXT",
    "ordinary_words": "word TEXT PRIMARY KEY",
    "given_names": "name TEXT PRIMARY KEY, bearers INTEGER, percent_female INTEGER",
    "nicknames": "name TEXT, nickname TEXT, PRIMARY KEY (name, nickname)",
    "demonyms": "word TEXT, place TEXT, source TEXT, PRIMARY KEY (word, place, source)",
}


def build_starter(path: StrPath | None = None, wordnet_folder: StrPath | None = None) -> Path:
    """Write it to `path`, or over the shipped one. The old file stays until the new one is whole."""
    target = Path(path or STARTER)
    if not _is_cache(target):
        check_replaceable(target)
    given_names = lists.given_names()
    wordnet = WordNet(wordnet_folder)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with drafted(target) as draft, Writer(draft) as writer:
            writer.put(wordnet.records())
            _write_words(writer, wordnet, given_names)
            writer.put(_joined_records(wordnet, draft))
            writer.compact()
    except OSError as error:
        raise CacheError(f"Cannot write {target}: {error.strerror}. Choose another path.") from error
    return target


def _is_cache(path: Path) -> bool:
    with suppress(CacheError), Store(path):
        return True
    return False


def _joined_records(wordnet: WordNet, first_draft: Path) -> list[Record]:
    """The first draft holds the words and WordNet's things, by which the other sources are read."""
    with Store(first_draft) as store:
        names = NameLists(store.query)
        reader = ClaimReader(
            store.get, Nouns(store.query), lambda word: names.demonyms.get(fold(word), ()), names.is_ordinary
        )
        merger = Merger(reader, Gazetteer(store, lambda word: [place for place, _ in names.places(word)]))
        merger.add(wordnet.records())
        merger.add([*lists.countries(wordnet.countries()), *lists.cities()])
        things = lists.todays_things()
        for source in ("well-known", "wikidata", "wikipedia", "executive"):
            merger.add(record for record in things if record.source == source)
        return list(merger.records())


def _write_words(writer: Writer, wordnet: WordNet, given_names: dict[str, tuple[int, int]]) -> None:
    demonyms = {(fold(word), place, "demonyms") for word, places in lists.demonyms() for place in places}
    demonyms |= {(fold(word), place, "wordnet") for word, places in wordnet.demonyms() for place in places}
    senses = (
        (s.number, s.name, "|".join(s.words), " ".join(map(str, s.parents)), s.kind, s.gender)
        for s in wordnet.senses()
    )
    nouns = ((noun, " ".join(f"{n}:{count}" for n, count in counts)) for noun, counts in wordnet.nouns())
    _fill(writer, "senses", senses)
    _fill(writer, "nouns", nouns)
    _fill(writer, "gendered_nouns", lists.gendered_nouns())
    _fill(writer, "ordinary_words", ((word,) for word in wordnet.ordinary_words() if word.isalpha()))
    _fill(writer, "given_names", ((name, *figures) for name, figures in given_names.items()))
    _fill(writer, "nicknames", lists.nicknames())
    _fill(writer, "demonyms", demonyms)


def _fill(writer: Writer, table: str, unsorted: Iterable[Sequence[object]]) -> None:
    rows = sorted(map(tuple, unsorted))
    with writer.transaction():
        writer.db.execute(f"CREATE TABLE {table} ({_TABLES[table]}) WITHOUT ROWID")
        writer.db.conn.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
