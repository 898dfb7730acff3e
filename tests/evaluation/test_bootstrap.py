import pytest

from kbcoref.evaluation.bootstrap import HEADLINE, Gain, gains
from kbcoref.evaluation.metrics import Counts, Scores
from kbcoref.evaluation.page import Axis


def rows(*right):
    return [Scores({"gap": Counts(value, 1, value, 1)}) for value in right]


def test_the_interval_is_that_of_a_proportion():
    found = gains(rows(*[1] * 80, *[0] * 320), rows(*[0] * 400))[HEADLINE]
    margin = 1.96 * (0.2 * 0.8 / 400) ** 0.5
    assert found == pytest.approx((0.2, 0.2 - margin, 0.2 + margin), abs=0.004)
    assert found.is_clear


def test_both_sides_draw_the_same_documents():
    mixed = rows(1, 0, 0, 1, 1, 0)
    assert gains(mixed, mixed)[HEADLINE] == (0, 0, 0)


def test_a_gain_that_rests_on_one_document_is_not_clear():
    found = gains(rows(1, 1, 0, 1, 0), rows(0, 1, 0, 1, 0))[HEADLINE]
    assert found.value > 0
    assert not found.is_clear


def test_the_seed_decides_the_resamples():
    treated, control = rows(*(n / 37 for n in range(37))), rows(*[0] * 37)
    assert gains(treated, control, 1) == gains(treated, control, 1) != gains(treated, control, 2)


@pytest.mark.parametrize("gain", [Gain(0, 0, 0), Gain(0.03, -0.004, 0.11), Gain(-0.5, -0.9, -0.2)])
def test_a_charts_axis_holds_zero_and_the_whole_interval(gain):
    axis = Axis.covering([gain])
    assert 0 in axis.ticks
    assert all(0 <= float(axis.place(value).rstrip("%")) <= 100 for value in gain)
