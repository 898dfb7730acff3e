"""What a build has done already, kept in the cache so that it is committed with the records."""

from __future__ import annotations

from datetime import UTC, datetime

from kbcoref.knowledge.store.writer import Writer


def today() -> str:
    return datetime.now(UTC).date().isoformat()


class Journal:
    """The answers that one service, or the reading of dumps, has given. A failure is never entered."""

    def __init__(self, writer: Writer, service: str) -> None:
        self._writer = writer
        self._service = service

    def get(self, question: str) -> str | None:
        sql = "SELECT answer FROM answers WHERE service = ? AND question = ?"
        row = self._writer.db.execute(sql, [self._service, question]).fetchone()
        return row[0] if row else None

    def put(self, question: str, answer: str) -> None:
        self._change("REPLACE INTO answers VALUES (?, ?, ?, ?)", question, answer, today())

    def forget(self, question: str) -> None:
        self._change("DELETE FROM answers WHERE service = ? AND question = ?", question)

    def forget_all(self) -> None:
        self._change("DELETE FROM answers WHERE service = ?")

    def _change(self, sql: str, *values: str) -> None:
        with self._writer.transaction():
            self._writer.db.execute(sql, [self._service, *values])
