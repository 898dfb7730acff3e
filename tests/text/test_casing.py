import pytest

from kbcoref.inputs import InputDocument
from kbcoref.parsing.parser import Parser
from tests.support import check, parse, tokenised

KNOWN = {name.lower(): name for name in ("NASA", "iPhone", "Bank of England")}


def recovered(document):
    parser = Parser(true_case=KNOWN.get, is_given_name={"Bill", "Will", "Hope", "Ines"}.__contains__)
    parsed = parser.parse(document)
    assert all(document.text[token.start : token.end].lower() == token.lower for token in parsed.tokens)
    return parsed.words(0, len(parsed.tokens) - 1)


@pytest.mark.parametrize("change", [str.lower, str.upper])
@pytest.mark.parametrize(
    "text",
    [
        "NASA wrote to the Bank of England. It lost an iPhone.",
        "Then I saw Mr. Okafor in the U.S. at 9 a.m. and I'm glad.",
        "She met Bill. He will pay the bill.",
        "The Lisbon Tram Workers met. The LTW wants more.",
        "They had lived in hope.",
        '"Where is it?" she asked. He said, "Over there."',
    ],
)
def test_case_comes_back(text, change):
    assert recovered(InputDocument("test", change(text))) == text


def test_tokenised_input():
    assert recovered(tokenised("ines left .", "then i called nasa .")) == "Ines left . Then I called NASA ."


def test_ordinary_text_keeps_its_case_but_for_a_name_that_lacks_it():
    text = "CHAPTER ONE\n\nthe men from nasa met Ines."
    assert recovered(InputDocument("test", text)) == "CHAPTER ONE the men from NASA met Ines."


def test_letters_that_change_length_leave_offsets_alone():
    text = "İZMIR AND ẞ ARE FAR. SHE WENT."
    assert [text[token.start : token.end] for token in parse(text).tokens][-3:] == ["SHE", "WENT", "."]


@pytest.mark.parametrize("change", [str.lower, str.upper])
def test_caseless_text_resolves(change, engine):
    check(change("[Maria|1] thanked [David|2] on Monday. [He|2] had mended [her|1] roof."), engine=engine)
