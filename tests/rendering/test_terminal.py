import io
import re

from rich.console import Console

from kbcoref.document import Chain, Document
from kbcoref.rendering.terminal import render
from tests.rendering.support import mention, sample


def shown(document, *, colour=False, encoding="utf-8", **options):
    stream = io.TextIOWrapper(io.BytesIO(), encoding=encoding, newline="")
    console = Console(file=stream, force_terminal=colour, color_system="256" if colour else None, width=20)
    console.print(render(document, **options), soft_wrap=True)
    stream.seek(0)
    return stream.read()


def test_chains_can_be_read_without_colour():
    assert shown(sample()) == (
        "[Britain]₁ voted.\n\n[The country]₁ is calm, and [[its]₁ queen]₂ says [she]₂ is glad.\n\n"
        "1  Britain  (United Kingdom; country; wikidata:Q145)\n"
        "   Britain | The country | its\n"
        "2  its queen  (person)\n"
        "   its queen | she\n"
    )


def test_a_terminal_gets_colours():
    assert "\x1b[36mBritain" in shown(sample(), colour=True)


def test_a_terminal_gets_lines_broken_between_words():
    wrapped = re.sub(r"\x1b\[[\d;]*m", "", shown(sample(), colour=True, explain=True))
    assert wrapped.split() == shown(sample(), explain=True).split()
    assert max(len(line) for line in wrapped.splitlines() if " " in line.strip()) <= 20
    assert "       Britain is a\n       country\n" in wrapped


def test_an_ascii_terminal_gets_plain_numbers():
    assert "[[its|1] queen|2]" in shown(sample(), encoding="ascii")


def test_explain_gives_the_whole_reason():
    assert (
        '   "The country" 3:1 -> "Britain" 1:1\n'
        "       lexical-chain, rule hypernym, confidence 0.70\n"
        "       Britain is a country (wordnet)\n"
        "       runner-up: nothing earlier, confidence 0.20\n"
    ) in shown(sample(), explain=True)


def test_markup_and_control_characters_stay_text():
    odd = "[bold]A[/] :smile: \x1b[2J\x07\u202e"
    output = shown(sample(odd, document_id=odd), explain=True, title=True)
    assert output.count(r"[bold]A[/] :smile: \x1b[2J\x07\u202e") == 6
    assert not {"\x1b", "\x07", "\u202e"} & set(output)


def test_crossing_mentions_keep_the_text_whole():
    text = "one two three"
    chains = [Chain(words, [mention(text, words)]) for words in ("one two", "two three")]
    assert shown(Document("a", text, chains)).startswith("[one [two]₂]₁ three\n")


def test_an_empty_result_says_so():
    assert shown(Document("a", "", [])) == "No chains found.\n"
