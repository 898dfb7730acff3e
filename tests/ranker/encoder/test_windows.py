import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from kbcoref.ranker.encoder.glances import glances
from kbcoref.ranker.encoder.windows import REACH, Cutter
from tests.ranker.encoder import toy

CUTTER = Cutter(toy.base(), toy.tokenizer())


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("ab \u200b\ud800é", min_size=1, max_size=20), max_size=120))
def test_every_word_is_new_in_one_window_that_fits(words):
    windows = list(CUTTER.windows(words))
    assert [word for window in windows for word in range(window.new, window.stop)] == list(range(len(words)))
    for window in windows:
        assert window.sizes.min() >= 1
        assert window.sizes.sum() + 2 == len(window.pieces) <= toy.base().window
        assert window.first < window.new or window.new == 0


def test_a_text_that_speaks_of_the_closing_mark_does_not_end_there():
    (window,) = CUTTER.windows(["write", "[SEP]", "here"])
    assert window.pieces.tolist().count(window.pieces[-1]) == 1


def test_words_out_of_reach_are_not_glanced_at():
    tokens = np.array([[3, 2], [REACH + 3, REACH + 3]])
    found = glances(tokens, np.array([1]), np.array([0]))
    assert (found.later.tolist(), found.earlier.tolist()) == ([REACH + 3], [3])
    assert found.rows.ravel().tolist() == [0, 1, 1]
