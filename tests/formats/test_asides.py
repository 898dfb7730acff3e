"""Text outside the flow lends no name to the body, and a note's mark is no part of one."""

import pytest

import kbcoref
from tests.formats.documents import drawn, epub_of, pdf_of, read_all, run, word_of

FIRST, OTHER, LAST = (
    "Tilda Varn won the race.",
    "Mona Quill sold her shop.",
    "She said that the wind had helped.",
)
FILLER = "".join(f"<p>The harbour was full of boats on day {n}, and the wind blew.</p>" for n in range(8))
RAISED = '<w:vertAlign w:val="superscript"/>'


def page(between):
    return f"<html><article>{FILLER}<p>{FIRST}</p>{between}<p>{LAST}</p></article></html>"


def word(between, **others):
    return word_of(f"<w:p>{run(FIRST)}</w:p>{between}<w:p>{run(LAST)}</w:p>", **others)


KEPT = {
    "sidebar": lambda: page(f"<aside><p>{OTHER}</aside>"),
    "caption": lambda: page(f"<figure><figcaption>{OTHER}</figcaption></figure>"),
    "side note": lambda: page(f'<span class="x sidenote">{OTHER}</span>'),
    "teaser": lambda: page(f'<div class="newsletter-signup"><p>{OTHER}</div>'),
    "book's note": lambda: epub_of(f'<p>{FIRST}</p><p epub:type="footnote">{OTHER}</p>', f"<p>{LAST}</p>"),
    "text box": lambda: word(f"<w:p><w:txbxContent><w:p>{run(OTHER)}</w:p></w:txbxContent></w:p>"),
    "Word's note": lambda: word("", endnotes=f"<w:p>{run(OTHER)}</w:p>"),
    "small print": lambda: pdf_of(drawn((700, 10, FIRST), (60, 7, OTHER)), [LAST]),
    "footnote": lambda: pdf_of(drawn((700, 10, FIRST + "4"), (60, 10, f"4 {OTHER}")), [LAST]),
    "figure": lambda: pdf_of(drawn((700, 10, FIRST), (500, 10, f"Figure 2: {OTHER}"), (450, 10, LAST))),
    "mail": lambda: f"From: a@b.org\nContent-Type: text/html\n\n{page(f'<aside>{OTHER}</aside>')}",
}
LEFT_OUT = {
    "hidden": lambda: page(f'<p style="display:none">{OTHER}</p>'),
    "menu": lambda: page(f"<nav>{OTHER}</nav>") + f"<footer>{OTHER}</footer>",
    "links": lambda: page(f'<ul class="share"><li><a href="/a">{OTHER}</a></ul>'),
    "vanished": lambda: word(f"<w:p>{run(OTHER, '<w:vanish/>')}</w:p>"),
    "hidden style": lambda: word(
        "<w:p>" + run(OTHER, '<w:rStyle w:val="s"/>') + "</w:p>",
        styles='<w:style w:styleId="s"><w:rPr><w:vanish/></w:rPr></w:style>',
    ),
    "running head": lambda: pdf_of(
        *(drawn((770, 10, "Mona Quill"), (700, 10, one)) for one in (FIRST, LAST, "No."))
    ),
}


@pytest.fixture(scope="module")
def resolver():
    return kbcoref.Resolver()


@pytest.mark.parametrize("kind", KEPT | LEFT_OUT)
def test_no_name_is_lent(tmp_path, resolver, kind):
    [document] = read_all(tmp_path, (KEPT | LEFT_OUT)[kind]())
    result = resolver.resolve(document)
    assert "Tilda Varn won the race. Tilda Varn said" in " ".join(result.resolved_text.split())
    assert result.resolved_text.endswith("Mona Quill sold Mona Quill's shop.") == (kind in KEPT)
    assert ("Mona" in result.text) == (kind in KEPT) and not result.warnings
    assert all(result.text[m.start : m.end] == m.text for chain in result.chains for m in chain.mentions)


@pytest.mark.parametrize("shape", ["[^1]: {}", "<aside>{}</aside>"])
def test_markdowns_notes_are_resolved_apart_where_they_stand(tmp_path, resolver, shape):
    text = f"{FIRST}[^1]\n\n{shape.format(OTHER)}\n\n{LAST}\n"
    result = resolver.resolve(read_all(tmp_path, text, "a.md")[0])
    assert result.resolved_text == text.replace("her shop", "Mona Quill's shop").replace("She", "Tilda Varn")


def test_an_aside_has_its_own_chains_and_speakers_unless_the_user_joins_them(tmp_path, resolver):
    aside = '"I left," said Tilda Varn. She ran.'
    [document] = read_all(tmp_path, f"<html><p>{FIRST} {LAST}<aside>{aside}</aside>")
    result = resolver.resolve(document)
    assert [chain.name for chain in result.chains] == ["Tilda Varn"] * 2
    assert result.quotations[0].speaker.chain == 1
    same = [{"start": start, "end": start + 10} for start in (0, document.text.rindex("Tilda"))]
    assert len(resolver.resolve(document, corrections=[{"same": same}]).chains) == 1


@pytest.mark.parametrize(
    ("before", "raised", "text"),
    [
        ("Varn", "1", "Varn"),
        ("Li", "2,3", "Li"),
        ("won.", "[a]", "won."),
        ("9 km", "2", "9 km2"),
        ("1", "st", "1st"),
    ],
)
def test_a_notes_mark_is_left_out_but_a_power_is_not(tmp_path, before, raised, text):
    lifted = f"BT /F 10 Tf 50 700 Td ({before}) Tj /F 6 Tf 20 4 Td ({raised}) Tj ET".encode()
    for content in (
        f"<html><p>{before}<sup><a>{raised}</a></sup>",
        word_of(f"<w:p>{run(before)}{run(raised, RAISED)}</w:p>"),
        pdf_of(lifted),
    ):
        assert read_all(tmp_path, content)[0].text.replace(" ", "") == text.replace(" ", "")


def test_a_typed_mark_is_no_part_of_a_name(resolver):
    assert resolver.resolve("Tilda Varn¹ won. She smiled.").resolved_text.endswith("Tilda Varn smiled.")


def test_a_locked_book_is_refused(tmp_path):
    cipher = '<encryption><CipherReference URI="book/text/chapter%200.xhtml"/></encryption>'
    assert "locked (DRM)" in read_all(tmp_path, epub_of("<p>x</p>", encryption=cipher))[0].message
