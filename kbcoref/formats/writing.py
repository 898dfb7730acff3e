"""Turn results into the text of an output file."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from kbcoref.document import Document
from kbcoref.errors import UsageError
from kbcoref.formats import conll, conllu, e2e, gap, json_lines, json_results, mention_rows
from kbcoref.formats.cells import check_parquet
from kbcoref.formats.chunks import CHUNK_WORDS, check_chunk_words, chunks
from kbcoref.inputs import InputDocument

# Each output format, with the suffix of its files.
OUTPUT_FORMATS = {
    "pretty": ".chains.txt",
    "json": ".json",
    "text": ".txt",
    "html": ".html",
    "e2e": ".jsonl",
    "conll": ".conll",
    "conllu": ".conllu",
    "gap": ".tsv",
    "csv": ".csv",
    "parquet": ".parquet",
    "chunks": ".chunks.jsonl",
}
_PLAIN_WRITERS = {"e2e": e2e.write, "conll": conll.write, "gap": gap.write}


@dataclass(frozen=True, slots=True)
class Writer:
    """A file is its opening, a piece for each document, and its closing. A worker can make the pieces."""

    format: str
    # For "pretty". `colours` is one of Rich's colour systems.
    explain: bool = False
    titles: bool = False
    colours: Any = None
    width: int = 100
    # For "chunks".
    chunk_words: int = CHUNK_WORDS
    # For "json".
    reasons: bool = True

    def __post_init__(self) -> None:
        check_chunk_words(self.chunk_words)
        if self.format not in OUTPUT_FORMATS:
            choices = ", ".join(OUTPUT_FORMATS)
            raise UsageError(f"There is no output format {self.format!r}. Choose from: {choices}.")
        if self.format == "parquet":
            check_parquet()

    def opening(self) -> str:
        if self.format == "csv":
            return mention_rows.heading()
        if self.format != "html":
            return ""
        from kbcoref.rendering import html

        return html.page_start()

    def closing(self) -> str:
        if self.format != "html":
            return ""
        from kbcoref.rendering import html

        return html.page_end()

    @contextmanager
    def finished(self, draft: Path) -> Iterator[Path]:
        """The file that a whole draft becomes. For a format that is text, it is the draft itself."""
        if self.format != "parquet":
            yield draft
            return
        whole = draft.with_suffix(".whole")
        try:
            mention_rows.draft_to_parquet(draft, whole)
            yield whole
        finally:
            whole.unlink(missing_ok=True)

    def piece(self, source: InputDocument, result: Document, number: int = 1) -> str:
        """`number` is the document's place in the file, counted from 1."""
        gap_before = "\n" if number > 1 else ""
        match self.format:
            case "pretty":
                return gap_before + self._pretty(result, self.titles or source.format != "text")
            case "json":
                return json_results.write(source, result, reasons=self.reasons)
            case "text":
                return gap_before + result.resolved_text
            case "html":
                from kbcoref.rendering import html

                return html.section(result)
            case "csv":
                return mention_rows.as_csv(result)
            case "parquet":
                return mention_rows.as_draft(result)
            case "chunks":
                return "".join(json_lines.dump(asdict(chunk)) for chunk in chunks(result, self.chunk_words))
            case "conllu":
                return conllu.write(source, result, number)
        return _PLAIN_WRITERS[self.format](source, result)

    def _pretty(self, result: Document, title: bool) -> str:
        from rich.console import Console

        from kbcoref.rendering.terminal import render

        stream = io.StringIO()
        console = Console(
            file=stream, width=self.width, color_system=self.colours, force_terminal=bool(self.colours)
        )
        console.print(render(result, explain=self.explain, title=title), soft_wrap=True)
        return stream.getvalue()
