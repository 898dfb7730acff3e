"""What holds for every format of documents, and what is particular to HTML, Word and PDF."""

import bz2
import gzip
import io
import lzma
import random
import sys
import zipfile

import pytest

from kbcoref.inputs import Failure, InputDocument
from tests.formats.documents import SAVERS, as_docx, as_pdf, pdf_of, read_all, saved, word_document
from tests.formats.samples import SAMPLES, read
from tests.formats.test_properties import damaged

PACKERS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}
WORDS = """Zoë Müller she it sold café. didn’t “so” AT&T
 a<b 3>2 =3D 12 &amp; From (x) well-known""".split()
PARAGRAPHS = ["Zoë Müller founded Acme in 1990.", "She sold it to Tom, and he kept it."]


@pytest.mark.parametrize("format", SAVERS)
def test_any_words_are_read_back_whatever_the_name_and_the_packing(tmp_path, format):
    chance = random.Random(format)
    for _ in range(12):
        paragraphs = [" ".join(chance.choices(WORDS, k=chance.randint(3, 40))) for _ in range(3)]
        pack = chance.choice([bytes, bytes, *PACKERS.values()])
        [document] = read(tmp_path, pack(SAVERS[format](paragraphs)), chance.choice(["a", "a.txt"]))
        assert document.text.split() == " ".join(paragraphs).split()


@pytest.mark.parametrize("name", ["a.pdf", "a.docx"])
def test_a_failed_download_is_no_empty_text(tmp_path, name):
    word_document()
    [failure] = read_all(tmp_path, b"", name)
    assert name in failure.message and "no whole" in failure.message


@pytest.mark.parametrize("format", SAVERS)
def test_a_damaged_document_is_read_or_refused_by_name(tmp_path, format):
    chance, content, kinds = random.Random(format), SAVERS[format](PARAGRAPHS), set()
    for _ in range(30 if format == "docx" else 150):
        for document in read_all(tmp_path, damaged(content, chance), format=chance.choice([format, None])):
            kinds.add(type(document))
            if isinstance(document, Failure):
                assert "sample" in document.message
            else:
                assert all(0 <= a <= b <= len(document.text) for a, b in (t.span for t in document.turns))
    assert Failure in kinds and (InputDocument in kinds or format in ("docx", "epub"))


@pytest.mark.parametrize("suffix", PACKERS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_a_packed_corpus_is_the_same_corpus(tmp_path, sample, suffix):
    plain = read(tmp_path, SAMPLES[sample])
    packed = read(tmp_path, PACKERS[suffix](SAMPLES[sample].encode()), f"sample{suffix}")
    assert [(d.text, d.gold, d.format) for d in packed] == [(d.text, d.gold, d.format) for d in plain]


def test_the_suffix_under_the_packing_counts(tmp_path):
    [document] = read(tmp_path, gzip.compress("id,text\n7,Zoë left.\n".encode("utf-16")), "a.CSV.GZ")
    assert (document.id, document.text) == ("7", "Zoë left.")


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress])
def test_a_packed_file_that_is_cut_short_gives_what_it_can(tmp_path, pack):
    packed = pack("".join(f'{{"text": "{number**3}"}}\n' for number in range(2000)).encode())
    *documents, failure = read_all(tmp_path, packed[: len(packed) // 2])
    assert documents and [d.text for d in documents] == [str(n**3) for n in range(len(documents))]
    assert "sample: this packed file is cut short" in failure.message


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>Ann\n  <b>Le</b>e&nbsp;left.<p>She&#8217;s<br>\nlate.", "Ann Lee left.\n\nShe’s\nlate."),
        ("<ul><li>One<li>Two</ul><table><tr><td>a<td>b</table>c", "One\n\nTwo\n\na\n\nb\n\nc"),
        ("<nav><a>It</a></nav><p hidden>It<p style='display: none'>It<p>One<!-- it --> two", "One two"),
        ("<svg><text>It</text></svg><noscript><p>It</p></noscript><img alt=it hidden>One", "One"),
        ("Run <code>it</code>.<pre><code>it =\n 1</code></pre>", "Run `it`.\n\n```\nit =\n 1\n```"),
        ("<h1>A</h1><pre>Ann left.\n\nShe ran.</pre>", "A\n\nAnn left.\n\nShe ran."),
        ("<p>One</p></body></html><p>Two", "One\n\nTwo"),
        ("<div>" * 5000 + "One" + "</div>" * 5000 + "Two", "One\n\nTwo"),
        ("", ""),
    ],
    ids=lambda value: value[:20],
)
def test_a_page_gives_the_words_that_it_shows(tmp_path, body, text):
    assert read(tmp_path, body, "a.html")[0].text == text


@pytest.mark.parametrize(
    ("declared", "actual"), [("iso-8859-2", "iso-8859-2"), ("latin1", "utf-8"), ("utf-8", "utf-16")]
)
def test_a_page_may_name_its_encoding_rightly_or_not(tmp_path, declared, actual):
    assert read(tmp_path, f'<html><meta charset="{declared}"><p>Wałęsa'.encode(actual))[0].text == "Wałęsa"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", '<p align="center">A</p>\n\nAnn <b>left</b>'),
        ("a", "<Ann> I left.\n<Tom> Why?"),
        ("a", "From: Ann\nTo: Tom\nSubject: boats\n\nI left."),
        ("a", "1\nAnn left at 00:00:01,000 --> late."),
        ("a", "BZh is a sound."),
    ],
)
def test_text_that_only_resembles_a_format_is_unchanged(tmp_path, name, text):
    assert read(tmp_path, text, name)[0].text == text


def test_word_gives_tables_insertions_and_text_boxes_in_order(tmp_path):
    document = word_document()
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    def run(text):
        return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'

    document.sections[0].header.paragraphs[0].text = "A running head"
    document.add_heading("A sale")
    row = document.add_table(1, 2).rows[0]
    row.cells[0].merge(row.cells[1]).text = "A cell"
    changed = (
        f"{run('Ann ')}<w:del><w:r><w:delText>kept</w:delText></w:r></w:del><w:ins>{run('sold ')}</w:ins>"
        f"<w:r><w:pict><w:txbxContent><w:p>{run('A box')}</w:p></w:txbxContent></w:pict></w:r>"
        f"<w:r><w:instrText>REF it</w:instrText></w:r><w:hyperlink>{run('it.')}</w:hyperlink>"
    )
    document.element.body.append(parse_xml(f"<w:p {nsdecls('w')}>{changed}</w:p>"))
    assert read(tmp_path, saved(document))[0].text == "A sale\n\nA cell\n\nAnn sold it.\n\nA box"


def test_a_sentence_runs_across_the_pages_of_a_pdf(tmp_path):
    pages = [["Ann met Mary"], ["Jones, who sold"], ["the boat in", "1990", "to a friend", "of hers."]]
    content = pdf_of(*(["Annual Report", *lines, f"Page {n} of 3"] for n, lines in enumerate(pages, 1)))
    text = read(tmp_path, content)[0].text
    assert " ".join(text.split()) == "Ann met Mary Jones, who sold the boat in 1990 to a friend of hers."


def locked(password):
    content, stream = as_pdf(PARAGRAPHS), io.BytesIO()
    from pypdf import PdfWriter

    writer = PdfWriter(clone_from=io.BytesIO(content))
    writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(stream)
    return stream.getvalue()


def test_a_pdf_that_opens_without_a_password_is_read(tmp_path):
    assert read(tmp_path, locked(""))[0].text == "\n".join(PARAGRAPHS)


def zipped(name, content):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: locked("secret"), "needs a password"),
        (lambda: pdf_of(b"0 0 9 9 re f"), "holds no text"),
        (lambda: as_pdf(PARAGRAPHS)[:200], "no whole PDF"),
        (lambda: pdf_of(b" " * 10_000_001), "page 1 unpacks to more than 10,000,000 bytes"),
        (lambda: as_docx(PARAGRAPHS)[:2000], "no whole Word file"),
        (lambda: zipped("xl/workbook.xml", ""), "zip archive is no Word file"),
        (lambda: zipped("word/document.xml", bytes(50_000_001)), "limit of 50,000,000 bytes"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, make, cause):
    [failure] = read_all(tmp_path, make())
    assert cause in failure.message


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    content = as_pdf(PARAGRAPHS)
    monkeypatch.setitem(sys.modules, "pypdf.errors", None)
    assert "kbcoref[documents]" in read_all(tmp_path, content)[0].message
