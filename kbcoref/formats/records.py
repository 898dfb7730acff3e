"""The lines of one document, which remember where they came from."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import PurePath

from kbcoref.errors import InputError
from kbcoref.formats.unpacking import unpacked_name


@dataclass(slots=True)
class Record:
    """What a format cuts out of a file for one document. One bad record spoils no other."""

    # The file as messages name it, and its name within the folder that was given.
    file: str
    name: str
    # Which document of the file this is, and its first line, both counted from 1.
    number: int
    line: int
    lines: list[str]
    # Whether to read the gold labels. Resolving does not, so a fault in them cannot stop it.
    labels: bool = True
    # The fields that the user named for its text and its id.
    text_field: str | None = None
    id_field: str | None = None

    @property
    def default_id(self) -> str:
        """For a document that does not name itself."""
        name = unpacked_name(self.name)
        stem = name.removesuffix(PurePath(name).suffix)
        return stem if self.number == 1 else f"{stem}-{self.number}"

    def error(self, problem: str, offset: int = 0) -> InputError:
        return InputError(f"{self.file}, line {self.line + offset}: {problem}")


def shown(value: object) -> str:
    """A piece of the user's file, short enough for a message."""
    quoted = repr(value)
    return quoted if len(quoted) <= 40 else quoted[:39] + "…"
