import codecs
import gzip

import pytest

from kbcoref.errors import InputError
from kbcoref.formats.decoding import decoded, read_text

TEXT = "“Zoë’s café”\r\nopened – at last.\n\rThe end"


@pytest.mark.parametrize(
    "saved",
    [
        *(TEXT.encode(name) for name in "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252".split()),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    ],
)
def test_every_encoding_gives_the_same_text_with_its_line_ends(tmp_path, saved):
    (tmp_path / "a").write_bytes(saved)
    assert read_text(tmp_path / "a") == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_lines_and_characters_survive_the_edges_of_buffers(encoding):
    lines = [f"{'é😀' * (number % 700)}\u2028{number}\r\n" for number in range(0, 9000, 13)]
    saved = "".join(lines).encode(encoding)
    assert list(decoded((saved[n : n + 999] for n in range(0, len(saved), 999)), "a", encoding)) == lines


@pytest.mark.parametrize(
    "text", ["BMW left.", "OTTO left.", "Ann \x01left.", "plain\n" * 50_000 + "Zoë"], ids=len
)
def test_a_misleading_start_changes_nothing(tmp_path, text):
    (tmp_path / "a").write_bytes(text.encode("cp1252"))
    assert read_text(tmp_path / "a") == text


def test_a_stray_nul_does_not_make_a_text_binary(tmp_path):
    text = "Ann left the office early.\0\nShe was late for her train all the same.\n"
    (tmp_path / "a").write_bytes(text.encode())
    assert read_text(tmp_path / "a") == text


@pytest.mark.parametrize("saved", [b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE])
def test_an_empty_file_is_an_empty_text(tmp_path, saved):
    (tmp_path / "a").write_bytes(saved)
    assert read_text(tmp_path / "a") == ""


@pytest.mark.parametrize(
    ("saved", "advice"),
    [
        (b"%PDF-1.7\n", "--from pdf"),
        (b"PK\x03\x04\x14\x00", "Word"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Word"),
        (b"{\\rtf1\\ansi Hello}", "Rich Text"),
        (gzip.compress(gzip.compress(b"Hello", mtime=0), mtime=0), "packed twice"),
        (b"a.txt".ljust(257, b"\0") + b"ustar\x0000", "tar archive"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not plain text"),
        (bytes(range(1, 256)), "not plain text"),
        ("Hello".encode("utf-16")[:-1], "not plain text"),
    ],
)
def test_what_is_not_text_is_refused_with_a_remedy(tmp_path, saved, advice):
    (tmp_path / "report.txt").write_bytes(saved)
    with pytest.raises(InputError, match=f"report.txt.*{advice}"):
        read_text(tmp_path / "report.txt")


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="absent: no such file"):
        read_text(tmp_path / "absent")
    with pytest.raises(InputError, match="cannot be read"):
        read_text(tmp_path)
