"""PDF files that hold text: their pages run together, without page numbers and running heads."""

from __future__ import annotations

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import hypot
from typing import IO, Any

from kbcoref.errors import InputError
from kbcoref.formats.omissions import ASIDE, FLOW, MARGINS, UNREAD, Part, assembled, is_note_mark
from kbcoref.formats.unpacking import check_unpacked
from kbcoref.inputs import InputDocument
from kbcoref.limits import PDF_PAGE_BYTES, PDF_PAGES, check_length

_PAGE_NUMBER = re.compile(r"(?i)[-–— ]*(?:page )?(\d{1,4})(?: ?(?:of|/) ?\d{1,4})?[-–— ]*")
_HEADING = re.compile(r"(?i)(?:chapter|part|section|letter|question) \w+\D*$")
_CAPTION = re.compile(r"(?:Fig(?:ure|\.)|Table|Photo|Plate) ?[\d.]*\d[.:]")
_NOTE = re.compile(r"\d{1,3}(?![\d,])|[*†‡]+")
_ENDS = (".", "?", "!", '"', "”")
# The share of a page's height, at its top and at its foot, in which running heads stand.
_MARGIN = 0.12
_OCR = "If it is a scan, run OCR on it, as with `ocrmypdf`."

# Without a handler, what the library has repaired would be printed among our messages.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


@dataclass(slots=True)
class _Line:
    text: str = ""
    # Its baseline, from 0 at the page's foot to 1 at its top, and the size of its type by the same measure.
    height: float = 0
    size: float = 0
    kind: str = FLOW


def read(stream: IO[bytes], name: str, document_id: str) -> InputDocument:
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
        raise InputError(f"{name}: this PDF file holds no text. {_OCR}")
    _mark_margins(pages)
    for page in pages:
        _mark_notes([line for line in page if line.kind == FLOW])
    parts = [Part(line.text, line.kind) for page in pages for line in page]
    if empty := [n for n, page in enumerate(pages, 1) if all(line.kind == MARGINS for line in page)]:
        problem = f"no text was found on {len(empty)} of its {len(pages)} pages, such as page {empty[0]}."
        parts.append(Part(f"{problem} {_OCR}", UNREAD))
    return assembled(document_id, parts, "\n")


def _too_large(name: str, what: str) -> InputError:
    return InputError(f"{name}: this PDF file is over a limit ({what}). Split it, or use `pdftotext`.")


def _pages(stream: IO[bytes], name: str) -> Iterator[list[_Line]]:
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
        lines = _lines(page)
        check_length(name, characters := characters + sum(len(line.text) for line in lines))
        yield lines


def _lines(page: Any) -> list[_Line]:
    lines, box = [_Line()], page.mediabox

    def add(text: str, outer: list[float], inner: list[float], _: Any, points: float) -> None:
        height = (inner[4] * outer[1] + inner[5] * outer[3] + outer[5] - box.bottom) / (box.height or 1)
        size = points * hypot(*inner[2:4]) * hypot(*outer[2:4]) / (box.height or 1)
        for number, piece in enumerate(text.split("\n")):
            lines.extend([_Line()] * bool(number))
            line = lines[-1]
            if height > line.height and size < line.size and is_note_mark(piece, line.text.rstrip()):
                continue
            if piece.strip() and size > line.size:
                line.height, line.size = height, size
            line.text += piece

    page.extract_text(visitor_text=add)
    return [_Line(line.text.rstrip(), line.height, line.size) for line in lines if line.text.strip()]


def _mark_margins(pages: list[list[_Line]]) -> None:
    """To recur is not enough, as letters and forms do that too. It must stand off, or break a sentence."""
    alike: defaultdict[object, list[tuple[_Line, bool]]] = defaultdict(list)
    for number, page in enumerate(pages, 1):
        for line in page[:2] + page[2:][-2:]:
            if counted := _PAGE_NUMBER.fullmatch(line.text.strip()):
                alike[int(counted[1]) - number].append((line, False))
    for distance, found in alike.items():
        for line, _ in found if distance == 0 or len(found) >= min(3, max(2, len(pages))) else ():
            line.kind = MARGINS
    alike.clear()
    before = "."
    for page in filter(None, ([line for line in page if line.kind == FLOW] for page in pages)):
        blocks = _blocks(page)
        ends = blocks[:1] + blocks[-1:] if blocks[1:] else []
        edges = [line for block in ends if len(block) < 3 for line in block]
        for line in edges:
            if not _MARGIN < line.height < 1 - _MARGIN:
                alike[re.sub(r"\d+", "0", line.text)].append((line, True))
        if page[1:] and not any(page[0] is line for line in edges):
            alike[page[0].text].append((page[0], not before.endswith(_ENDS) and page[1].text[0].islower()))
        before = page[-1].text
    for found in alike.values():
        if len(found) > 1 and sum(is_off for _, is_off in found) >= len(found) / 3:
            is_sure = len(found) > 2 and len({line.text for line, _ in found}) == 1
            for line, _ in found:
                if is_sure or not _HEADING.match(line.text):
                    line.kind = MARGINS if is_sure and not line.text.endswith((*_ENDS, ",")) else ASIDE


def _blocks(lines: list[_Line]) -> list[list[_Line]]:
    """A gap or another size of type parts them."""
    blocks = [lines[:1]]
    for above, line in pairwise(lines):
        if abs(above.height - line.height) > 2 * line.size or abs(above.size - line.size) > line.size / 10:
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def _mark_notes(lines: list[_Line]) -> None:
    """Captions; and at the foot, small print, and notes whose marks cling to a word above."""
    blocks, at_foot = _blocks(lines), True
    sizes = Counter({0.0: 0})
    for line in lines:
        sizes[line.size] += len(line.text) * (line.height > 0.3)
    for place in reversed(range(1, len(blocks))):
        first, above = blocks[place][0], [line for block in blocks[:place] for line in block]
        note = _NOTE.match(first.text) if at_foot else None
        mark = note and re.compile(rf"(?:(?<=[^\W\d_]{{3}})|(?<=[^\W\d_][.,;”])){re.escape(note[0])}(?!\w)")
        marked = [line for line in above if mark and mark.search(line.text)]
        at_foot &= first.height < 0.5 and bool(marked or first.size < 0.9 * sizes.most_common(1)[0][0])
        for line in blocks[place] if at_foot or _CAPTION.match(first.text) else ():
            line.kind = ASIDE
        if at_foot and mark and marked:
            marked[0].text = mark.sub("", marked[0].text, count=1)
