"""Code and link targets are never rewritten, and the prose around them is."""

import random
import re

import pytest

from kbcoref.document import Edit
from kbcoref.formats import read_corpus
from kbcoref.text.markdown import in_prose, without_code
from tests.support import pipeline, resolve


def kept(text):
    """What follows each "it" that may be rewritten."""
    edits = [Edit(*match.span(), "X") for match in re.finditer(r"\bit\b", text)]
    return [text[edit.end : edit.end + 4] for edit in in_prose(edits, text)]


NOT_PROSE = [
    "Call `it` or `run(it, 2)` or ``a ` it`` or ` it `.",
    "Call `run(\nit)` or x`it`y or `it -`.",
    '```js title="a.js" {1}\nit\n\nit\n```',
    "````\n```\nit\n```\nit\n````",
    "- An item\n\n  ~~~\n  it\n  ~~~",
    "> ```\n> it\n> ```",
    "# Title\n\n    it = 1\n\n\tit = 2",
    '[a](it) [b](docs/it (1).md "it") ![c](it.png) <https://example.org/it> https://example.org/?q=it',
    "[a][it] and [it] and [it][] and [[it]]\n\n[it]: it.md 'it'",
    '<img alt="it" src=it> <code>it</code>\n\n<script>\nit\n\nit\n</script>',
    "---\ntitle: it\n---",
]


@pytest.mark.parametrize("markdown", NOT_PROSE)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_prose_may_change(markdown, line_end):
    assert kept(f"{markdown}\n\nSo it ran.".replace("\n", line_end)) == [" ran"]


@pytest.mark.parametrize("seed", range(20))
def test_in_any_order_only_prose_may_change(seed):
    chance = random.Random(seed)
    pieces = chance.choices([piece for piece in NOT_PROSE if not piece.startswith("---")], k=6)
    text = "".join(f"{piece}\n\nSo it ran.\n\n" for piece in pieces)
    assert kept(text.replace("\n", chance.choice(["\n", "\r\n"]))) == [" ran"] * 6


@pytest.mark.parametrize(
    "text",
    [
        "See [how it ran](a.md).",
        "`Well, it ran,' said Alice. `Did you see?'",
        "``Well, it ran,'' she said--``Did you see?''",
        "I don`t think it ran, and she doesn`t.",
        "A title\n\n    Then it ran.",
        "    See [this](a.md).\n\n    Then it ran.",
        "# List\n\n1. An item\n\n    Then it ran.",
        "If a <b then it ran, and c> d.",
        "A stray ` mark.\n\nThen it ran. Another ` mark.",
    ],
)
def test_prose_that_looks_like_code_may_change(text):
    assert kept(text) == [" ran"]


def test_code_is_blanked_in_place():
    text = "One.\r\n\r\n    it = 1\r\n\r\nTwo\u2028three.\n```a b=c\nit\n```\n"
    assert without_code(text) == "One.\r\n\r\n          \r\n\r\nTwo\u2028three.\n        \n  \n   \n"


def test_a_text_keeps_its_code():
    result = resolve("Ann wrote a script. She runs `it` daily.")
    assert result.resolved_text == "Ann wrote a script. Ann runs `it` daily."


def test_a_markdown_file_has_no_mentions_in_its_code(tmp_path):
    (tmp_path / "a.md").write_text("Ann wrote a script.\n\n    print(she, it)\n\nShe left.\n")
    [document] = read_corpus(tmp_path / "a.md")
    result = pipeline()(document)
    assert [[mention.text for mention in chain.mentions] for chain in result.chains] == [["Ann", "She"]]
    assert result.resolved_text == document.text.replace("She", "Ann")
