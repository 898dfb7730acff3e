"""The claims on what is left of a chain, where the page's edits rely on them."""

from kbcoref.correcting.outcome import Outcome
from kbcoref.document import Correction, Excerpt
from kbcoref.rendering.page_draft import draft_of
from tests.rendering.browsing import document

STORY = document("[Ann|1] paid [the maid|1] and [the cook|1]. [Miss Hill|2] saw [her|1], and [Tess|3] left.")


def groups(*said):
    def excerpt(words):
        start = STORY.text.index(words)
        return Excerpt(start, start + len(words), words)

    corrections = [Correction(kind, tuple(map(excerpt, words))) for kind, *words in said]
    outcome, found = Outcome(draft_of(STORY), STORY.text, corrections), {}
    for node, label in zip(outcome.nodes, outcome.chains.labels, strict=True):
        found.setdefault(label, []).append(node.written)
    return list(found.values())


def test_a_pronoun_that_is_split_off_does_not_take_a_merged_chain_along():
    assert groups(("same", "Ann", "Miss Hill"), ("different", "her", "Ann")) == [
        ["Ann", "the maid", "the cook", "Miss Hill"],
        ["her"],
        ["Tess"],
    ]


def test_a_mention_that_is_listed_twice_keeps_its_chain():
    assert groups(
        ("different", "Ann", "the maid"), ("same", "the maid", "the maid"), ("same", "the maid", "Tess")
    ) == [["Ann"], ["the maid", "the cook", "her", "Tess"], ["Miss Hill"]]
