import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from kbcoref.encoder.glances import glances
from kbcoref.encoder.passage import SPACE_AFTER
from kbcoref.encoder.windows import REACH, Cutter, _spaced
from tests.encoder import toy

CUTTER = Cutter(toy.base(), toy.tokenizer())


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("ab \u200b\ud800é", min_size=1, max_size=20), max_size=120))
def test_every_word_is_new_in_one_window_that_fits(words):
    windows = list(CUTTER.windows(toy.passage(words)))
    assert [word for window in windows for word in range(window.new, window.stop)] == list(range(len(words)))
    for window in windows:
        assert window.sizes.min() >= 1
        assert window.sizes.sum() + 2 == len(window.pieces) <= toy.base().window
        assert window.first < window.new or window.new == 0


def test_a_text_that_speaks_of_the_closing_mark_does_not_end_there():
    (window,) = CUTTER.windows(toy.passage(["write", "[SEP]", "here"]))
    assert window.pieces.tolist().count(window.pieces[-1]) == 1


def test_a_window_ends_with_a_sentence_where_it_can():
    words = "a b c d e f g h i .".split() * 20
    assert {window.stop % 10 for window in CUTTER.windows(toy.passage(words))} == {0}


def test_a_stray_quotation_mark_does_not_turn_the_later_ones_round():
    passage = toy.passage('a 9 " nail , " go " now'.split())
    passage.cues[[1, 3, 5, 6], SPACE_AFTER] = 0
    assert "".join(_spaced(passage)) == ' a 9" nail, "go" now'


def test_words_out_of_reach_are_not_glanced_at():
    tokens = np.array([[3, 2], [REACH + 3, REACH + 3]])
    found = glances(tokens, np.array([1]), np.array([0]))
    assert (found.later.tolist(), found.earlier.tolist()) == ([REACH + 3], [3])
    assert found.rows.ravel().tolist() == [0, 1, 1]
