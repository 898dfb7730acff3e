"""The store as a program sees it."""

from __future__ import annotations

import sqlite3
import uuid
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

from kbcoref.document import Document
from kbcoref.entities.decisions import DecisionsSource, read_decisions
from kbcoref.entities.model import CollectionEntity, Doubt
from kbcoref.entities.sightings import storable
from kbcoref.entities.store import adding, deciding, files, views
from kbcoref.entities.store.adding import Findings
from kbcoref.entities.store.filling import fill
from kbcoref.entities.store.ledger import Ledger
from kbcoref.errors import InputError, StoreError, UsageError, writing
from kbcoref.options import StrPath

MOST_DOUBTS = 200
WAIT_SECONDS = 10.0


class EntityStore:
    """The entities of a collection that grows. Each change is made whole or not at all.

    A missing file is made, unless `create` is False. A change waits for another writer for `wait` seconds.
    With None for a path, the store lasts until it is closed.
    """

    def __init__(self, path: StrPath | None, *, create: bool = True, wait: float = WAIT_SECONDS) -> None:
        self.path = None if path is None else Path(path).expanduser()
        self._name = "the temporary store" if path is None else path
        if self.path and self.path.exists() and not self.path.is_file():
            raise UsageError(f"{path} is a folder or a device. A store is one file: give its name.")
        if self.path and not self.path.exists():
            if not create:
                raise StoreError(
                    f"{path}: there is no such store. Check the path, or add documents to make it."
                )
            with writing(path):
                self.path.parent.mkdir(parents=True, exist_ok=True)
        with files.explained(self._name):
            self._database = files.connect(self.path, wait)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """All the changes within are made together, and no other writer comes between them."""
        with files.explained(self._name):
            if not self._database.in_transaction:
                # With this journal, readers see the last whole state while a writer works.
                self._database.execute("PRAGMA journal_mode = WAL")
            with files.transaction(self._database):
                self._database.execute(
                    "INSERT OR IGNORE INTO _about VALUES ('identity', ?)", (uuid.uuid4().hex,)
                )
                yield

    @contextmanager
    def _reading(self) -> Iterator[Ledger]:
        with files.explained(self._name), files.transaction(self._database, "DEFERRED"):
            yield Ledger(self._database)

    def add(self, results: Iterable[Document]) -> dict[str, int]:
        """Add or refresh documents, by their ids. Gives how many were "added", "refreshed" and "unchanged".

        Resolve with `singletons=True`, or a name that a document has only once is missed.
        """
        if isinstance(results, Document | str):
            raise UsageError("add() takes a list or another iterable of results. Put [ and ] around one.")
        names = Names()
        return self.add_findings(names.checked(Findings.of(_result(result))) for result in results)

    def add_findings(
        self, found: Iterable[Findings], warn: Callable[[str], None] = warnings.warn
    ) -> dict[str, int]:
        counts = Counter(dict.fromkeys((adding.ADDED, adding.REFRESHED, adding.UNCHANGED), 0))
        with self.changing():
            for batch in adding.batches(found, lambda findings: len(findings.text)):
                counts.update(adding.add_batch(Ledger(self._database), batch, warn))
        return dict(counts)

    def remove(self, *documents: str) -> None:
        """An entity that has no other mention goes too. Only the same text can get its id again."""
        with self.changing():
            ledger, names = Ledger(self._database), dict.fromkeys(map(storable, documents))
            for name in names:
                if not ledger.value("SELECT 1 FROM documents WHERE id = ?", name):
                    raise InputError(
                        f"{self._name} has no document {name!r}. Give the id that its mentions show."
                    )
            ledger.remove_documents(names)
            ledger.settle()

    def decide(self, decisions: DecisionsSource) -> int:
        """Merge, split, drop and rename as a file or a list says. Gives how many decisions were new."""
        listed = read_decisions(decisions)
        with self.changing():
            return deciding.decide(Ledger(self._database), listed)

    def identify(self, result: Document) -> Document:
        """The same result, with the store's entity on each named chain. The store must hold its text."""
        with self._reading() as ledger:
            return views.identified(ledger, _result(result))

    def add_and_identify(self, results: Sequence[Document]) -> list[Document]:
        """A text without an id is not added if the store holds it under any."""
        with self.changing():
            ledger = Ledger(self._database)
            self.add(
                [
                    one
                    for one in results
                    if not (adding.is_nameless(one.id) and views.document_with(ledger, one))
                ]
            )
            return [self.identify(result) for result in results]

    def documents(self) -> list[str]:
        with self._reading() as ledger:
            return [name for (name,) in ledger.sql("SELECT id FROM documents ORDER BY id")]

    def entities(self) -> list[CollectionEntity]:
        """The most mentioned first."""
        with self.viewing() as stored:
            found, texts = list(stored), dict(stored.texts())
        for entity in found:
            entity.texts.update(
                (m.document, texts[m.document]) for m in entity.mentions if m.document in texts
            )
        return found

    def entity(self, entity_id: str) -> CollectionEntity | None:
        """An old id leads to the entity that it was merged into. None if it is unknown, dropped or gone."""
        with self._reading() as ledger:
            number = ledger.number_of(storable(entity_id))
            return None if number is None else views.StoredEntities(ledger).get(str(ledger.thing(number).id))

    def doubts(self, most: int = MOST_DOUBTS) -> list[Doubt]:
        """The merges and near misses that are likeliest to be wrong."""
        with self._reading() as ledger:
            return list(views.doubts(ledger, most))

    @contextmanager
    def viewing(self) -> Iterator[views.StoredEntities]:
        """The entities of one moment, whatever is written meanwhile, without holding them all in memory."""
        with self._reading() as ledger:
            yield views.StoredEntities(ledger)

    def has_source(self, document_id: str, source: str) -> bool:
        """Whether that document was resolved from what `source` is the digest of."""
        query = "SELECT 1 FROM _sources WHERE document = ? AND source = ?"
        with files.explained(self._name):
            return bool(self._database.execute(query, (storable(document_id), source)).fetchone())

    def identity(self) -> str:
        """Tells it from any other store, even one that is later made under its name."""
        query = "SELECT value FROM _about WHERE key = 'identity'"
        with self._reading() as ledger:
            found = ledger.value(query)
        if found is None:
            with self.changing():
                found = Ledger(self._database).value(query)
        return str(found)

    def revision(self) -> str:
        """Differs after a decision, which may change the ids of a text that is stored already."""
        identity = self.identity()
        with self._reading() as ledger:
            return f"{identity} {ledger.value('SELECT count(*) FROM decisions')}"

    def fill(self, entities: Sequence[CollectionEntity]) -> None:
        """Make an empty store hold what `find_entities` gave."""
        with files.explained(self._name), files.transaction(self._database):
            fill(Ledger(self._database), entities)

    def copy_to(self, path: Path) -> None:
        """The copy is an export until it is changed, so a later export may replace it."""
        with closing(sqlite3.connect(path, isolation_level=None)) as copy:
            self._database.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            copy.execute("DELETE FROM _about WHERE key = 'identity'")


class Names:
    """Guards a run against two texts with one id, of which the second would replace the first."""

    def __init__(self) -> None:
        self._digests: dict[str, str] = {}

    def is_repeated(self, document_id: str, text: str) -> bool:
        name, digest = adding.stored_name(document_id, text), adding.digest_of(text)
        if self._digests.get(name, digest) != digest:
            raise InputError(
                f"{document_id}: another text has this id too. A store needs each to have its own."
            )
        is_repeated = name in self._digests
        self._digests[name] = digest
        return is_repeated

    def checked(self, findings: Findings) -> Findings:
        self.is_repeated(findings.id, findings.text)
        return findings


def _result(given: object) -> Document:
    if not isinstance(given, Document):
        raise UsageError(f"A store takes results, not {type(given).__name__}. Resolve the text first.")
    return given
