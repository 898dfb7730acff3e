"""Save paragraphs in each format of documents."""

import html
import io
import textwrap
import zipfile
import zlib
from email.message import EmailMessage
from importlib.util import find_spec

from kbcoref.formats.reading import InputFile, read_file
from tests.support import require


def read_all(folder, content, name="sample", format=None):
    """Documents and failures."""
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_file(InputFile(str(path), name), format))


def said(document):
    return [(turn.speaker, document.text[slice(*turn.span)]) for turn in document.turns]


def as_html(paragraphs):
    body = "".join(f"<p>{html.escape(one)}" for one in paragraphs)
    return f"<!DOCTYPE html><title>It</title><script>if (it < 2) it = '<p>';</script>{body}".encode()


def as_mail(paragraphs, encoding="quoted-printable", charset="utf-8"):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "Zoë Lee <zoe@example.org>", "tom@example.org", "It"
    message.set_content("\n\n".join(paragraphs), cte=encoding, charset=charset)
    return message.as_bytes()


def as_srt(paragraphs, mark=","):
    lines = textwrap.wrap(" ".join(paragraphs), 20, break_long_words=False, break_on_hyphens=False)
    times = [f"00:{n // 60:02}:{n % 60:02}{mark}000" for n in range(len(lines) + 1)]
    cues = (
        f"{n + 1}\n{times[n]} --> {times[n + 1]}\n{html.escape(line)}\n\n" for n, line in enumerate(lines)
    )
    return "".join(cues).encode()


def as_vtt(paragraphs):
    return b"WEBVTT\n\n" + as_srt(paragraphs, ".")


def word_document():
    require(find_spec("docx"), "needs the extra [documents]")
    import docx

    return docx.Document()


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def as_docx(paragraphs):
    document = word_document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return saved(document)


def pdf_of(*pages):
    """Each page is its lines, or the bytes that draw it."""
    require(find_spec("pypdf"), "needs the extra [documents]")
    kids = b" ".join(b"%d 0 R" % (4 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%b]/Count %d/MediaBox[0 0 600 800]>>" % (kids, len(pages)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        if not isinstance(page, bytes):
            shown = "".join(f"<{line.encode('cp1252').hex()}> Tj T* " for line in page)
            page = f"BT /F 10 Tf 12 TL 50 750 Td {shown} ET".encode()
        packed, number = zlib.compress(page), len(objects) + 2
        objects += [
            b"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>" % number,
            b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(packed), packed),
        ]
    file, table, size = b"%PDF-1.4\n", b"0000000000 65535 f \n", len(objects) + 1
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    trailer = b"trailer\n<</Root 1 0 R/Size %d>>\nstartxref\n%d\n%%%%EOF\n" % (size, len(file))
    return file + b"xref\n0 %d\n" % size + table + trailer


def as_pdf(paragraphs):
    return pdf_of([line for one in paragraphs for line in textwrap.wrap(one, 60, break_on_hyphens=False)])


def zip_of(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def epub_of(*chapters, **others):
    """Each chapter is the markup of its body. The manifest lists them in the reverse order."""
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="text/chapter%20{n}.xhtml"/>' for n in reversed(numbers))
    order = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    page = '<?xml version="1.0"?><html><head><title/><link href="a.css"/></head><body>{}</body></html>'
    return zip_of(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
            "book/a.opf": f'<package xmlns="urn:opf">{items}<spine>{order}</spine></package>',
            **{f"book/text/chapter {n}.xhtml": page.format(one) for n, one in enumerate(chapters) if one},
            **{f"META-INF/{name}.xml": content for name, content in others.items()},
        }
    )


def as_epub(paragraphs):
    return epub_of(*(f"<p>{html.escape(one)}</p>" for one in paragraphs))


def word_of(body, **others):
    """From the markup of its body, and of other parts by their names."""
    parts = {"document": f"<w:body>{body}</w:body>", **others}
    space = 'xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main"'
    return zip_of({f"word/{name}.xml": f"<w:{name} {space}>{xml}</w:{name}>" for name, xml in parts.items()})


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def drawn(*lines):
    """A page for `pdf_of`, from each line's height, size and text."""
    shown = (f"BT /F {size} Tf 50 {y} Td <{text.encode().hex()}> Tj ET " for y, size, text in lines)
    return "".join(shown).encode()


SAVERS = {
    "epub": as_epub,
    "html": as_html,
    "email": as_mail,
    "srt": as_srt,
    "vtt": as_vtt,
    "docx": as_docx,
    "pdf": as_pdf,
}
