"""Our CoNLL-U, as the tools of Universal Dependencies judge it."""

import io
import re
from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kbcoref.formats import read_corpus
from kbcoref.formats.writing import Writer
from kbcoref.inputs import InputDocument
from kbcoref.loading import load_pipeline
from kbcoref.options import make_options
from tests.formats import samples
from tests.formats.samples import read, words
from tests.support import require

TEXTS = [
    "Dr. Ann van Lee met Bob. They ate, and then they left.\n\nShe said that her dog's bowl was his.",
    "Ann left \0 now. She ran \x1b[2J off\x85.\x7f",
    "Zoe\u0308 left.\tShe  was (\u0301late). 😀\r\n# Bye",
    "",
    "Ann Lee: I left early.\nBob: You did, and I saw it.\nAnn Lee: It rained. That annoyed me.",
    "Ann",
]


@pytest.fixture(scope="module")
def written():
    pipeline = load_pipeline(make_options(engine="sieves", scheme="full", singletons=True))

    def call(*documents, format="conllu"):
        return "".join(Writer(format).piece(one, pipeline(one), n) for n, one in enumerate(documents, 1))

    return call


def complaints(content):
    require(find_spec("udtools"), "needs udtools")
    from udtools import Validator

    said = io.StringIO()
    validator = Validator(lang="en", level=2, check_coref=True, output=said)
    state = validator.validate_file_handle(io.StringIO(content, newline=""))
    validator.validate_end(state)
    return "" if state.passed() else said.getvalue()


def heads(folder, content):
    [document] = read(folder, content)
    return dict(words(document, document.gold_heads.items()))


def test_the_validator_passes_our_output_and_fails_two_roots(written):
    content = written(*(InputDocument(f"my file\x1b/{n}", text) for n, text in enumerate(TEXTS)))
    assert complaints(content) == "" and "SplitAnte" in content
    assert "multiple-roots" in complaints(re.sub(r"\d+\tdep", "0\troot", content))


@pytest.mark.parametrize("sample", ["conll", "ontogum", "litbank", "e2e"])
def test_the_validator_passes_what_was_another_format(written, tmp_path, sample):
    assert complaints(written(*read(tmp_path, samples.SAMPLES[sample]))) == ""


def test_the_validator_passes_published_files(written, shared):
    names = ("GUM_bio_byron.full.conllu", "GUM_conversation_risk.conll")
    for name in names:
        assert complaints(written(*read_corpus(shared / "corpora/native" / name))) == ""


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(parts=st.lists(st.sampled_from(["Ann ", "she ", ". ", "\n\n", "_", "#", "|"]) | st.text(max_size=3)))
def test_the_validator_passes_any_text(written, parts):
    assert complaints(written(InputDocument("a", "Bob left. " + "".join(parts)))) == ""


@pytest.mark.parametrize("format", ["conll", "conllu"])
def test_no_control_character_is_written(written, tmp_path, format):
    content = written(InputDocument("a\0", TEXTS[1]), format=format)
    assert content.replace("\t", " ").replace("\n", " ").isprintable()
    [document] = read(tmp_path, content)
    assert ["Ann", "She"] in words(document, document.gold)


def test_a_persons_name_is_headed_by_its_first_word(written, tmp_path):
    text = "Dr. Mary Jones founded the Acme Tool Company. Young people admire John F. Smith."
    content = written(InputDocument("a", text))
    expected = {"Dr. Mary Jones": "Mary", "the Acme Tool Company": "Company", "John F. Smith": "John"}
    assert heads(tmp_path, content).items() >= {**expected, "Young people": "people"}.items()
    assert written(*read(tmp_path, content)) == content  # its own trees are taken for no syntax


def test_the_inputs_own_syntax_gives_the_head(written, tmp_path):
    rows = [("Trinity", 3, "nsubj"), ("College", 1, "flat"), ("opened", 0, "root"), (".", 3, "punct")]
    content = "".join(
        f"{n}\t{word}\t_\t_\t_\t_\t{head}\t{relation}\t_\t_\n"
        for n, (word, head, relation) in enumerate(rows, 1)
    )
    assert heads(tmp_path, written(*read(tmp_path, content))) == {"Trinity College": "Trinity"}


def test_a_later_part_joins_the_mention_that_waits_for_it(tmp_path):
    marks = ["(e1[1/2]--1)", "(e1--1)", "(e1[1/2]--1)", "(e1[2/2]--1)", "(e1[2/2]--1)"]
    content = "".join(
        "\t".join([str(n), word, *"_______", f"Entity={mark}"]) + "\n"
        for n, (word, mark) in enumerate(zip("abcde", marks, strict=True), 1)
    )
    [document] = read(tmp_path, content)
    assert words(document, document.gold) == [["a b c d e", "b", "c d"]]
