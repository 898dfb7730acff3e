"""Each sentence that is put into a file comes out of its reader, or the user is told."""

import json
import random
import re
from email.message import EmailMessage
from pathlib import Path

import pyarrow
import pytest
from pyarrow import parquet

from kbcoref.formats import INPUT_FORMATS
from kbcoref.formats.omissions import LEFT_OUT
from kbcoref.inputs import Failure
from tests.formats.documents import drawn, epub_of, pdf_of, read_all, run, word_of

NAMES = ["Tilda Varn", "Osric Pell", "Mona Quill", "Dear Hugo", "Chapter", "From here Ned"]
DEEDS = "sold kept lost found wanted painted".split()
THINGS = "boats keys pounds farms letters horses".split()


def sentences(chance):
    """Some differ only in a number, and some have no full stop, as running heads and menus do."""
    words = [f"{chance.choice(NAMES)} {chance.choice(DEEDS)} # {chance.choice(THINGS)}" for _ in range(4)]
    numbers = chance.sample(range(100, 999), chance.randint(2, 24))
    return [chance.choice(words).replace("#", str(n)) + chance.choice([".", ".", ""]) for n in numbers]


def groups(chance, said, most=4):
    while said:
        size = chance.randint(1, most)
        yield said[:size]
        said = said[size:]


def markup(chance, said):
    shapes = """<p>#</p> <div>#</div> <ul><li>#</li></ul> <h2>#</h2> <aside>#</aside> <pre>#</pre>
    <table><tr><td>#</td></tr></table> <figure><figcaption>#</figcaption></figure> <form><p>#</p></form>
    <div_class="related">#</div> <article><p>#</p><footer>#</footer></article> <header>#</header> <sup>#</sup>
    <section_id="comments"><p>#</p></section> <details><p>#</p></details> <blockquote>#</blockquote>
    """.split()
    return "".join(
        chance.choice(shapes).replace("_", " ").replace("#", " ".join(g)) for g in groups(chance, said)
    )


def page(chance, said):
    if chance.random() < 0.2:
        return f"<html><p>Loading</p><div hidden>{markup(chance, said)}</div>"
    return f"<html><nav><a>Home</a></nav>{markup(chance, said)}"


def pdf(chance, said):
    pages = []
    for group in groups(chance, said, 6):
        heights = sorted(chance.sample([760, 748, 736, 700, 400, 388, 72, 60, 40], len(group)), reverse=True)
        pages.append(
            drawn(*((y, chance.choice([10, 10, 7]), one) for y, one in zip(heights, group, strict=True)))
        )
    return pdf_of(*pages)


def word(chance, said):
    shapes = [
        "<w:p>#</w:p>",
        "<w:tbl><w:tr><w:tc><w:p>#</w:p></w:tc></w:tr></w:tbl>",
        "<w:p><w:r><w:txbxContent><w:p>#</w:p></w:txbxContent></w:r></w:p>",
        '<w:p><w:pPr><w:pStyle w:val="Caption"/></w:pPr><w:ins>#</w:ins></w:p>',
    ]
    looks = ["", '<w:vertAlign w:val="superscript"/>', '<w:vanish w:val="0"/>']
    note, *body = (chance.choice(shapes).replace("#", run(one, chance.choice(looks))) for one in said)
    return word_of("".join(body), footnotes=f"<w:footnote>{note}</w:footnote>")


def mail(chance, said):
    message, body = EmailMessage(), "\n".join(chance.choice(["", "> ", " >"]) + one for one in said)
    message["From"] = "Ann <ann@example.org>"
    match chance.randrange(4):
        case 0:
            return "From: ann@example.org\nMessage-ID: <1@a>\n" + "\n".join(f"Ann: {one}" for one in said)
        case 1:
            return f"From: ann@example.org\nSubject: {said[0]}\n\n" + "\n".join(said[1:])
        case 2:
            message.set_content(chance.choice(["View this in a browser.", ""]))
            message.add_alternative(markup(chance, said), subtype="html")
        case 3:
            message.set_content(body, params={"format": chance.choice(["flowed", "fixed"])})
    return message.as_bytes()


def cues(chance, said):
    shapes = ["#", "<i>#</i>", "- #", "<#>", "Ann: #"]
    lines = [chance.choice(shapes).replace("#", one) for one in said]
    shown = [lines[max(0, n - 1) : n + 1] for n in range(len(lines))]
    shown = shown if chance.random() < 0.5 else groups(chance, lines, 2)
    timed = (
        f"{n + 1}\n00:00:{n:02}.000 --> 00:00:{n + 1:02}.000\n" + "\n".join(cue)
        for n, cue in enumerate(shown)
    )
    return "\n\n".join(timed)


def table(separator):
    def saved(chance, said):
        shapes = ["#", "#", '"#"', '"#', '#"', '"Go," #', "Well, #"]
        rows = (f"{n}{separator}{chance.choice(shapes).replace('#', one)}\n" for n, one in enumerate(said))
        return f"id{separator}text\n" + "".join(rows)

    return saved


def chat(chance, said):
    messages = [{"sender": "Ann", chance.choice(["text", "content", "caption"]): one} for one in said]
    return json.dumps(
        {"messages": [{"sender": "Tom", "text": "Hello."}, *messages, {"sender": "Tom", "photos": []}]}
    )


def columns(chance, said):
    stream = pyarrow.BufferOutputStream()
    days = pyarrow.array([chance.choice([0, 2**30, None]) for _ in said], pyarrow.date32())
    parquet.write_table(pyarrow.table({"text": said, "day": days}), stream)
    return stream.getvalue().to_pybytes()


def each(shape, start=""):
    """A tokenised file, with this shape for each sentence and its words."""
    return lambda chance, said: start + "".join(shape(one.split()) for one in said)


def numbered(row):
    return lambda words: "".join(row.format(n, word) + "\n" for n, word in enumerate(words, 1)) + "\n"


GAP = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tB\tB-offset\n"
MAKERS = {
    "text": lambda chance, said: "\n".join(said).encode(chance.choice(["utf-8", "utf-16"])),
    "markdown": lambda chance, said: "\n".join(chance.choice(["# ", "", "    "]) + one for one in said),
    "html": page,
    "epub": lambda chance, said: epub_of(*(markup(chance, group) for group in groups(chance, said, 9))),
    "pdf": pdf,
    "docx": word,
    "email": mail,
    "srt": cues,
    "vtt": lambda chance, said: "WEBVTT\n\n" + cues(chance, said),
    "csv": table(","),
    "tsv": table("\t"),
    "json": chat,
    "parquet": columns,
    "e2e": each(lambda words: json.dumps({"sentences": [words]}) + "\n"),
    "conll": each(numbered("d 0 {} {} -"), "#begin document d\n"),
    "conllu": each(numbered("{}\t{}" + "\t_" * 8)),
    "ptb": each(lambda words: f"(S {' '.join(f'(X {word})' for word in words)})\n"),
    "gap": each(lambda words: f"a\tAl Bo he {' '.join(words)}\the\t6\tAl\t0\tBo\t3\n", GAP),
}


@pytest.mark.parametrize("format", INPUT_FORMATS)
def test_each_sentence_comes_out_or_the_user_is_told(tmp_path, format):
    chance, whole = random.Random(format), 0
    for _ in range(60):
        said = sentences(chance)
        content = MAKERS[format](chance, said)
        content += "#end document\n" if format == "conll" else content[:0]
        found = read_all(tmp_path, content, "sample" if format == "email" else f"sample.{format}")
        text = " ".join(" ".join(one.text.split()) for one in found if not isinstance(one, Failure))
        told = " ".join(one.message if isinstance(one, Failure) else " ".join(one.warnings) for one in found)
        lost = [number for number, one in enumerate(said) if one not in text]
        whole += not lost
        if format in ("csv", "tsv"):
            assert all(f"line {number + 2}:" in told for number in lost), content
        else:
            assert not lost or (format == "json" and "'caption'" in told), (content, text, told)
    assert whole


def test_the_manual_lists_every_kind_that_is_left_out():
    manual = (Path(__file__).parents[2] / "docs" / "formats.md").read_text("utf-8")
    assert set(LEFT_OUT) <= set(re.findall(r"(?m)^\| ([a-z ]+) \|", manual))


@pytest.mark.parametrize(
    ("name", "make", "warning"),
    [
        (
            "a.html",
            lambda: "<div></div><script src=a.js></script>",
            "no text was found in it, apart from scripts",
        ),
        ("a.html", lambda: f"<p>Please enable JavaScript.<script>{'go();' * 99}</script>", "little text"),
        ("a.html", lambda: "<noscript>You need JavaScript to run this app.</noscript>", "no text"),
        ("a.docx", lambda: word_of("<w:p/>"), "no text"),
        ("a.docx", lambda: word_of(f"<w:p>{run('Ann left.')}</w:p><w:altChunk/>"), "was not read"),
        ("a.epub", lambda: epub_of("<p>Ann left the house early.</p>", ""), "chapter 1.xhtml' is missing"),
        ("a.pdf", lambda: pdf_of(["Ann sends her report.", "1"], ["2"], []), "2 of its 3 pages"),
        ("a.srt", lambda: "1\n00:00:01,000 --> 00:00:02,000\n[music]", "apart from sounds"),
        ("a.csv", lambda: "Ann won\nBob lost. He wept.", "'Ann won', was taken for a heading"),
        ("a.csv", lambda: "text,author\nAnn won, and she smiled.", "seems to go on"),
        ("a.csv", lambda: "text,story\nSport,Ann won the race and she smiled.", "'story' has more words"),
        ("a.jsonl", lambda: '{"message": "ok", "story": "Ann won the race and smiled."}', "'story' has more"),
        ("a.txt", lambda: "Zoë left.".encode("utf-16")[:-1], "--encoding"),
    ],
)
def test_what_was_hardly_read_or_only_guessed_is_told(tmp_path, name, make, warning):
    [document] = read_all(tmp_path, make(), name)
    assert warning in " ".join(document.warnings)
