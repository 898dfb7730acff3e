"""However a text was saved, the parser must see the same blocks."""

import textwrap
import unicodedata

import pytest

from kbcoref import limits
from kbcoref.document import Span
from kbcoref.inputs import Turn
from kbcoref.text.blocks import blocks
from kbcoref.text.cleaning import as_written, clean
from kbcoref.text.mapped import MappedText

PARAGRAPHS = [
    "A difficult harvest",
    "Zoë Marchand runs the farm that her father left to her -- a well-known place near Lyon. Last spring "
    "she hired Mr. Okafor, who had worked for The Orchard Company. "
    '"It\'s the first fine year we have had," he said.',
    "The office in Paris disagrees. Its figures show that the flowers opened too early, and that the frost "
    "of April took a third of them... Marchand has not read the report.",
    '"Will you read it?" asked Okafor.',
]
CLEAN = "\n\n".join(PARAGRAPHS)


def texts(text, turns=()):
    return [block.words.text for block in blocks(text, list(turns))]


def wrapped(width, between="\n\n", **options):
    return between.join(textwrap.fill(paragraph, width, **options) for paragraph in PARAGRAPHS)


SAVED = {
    "clean": CLEAN,
    "CRLF": wrapped(72).replace("\n", "\r\n"),
    "CR": wrapped(72).replace("\n", "\r"),
    "CRLF twice converted": wrapped(72).replace("\n", "\r\r\n"),
    **{f"wrapped at {width}": wrapped(width) for width in range(24, 100, 3)},
    "wrapped with indents and no blank lines": wrapped(60, "\n", initial_indent="    "),
    "quoted mail": textwrap.indent(wrapped(60), "> ", lambda line: True),
    "one paragraph a line": "\n".join(PARAGRAPHS),
    "trailing spaces": wrapped(72).replace("\n", " \t\n") + "\n\n\n",
    "curly": CLEAN.replace('"It', "“It").replace('"Will', "“Will").replace('"', "”").replace("'", "’"),
    "non-breaking spaces": CLEAN.replace(" ", "\u00a0"),
    "doubled spaces": CLEAN.replace(" ", "  "),
    "zero width": "\ufeff" + CLEAN.replace("ar", "a\u200br").replace("ffi", "f\u00adfi"),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "ligatures": CLEAN.replace("ffi", "ﬃ").replace("fi", "ﬁ").replace("fl", "ﬂ").replace("...", "…"),
    "emoji": "🍎 "
    + CLEAN.replace("Lyon", "Lyon 🇫🇷").replace("she ", "she 👩🏽‍🌾 ").replace("Paris", "Paris❤️"),
    "em dash": CLEAN.replace(" -- ", "—"),
    "en dash": CLEAN.replace(" -- ", " – "),
    "typed dash": CLEAN.replace(" -- ", "--"),
    "control characters": CLEAN.replace("farm", "\x1b[1mfarm\x1b[0m\x00").replace("\n\n", "\n\f") + "\x1a",
    "lone surrogate": CLEAN.replace("Lyon", "Lyon\ud83d"),
    "italics": CLEAN.replace("first fine", "_first fine_").replace(" her ", " _her_ "),
    "footnotes": CLEAN.replace("Lyon.", "Lyon.[12]").replace("disagrees.", "disagrees.[citation needed]"),
    "HTML of manuals": CLEAN.replace("Paris", "<kbd>Paris</kbd>"),
    "HTML": CLEAN.replace("Paris", '<a href="p.html">Paris</a>').replace("Mr. ", "Mr.&nbsp;"),
    "Markdown": "## "
    + CLEAN.replace("harvest\n\n", "harvest ##\n")
    .replace("Zoë Marchand", "**Zoë _Marchand_**")
    .replace("Lyon", "[Lyon](https://example.org/Lyon_(city))")
    .replace("The office", "---\n\n![a map](map.png)\n\n```python\nshe = 1\n```\n- The `office`"),
    "underlined heading": CLEAN.replace("harvest\n\n", "harvest\n=======\n"),
}


@pytest.mark.parametrize("way", SAVED)
def test_saved_text_gives_the_clean_blocks(way):
    assert texts(SAVED[way]) == PARAGRAPHS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Storm hits the coast\nThe storm came ashore at night.", 2),
        ("Harbour Board Names New Chair\nInes Duarte leads it.", 2),
        ("Ines Duarte\nTom Reed\nLi Wen", 3),
        ("Bring these:\n- a map\n- a lamp that\n  works\n1. Then leave.", 4),
        ("| Ines | chair |\n|---|---|\n| Tom | clerk |", 4),
        ("After a long day the chair of the board met\nTom Reed.", 1),
        ("She wrote to Dr.\nReed about it.", 1),
        ("the board met on monday and it chose a new\nchair who had never seen the harbour before", 1),
    ],
)
def test_which_line_ends_divide(text, expected):
    assert len(texts(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("an inter-\nnational govern-\nment", "an international government"),
        ("a well-\nknown re-\nelection, pre-\nand post-war", "a well-known re-election, pre- and post-war"),
        ('She left.--He stayed;--"But I--" he said.', 'She left. He stayed; "But I --" he said.'),
        ("``Go,'' he said of 1990–95.", '"Go," he said of 1990-95.'),
        ("2 * 3 * 4 < x_y_z [sic] AT&T", "2 * 3 * 4 < x_y_z [sic] AT&T"),
        ("```\nNever closed.", "Never closed."),
    ],
)
def test_cleaning(text, expected):
    assert texts(text) == [expected]


def test_offsets_cover_what_each_word_came_from():
    text = "  **Zoe\u0308**\u00a0 ﬁ\u200bxed\t 😀 it…"
    (block,) = blocks(text, [])
    assert block.words.text == "Zoë fixed it..."
    found = [text[slice(*block.words.span(*place))] for place in [(0, 3), (4, 9), (10, 12), (12, 15)]]
    assert found == ["Zoe\u0308", "ﬁ\u200bxed", "it", "…"]


def test_a_long_paragraph_is_cut_between_sentences():
    found = list(blocks("Mr. Reed met Dr. Duarte there. " * 1000, []))
    assert len(found) > 1
    assert all(block.words.text.endswith("there.") for block in found)
    assert [block.starts_paragraph for block in found] == [True] + [False] * (len(found) - 1)


def test_a_megabyte_without_punctuation_is_cut_between_words():
    found = texts("word " * 220_000)
    assert max(map(len, found)) <= limits.BLOCK_CHARACTERS
    assert " ".join(found).split() == ["word"] * 220_000


def test_an_endless_word_is_shortened_but_covered():
    text = "a" * 1_100_000
    (block,) = blocks(text, [])
    assert len(block.words.text) <= limits.WORD_CHARACTERS
    assert block.words.span(0, len(block.words.text)) == (0, len(text))


def test_a_list_without_spaces_keeps_its_names():
    assert texts("Ines,Tom," * 50) == [" ".join(["Ines, Tom,"] * 50)]


def test_turns_cut_blocks():
    text = "so I said and you went"
    found = blocks(text, [Turn("Ines", Span(0, 9)), Turn("Tom", Span(10, len(text)))])
    assert [(block.speaker, block.words.text) for block in found] == [
        ("Ines", "so I said"),
        ("Tom", "and you went"),
    ]


@pytest.mark.parametrize(
    ("saved", "parsed"),
    [
        ("Varn-\nhagen", "Varnhagen"),
        ("Spring-\r\n  hagen", "Springhagen"),
        ("Black-\nwood and Blackwood", "Blackwood and Blackwood"),
        ("Paris-\nbased", "Paris-based"),
        ("Lloyd-\nJones", "Lloyd-Jones"),
    ],
)
def test_a_name_that_a_lines_end_broke_is_whole(saved, parsed):
    assert clean(MappedText.cut_from(saved, 0, len(saved))).text == as_written(saved, parsed) == parsed
