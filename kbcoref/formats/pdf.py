"""PDF files that hold text: their pages run together, without page numbers and running heads."""

from __future__ import annotations

import logging
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO

from kbcoref.errors import InputError
from kbcoref.formats.unpacking import check_unpacked
from kbcoref.limits import PDF_PAGE_BYTES, PDF_PAGES, check_length

_PAGE_NUMBER = re.compile(r"(?i)[-–— ]*(?:page )?(\d{1,4})(?: ?(?:of|/) ?\d{1,4})?[-–— ]*")
# A running head or foot is among this many lines at a page's edge.
_MARGIN_LINES = 2

# Without a handler, what the library has repaired would be printed among our messages.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read(stream: IO[bytes], name: str) -> str:
    try:
        from pypdf.errors import FileNotDecryptedError, LimitReachedError
    except ImportError:
        raise InputError(f"{name}: PDF files need an extra. Run: pip install 'kbcoref[documents]'") from None
    try:
        pages = list(_pages(stream, name))
    except (InputError, MemoryError):
        raise
    except FileNotDecryptedError:
        raise InputError(f"{name}: this PDF file needs a password. Save a copy without one.") from None
    except LimitReachedError as error:
        raise _too_large(name, str(error).rstrip(".")) from None
    except Exception as error:  # the library has no one error for a damaged file
        raise InputError(f"{name}: this is no whole PDF file ({error}). Save or fetch it again.") from None
    if not any(pages):
        raise InputError(
            f"{name}: this PDF file holds no text. If it is a scan, run OCR on it, as with `ocrmypdf`."
        )
    return "\n".join(_without_margins(pages))


def _too_large(name: str, what: str) -> InputError:
    return InputError(f"{name}: this PDF file is over a limit ({what}). Split it, or use `pdftotext`.")


def _pages(stream: IO[bytes], name: str) -> Iterator[list[str]]:
    from pypdf import PdfReader

    pages = PdfReader(stream).pages
    if len(pages) > PDF_PAGES:
        raise _too_large(name, f"{PDF_PAGES:,} pages")
    unpacked = characters = 0
    for number, page in enumerate(pages, 1):
        contents = page.get_contents()
        size = 0 if contents is None else len(contents.get_data())
        if size > PDF_PAGE_BYTES:
            raise _too_large(name, f"page {number} unpacks to more than {PDF_PAGE_BYTES:,} bytes")
        check_unpacked(name, unpacked := unpacked + size)
        text = page.extract_text()
        check_length(name, characters := characters + len(text))
        yield [line.rstrip() for line in text.strip().splitlines()]


def _without_margins(pages: list[list[str]]) -> Iterator[str]:
    """A running head stands on most pages, or on most left or right ones, and differs only in its numbers."""
    counts = Counter(
        shape
        for number, page in enumerate(pages, 1)
        for shape in {_shape(line, number) for line in page[:_MARGIN_LINES] + page[-_MARGIN_LINES:]}
    )

    def is_margin(line: str, number: int) -> bool:
        shape = _shape(line, number)
        runs = counts[shape] >= max(2, len(pages) // 3) and not line.endswith((".", "?", "!", '"', "”"))
        return runs or shape == 0

    for number, page in enumerate(pages, 1):
        first, stop = 0, len(page)
        while first < min(_MARGIN_LINES, stop - 1) and is_margin(page[first], number):
            first += 1
        while stop > max(first + 1, len(page) - _MARGIN_LINES) and is_margin(page[stop - 1], number):
            stop -= 1
        yield from page[first:stop]


def _shape(line: str, page: int) -> str | int:
    """What stays the same from page to page. For a bare number, that is its distance from the page's."""
    number = _PAGE_NUMBER.fullmatch(line)
    return int(number[1]) - page if number else re.sub(r"\d+", "0", line.strip())
