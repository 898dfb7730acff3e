import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbcoref.dialogue.quotations import find_quotations
from tests.support import parse, resolve


def quoted(text):
    parsed = parse(text)
    return [text[slice(*parsed.span(q.first, q.last))] for q in find_quotations(parsed)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Go," he said, "now."', ['"Go,"', '"now."']),
        ("“Go,” he said.", ["“Go,”"]),
        ("«Go,» he said. „No,“ she said.", ["«Go,»", "„No,“"]),
        ("'The boys' room isn't locked,' he said.", ["'The boys' room isn't locked,'"]),
        ("‘I was goin’ home in the ’90s,’ he said.", ["‘I was goin’ home in the ’90s,’"]),
        ("\"He said 'no' to me.\"", ["\"He said 'no' to me.\"", "'no'"]),
        ("“He said “no” to me.”", ["“He said “no” to me.”", "“no”"]),
        ('"One.\n\nTwo." He left.', ['"One.\n\nTwo."']),
        ('"One.\n\n"Two." He left.', ['"One.', '"Two."']),
        ('"One.\n\nHe left. "Two."', ['"One.', '"Two."']),
        ("He is 6' 2\" tall, and the dogs' bowls are his.", []),
        ("Tell 'em the rock 'n' roll is loud.", []),
    ],
)
def test_marks_are_paired(text, expected):
    assert quoted(text) == expected


def test_a_reopened_quotation_continues():
    assert [q.continues for q in find_quotations(parse('"One.\n\n"Two."\n\n"Three."'))] == [
        False,
        True,
        False,
    ]


PIECES = ['"', "'", "“", "”", "‘", "’", " ", " ", "\n\n", ",", ".", "I", "you", " said ", " Ann ", " she "]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_marks_give_quotations_that_nest(text):
    parsed = parse(text)
    for quotation in find_quotations(parsed):
        assert 0 <= quotation.first <= quotation.last < len(parsed.tokens)
        if parent := quotation.parent:
            assert parent.first <= quotation.first and quotation.last <= parent.last
    assert resolve(text).text == text
