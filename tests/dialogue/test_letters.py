"""A letter's "I" is its writer, and "My name is" names whoever says it."""

import pytest

from tests.support import check

BEFORE = (
    "[I|1] found an envelope on the mat. Nobody had written from the village for years, and the postman was "
    "as surprised as anyone. The thin blue paper had been folded four times, and it smelt of smoke.\n\n"
)


@pytest.mark.parametrize(
    "closing",
    ["Yours sincerely,\n", "Ever yours, ", "Kind regards,\n\n", "Your loving cousin,\n\n", "With love,\n"],
)
def test_a_letter_is_by_whoever_signs_it(closing, engine):
    check(f"Dear [Tom|2],\n\n[I|1] have sold [my|1] boat.\n\n{closing}[Ann Hill|1]", engine=engine)


def test_a_letter_in_a_story_is_not_the_narrators(engine):
    letter = "My dear James,\n\n[I|2] am ill, and [my|2] roof leaks.\n\nYours ever,\n[Martha Reed|2]"
    check(f"{BEFORE}{letter}\n\n[I|1] packed a bag.", engine=engine)


def test_a_quoted_letter_is_not_its_readers(engine):
    check('[Tom|1] read aloud: "[I|2] cannot come tonight. Yours ever, [Lucy Dean|2]."', engine=engine)


@pytest.mark.parametrize(
    "marked",
    [
        "[I|1] said that the choice was yours, [Ann Hill|2].",
        "[I|1] rang the office. They send their regards to [Ann Hill|2].",
        "[I|1] met him there. Sincerely, [Ann Hill|2] was not to blame.",
    ],
)
def test_a_name_after_such_words_need_be_no_signature(marked, engine):
    check(marked, engine=engine)


@pytest.mark.parametrize(
    "marked",
    [
        "[My|1] name is [Lena Fischer|1], and this is [Paul Grey|2]. [I|1] run the shop.",
        "[A pilot|1] came in. [Her|1] name was [Ruth Okafor|1].",
        "[My|1] name is not [Lena Fischer|2].",
        "[My|1] dog's name is [Oscar|2].",
    ],
)
def test_a_name_that_is_given(marked, engine):
    check(marked, engine=engine)
