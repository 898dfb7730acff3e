"""How much kbcoref takes. docs/text.md gives these figures to users."""

from kbcoref.errors import InputError

# A longer document is refused: this is over twenty novels, and several gigabytes of memory.
DOCUMENT_CHARACTERS = 20_000_000
# One line, or the lines of one document with its labels and other fields, after any unpacking.
RECORD_CHARACTERS = 100_000_000
RECORD_LINES = 5_000_000
# How far to look for the end of a line that is too long, in order to go on after it.
SKIPPED_CHARACTERS = 1_000_000_000
# A page, a message or subtitles as saved, and the XML of a Word file. Parsing takes many times as much.
MARKUP_CHARACTERS = 50_000_000
# A Word or PDF file with its pictures, both packed and unpacked, and Parquet that is packed or piped.
UNPACKED_BYTES = 250_000_000
PDF_PAGES = 10_000
PDF_PAGE_BYTES = 10_000_000
# Python copies nested values to a worker by recursion.
JSON_DEPTH = 100

# The rest are met by cutting, never by refusing. They keep time linear and memory flat.
# A longer paragraph is parsed in parts, cut between sentences where it has any.
BLOCK_CHARACTERS = 6_000
# A longer sentence is treated as several.
SENTENCE_TOKENS = 2_000
# The parser sees only the two ends of a longer run without a space. Offsets still cover all of it.
WORD_CHARACTERS = 100


def check_length(name: str, characters: int) -> None:
    """Refuse a document that is too long, before any work is done on it."""
    if characters > DOCUMENT_CHARACTERS:
        raise InputError(
            f"{name} has {characters:,} characters, and the limit for one document is "
            f"{DOCUMENT_CHARACTERS:,}. Split it into several documents."
        )
