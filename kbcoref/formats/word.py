"""Word files: the paragraphs of the body in order, with tracked changes accepted."""

from __future__ import annotations

from collections.abc import Iterator
from typing import IO, Any

from kbcoref.errors import InputError
from kbcoref.formats.unpacking import check_unpacked
from kbcoref.limits import MARKUP_CHARACTERS

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {
    f"{_WORD}{tag}": text for tag, text in (("tab", "\t"), ("br", "\n"), ("cr", "\n"), ("noBreakHyphen", "-"))
}
# Deleted and moved words, tab stops, and the copy of a text box that is kept for older programs.
_LEFT_OUT = {
    *(f"{_WORD}{tag}" for tag in ("del", "moveFrom", "pPr")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}


def read(stream: IO[bytes], name: str) -> str:
    try:
        _check_archive(stream, name)
        import docx

        return "\n\n".join(filter(None, _paragraphs(docx.Document(stream).element.body)))
    except (InputError, MemoryError):
        raise
    except ImportError:
        raise InputError(f"{name}: Word files need an extra. Run: pip install 'kbcoref[documents]'") from None
    except Exception as error:  # the libraries have no one error for a damaged file
        raise InputError(f"{name}: this is no whole Word file ({error}). Save it again as .docx.") from None


def _check_archive(stream: IO[bytes], name: str) -> None:
    import zipfile

    with zipfile.ZipFile(stream) as archive:
        parts = archive.infolist()
        if not any(part.filename.startswith("word/") for part in parts):
            raise InputError(
                f"{name}: this zip archive is no Word file. Unpack it, or save it as .docx, CSV or text."
            )
        check_unpacked(name, sum(part.file_size for part in parts))
        if (
            sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
            > MARKUP_CHARACTERS
        ):
            raise InputError(
                f"{name}: unpacked, its XML is larger than the limit of {MARKUP_CHARACTERS:,} bytes. "
                "Split it, or save it as plain text."
            )
        # This reads in small pieces, so a part that understates its size is found without being held.
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(f"{damaged} is damaged")


def _paragraphs(element: Any) -> Iterator[str]:
    """Those in tables and content controls too. A text box follows the paragraph that holds it."""
    for child in element:
        if child.tag == f"{_WORD}p":
            boxes: list[Any] = []
            yield "".join(_words(child, boxes)).strip()
            for box in boxes:
                yield from _paragraphs(box)
        elif child.tag not in _LEFT_OUT:
            yield from _paragraphs(child)


def _words(element: Any, boxes: list[Any]) -> Iterator[str]:
    """The library's own `text` would leave out insertions, fields and content controls."""
    for child in element:
        if child.tag == f"{_WORD}t":
            yield child.text or ""
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag]
        elif child.tag == f"{_WORD}txbxContent":
            boxes.append(child)
        elif child.tag not in _LEFT_OUT:
            yield from _words(child, boxes)
