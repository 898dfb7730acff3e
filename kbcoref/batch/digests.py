"""What a result was made from, told by content and not by names or times."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Set
from dataclasses import asdict, replace
from pathlib import Path

from kbcoref.formats.stored_results import is_resolved
from kbcoref.formats.writing import Writer
from kbcoref.inputs import InputDocument
from kbcoref.loading import file_stamps
from kbcoref.options import Options, lexicon_parts
from kbcoref.version import __version__

# To read a larger cache would hold up the start of every run, so its size and time stand for it.
_MOST_BYTES_READ = 256 << 20


def of_value(value: object) -> str:
    return hashlib.blake2b(repr(value).encode(errors="backslashreplace"), digest_size=12).hexdigest()


def of_source(document: InputDocument, settings: str) -> str:
    """All that decides a document's chains. A table's other columns do not."""
    return of_value((settings, document if is_resolved(document) else replace(document, original=None)))


def of_file(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:24]


def of_settings(options: Options, writer: Writer | None = None) -> str:
    """All but the documents that decides what is written."""
    files = [
        of_file(path) if path.is_file() and size <= _MOST_BYTES_READ else (size, time)
        for path, (size, time) in file_stamps(options).items()
    ]
    lexicon = [dict(part) for part in lexicon_parts(options.lexicon) if isinstance(part, Mapping)] or None
    others = replace(options, cache=None, lexicon=lexicon, weights=None, threads=None)
    return of_value(
        json.dumps([__version__, asdict(others), writer and asdict(writer), files], default=_plain)
    )


def _plain(value: object) -> object:
    """A set's own order differs from run to run."""
    return sorted(map(repr, value)) if isinstance(value, Set) else repr(value)
