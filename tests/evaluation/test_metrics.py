import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbcoref.evaluation.alignment import best_total
from kbcoref.evaluation.metrics import ALL_METRICS, Counts, blanc, score_corpus, score_document

SYMMETRIC = ("mentions", "muc", "bcub", "ceafm", "ceafe", "lea", "pairwise", "bcub_all")
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def score(key, response):
    """Each letter is a mention, and spaces part the chains."""
    return score_document(key.split(), response.split())


def grouped(chain_of):
    return [[m for m in chain_of if chain_of[m] == number] for number in sorted(set(chain_of.values()))]


partitions = st.dictionaries(st.integers(0, 14), st.integers(0, 4)).map(grouped)


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [
        ("mentions", 6 / 7, 6 / 8),
        ("muc", 2 / 5, 2 / 5),
        ("bcub", 35 / 12 / 7, 4 / 8),
        ("ceafm", 4 / 7, 4 / 8),
        ("ceafe", 1.3 / 2, 1.3 / 3),
        ("pairwise", 2 / 9, 2 / 8),
        ("blanc", (2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
        ("lea", 5 / 21, 1 / 3),
    ],
)
def test_the_example_of_pradhan_and_others(metric, recall, precision):
    assert score("abc defg", "ab cd fghi")[metric][:2] == pytest.approx((recall, precision))


def test_conll_is_the_mean_of_three():
    assert score("abc defg", "ab cd fghi").conll == pytest.approx(0.4582, abs=5e-5)


def test_muc_of_a_split_chain():
    assert score("abcd", "ab cd")["muc"] == pytest.approx((2 / 3, 1, 0.8))


def test_blanc_averages_the_two_f1s():
    # Coreference links: 2 right, 3 wrong. Non-coreference links: 84 right, 2 wrong.
    assert blanc(Counts(2, 4, 2, 5), Counts(84, 87, 84, 86)).f1 == pytest.approx(0.7078, abs=5e-5)
    found = score("ab cde f g h i j k l m n", "ab cd e fg hi jk l m n")
    assert found["blanc"].f1 == pytest.approx(0.7078, abs=5e-5)


@pytest.mark.parametrize(
    ("key", "response", "expected"), [("a b c", "ab c", 0.8), ("abc", "ab c", 0.5), ("a", "a", 0)]
)
def test_blanc_goes_by_the_kinds_of_link_in_the_key(key, response, expected):
    assert score(key, response)["blanc"].f1 == pytest.approx(expected)


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("abcde fghijkl", (0.947, 0.865, 0.833, 0.733)),
        ("abcdehijkl fg", (0.947, 0.737, 0.583, 0.667)),
        ("abcdefghijkl", (0.900, 0.545, 0.417, 0.294)),
        ("a b c d e f g h i j k l", (0, 0.400, 0.250, 0.178)),
    ],
)
def test_the_examples_of_luo(response, expected):
    found = score("abcde fg hijkl", response)
    assert [found[name].f1 for name in ("muc", "bcub", "ceafm", "ceafe")] == pytest.approx(expected, abs=6e-4)


@pytest.mark.parametrize(
    ("key", "response", "expected"),
    [
        ("abc", "abd", "1 .444, .556 .556, .556 .556, .667 .556, .667 .667, .5 .667"),
        ("abc", "abde", "1 .444, .375 .556, .375 .556, .5 .556, .5 .667, .4 .667"),
        ("abc", "abd c", "1 .556, .667 .556, .667 .556, .667 .556, .5 .667, .5 .667"),
        ("ab", "abd", "1 1, .556 1, .556 1, .556 1, .667 1, .667 1"),
        ("ab", "abd i j k", "1 1, .778 1, .556 1, .556 1, .667 1, .667 1"),
        ("abc", "ab c i j", "1 .556, 1 .556, 1 .556, 1 .556, .667 .667, .667 .667"),
        ("abc", "ab ij c", "1 .556, .8 .556, .8 .556, .8 .556, .4 .667, .6 .667"),
        ("abc", "ab ij kl c", "1 .556, .714 .556, .714 .556, .714 .556, .286 .667, .571 .667"),
        ("abc", "ab ijkl c", "1 .556, .571 .556, .571 .556, .571 .556, .286 .667, .429 .667"),
    ],
)
def test_the_twinless_examples_of_cai_and_strube(key, response, expected):
    found = score(key, response)
    names = ("bcub_0", "bcub_all", "bcub_rn", "bcub_sys", "ceaf_rn", "ceaf_sys")
    for name, pair in zip(names, expected.split(","), strict=True):
        precision, recall = map(float, pair.split())
        assert found[name][:2] == pytest.approx((recall, precision), abs=6e-4), name


def test_lea_credits_a_singleton_only_against_a_singleton():
    assert score("a b", "a bc")["lea"].recall == 0.5


def test_a_corpus_pools_its_counts_and_keeps_documents_apart():
    assert score_corpus([(["abcd"], ["abcd"]), (["ab"], [])])["muc"].recall == 3 / 4


def test_a_repeated_mention_counts_once_in_its_first_chain():
    assert score("ab cd", "aab bcd") == score("ab cd", "ab cd")


def test_nothing_scores_zero():
    assert all(score_corpus([])[name] == (0, 0, 0) for name in ALL_METRICS)


@quick
@given(partitions)
def test_a_perfect_response_scores_one(chains):
    chains = [*chains, ["x", "y"]]
    found = score_document(chains, chains)
    assert all(found[name] == pytest.approx((1, 1, 1)) for name in ALL_METRICS)


@quick
@given(partitions, partitions)
def test_swapping_sides_swaps_precision_and_recall(key, response):
    key, response = [*key, "xy", "z"], [*response, "x", "yz"]  # BLANC is symmetric given both kinds of link
    one, other = score_document(key, response), score_document(response, key)
    for name in (*SYMMETRIC, "blanc"):
        assert one[name][:2] == pytest.approx((other[name].precision, other[name].recall)), name


@quick
@given(partitions, partitions, st.integers())
def test_order_does_not_matter(key, response, seed):
    shuffler = random.Random(seed)

    def shuffled(chains):
        return [shuffler.sample(chain, len(chain)) for chain in shuffler.sample(chains, len(chains))]

    one, other = score_document(key, response), score_document(shuffled(key), shuffled(response))
    assert all(one[name] == pytest.approx(other[name]) for name in ALL_METRICS)


@quick
@given(partitions, partitions)
def test_links_are_counted_as_if_they_were_listed(key, response):
    def pairs(chains, together):
        chain_of = {mention: number for number, chain in enumerate(chains) for mention in chain}
        every = itertools.combinations(sorted(chain_of), 2)
        return {(a, b) for a, b in every if (chain_of[a] == chain_of[b]) == together}

    for name, together in (("pairwise", True), ("blanc", False)):
        wanted, found = pairs(key, together), pairs(response, together)
        right = len(wanted & found)
        assert score_document(key, response).counts[name] == (right, len(wanted), right, len(found))


@settings(quick, max_examples=200)
@given(
    st.dictionaries(st.tuples(st.integers(0, 4), st.integers(0, 4)), st.integers(1, 7).map(lambda n: n / 7))
)
def test_the_alignment_is_the_best_of_all(similarities):
    best = max(
        sum(similarities.get(p, 0) for p in enumerate(order)) for order in itertools.permutations(range(5))
    )
    assert best_total(similarities) == pytest.approx(best)


def test_the_alignment_is_not_greedy():
    assert best_total({(0, 0): 3, (0, 1): 2, (1, 0): 2}) == 4


@pytest.mark.parametrize("denominator", [1, 6, 97])
def test_the_alignment_agrees_with_a_dense_solver(denominator):
    from scipy.optimize import linear_sum_assignment

    chance = random.Random(denominator)
    for pairs in range(20, 200, 6):
        table = [[0] * 40 for _ in range(30)]
        for _ in range(pairs):
            table[chance.randrange(30)][chance.randrange(40)] = chance.randint(1, 6) / denominator
        sparse = {(k, r): value for k, row in enumerate(table) for r, value in enumerate(row) if value}
        best = sum(table[k][r] for k, r in zip(*linear_sum_assignment(table, maximize=True), strict=True))
        assert best_total(sparse) == pytest.approx(best)
