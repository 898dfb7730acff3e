import pytest

from kbcoref.clusters import binding as tests
from kbcoref.clusters.binding import BOUND, FORBIDDEN, FREE, binding, why_disjoint
from tests.pronouns.helpers import find, prepare


@pytest.mark.parametrize(
    ("text", "pronoun", "other", "reason"),
    [
        ("Laura thanked her.", "her", "Laura", tests.ARGUMENT_DOMAIN),
        ("Laura tried to call her.", "her", "Laura", tests.ARGUMENT_DOMAIN),
        ("Paul asked Laura to call her.", "her", "Laura", tests.ARGUMENT_DOMAIN),
        ("Paul wanted him to stay.", "him", "Paul", tests.ARGUMENT_DOMAIN),
        ("Laura argued with her.", "her", "Laura", tests.ADJUNCT_DOMAIN),
        ("She hoped that Laura would win.", "She", "Laura", tests.COMMANDED),
        ("We liked Laura's portrait of her.", "her", "Laura's", tests.NOUN_DOMAIN),
        ("We liked her portrait of Laura.", "her", "Laura", tests.POSSESSED),
        ("We thanked Laura and her.", "her", "Laura", tests.COORDINATED),
        ("We met her neighbour.", "her", "her neighbour", tests.NESTED),
    ],
)
def test_the_syntactic_filter(text, pronoun, other, reason):
    context = prepare(text)
    pair = find(context, pronoun), find(context, other)
    assert why_disjoint(*pair) == reason
    assert binding(*pair) == binding(*reversed(pair)) == FORBIDDEN


@pytest.mark.parametrize(
    ("text", "pronoun", "other"),
    [
        ("Laura hoped that she would win.", "she", "Laura"),
        ("Laura sold her piano.", "her", "Laura"),
        ("Laura's uncle thanked her.", "her", "Laura's"),
        ("Laura asked Paul to call her.", "her", "Laura"),
        ("Laura took the umbrella with her.", "her", "Laura"),
        ("When she woke, Laura made tea.", "she", "Laura"),
        ("She knocked, and Laura waited.", "She", "Laura"),
        ("Laura knocked. Nobody heard her.", "her", "Laura"),
        ("We met a man who had lost his hat.", "his", "a man who had lost his hat"),
        ("Laura said that Paul blamed himself.", "himself", "Laura"),
        ("Laura's uncle blamed himself.", "himself", "Laura's"),
    ],
)
def test_free(text, pronoun, other):
    context = prepare(text)
    assert binding(find(context, pronoun), find(context, other)) == FREE


@pytest.mark.parametrize(
    ("text", "reflexive", "binder"),
    [
        ("Laura blamed herself.", "herself", "Laura"),
        ("Laura talked to herself.", "herself", "Laura"),
        ("Paul told Laura about herself.", "herself", "Laura"),
        ("We liked Laura's portrait of herself.", "herself", "Laura's"),
        ("The sailors told jokes about themselves.", "themselves", "The sailors"),
        ("Paul persuaded Laura to defend herself.", "herself", "Laura"),
        ("Laura promised Paul to defend herself.", "herself", "Laura"),
    ],
)
def test_bound(text, reflexive, binder):
    context = prepare(text)
    assert binding(find(context, binder), find(context, reflexive)) == BOUND
