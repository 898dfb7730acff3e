import itertools
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest

from kbcoref.errors import ModelError
from kbcoref.ranker import engine, prediction
from kbcoref.ranker.features import blocks
from kbcoref.ranker.inputs import new_inputs
from kbcoref.ranker.relevance import Relevance
from kbcoref.ranker.weights import load_weights
from tests.ranker.support import STORY, described
from tests.support import check, require, resolve


def chains(result):
    return [[mention.text for mention in chain.mentions] for chain in result.chains]


@pytest.fixture
def ranker_that(monkeypatch):
    """Replace the network's opinion: it links each mention to the one before it, or links nothing."""

    def install(links, probability=0.99):
        def predict(network, features, blocks):
            made = prediction.predict(network, features, blocks)
            nearest = np.diff(features.anaphor, prepend=-1) != 0
            made.linked, made.new = (
                nearest * probability * links,
                np.full(len(made.new), 1.0 - probability * links),
            )
            return made

        monkeypatch.setattr(engine, "predict", predict)

    return install


def test_every_link_says_why_and_how_sure():
    result = resolve(STORY, engine="hybrid")
    links = [(chain, mention.link) for chain in result.chains for mention in chain.mentions[1:]]
    assert len(links) >= 5
    for chain, link in links:
        assert link.antecedent in [mention.span for mention in chain.mentions]
        assert link.sieve and link.rule
        assert 0 < link.confidence <= 1
    assert sum(link.runner_up is not None and bool(link.evidence) for _, link in links) >= 4


def test_a_link_that_a_sieve_supports_keeps_its_facts():
    link = (
        resolve("Japan cut its rates. The country expects growth.", engine="hybrid")
        .chains[0]
        .mentions[-1]
        .link
    )
    assert link.sieve == "lexical-chain"
    assert any("country" in fact.fact and fact.source != "text" for fact in link.evidence)


def test_the_lexicon_and_the_speakers_bind(ranker_that):
    ranker_that(links=False)
    lexicon = {"Quorvex": {"aliases": ["Blue Heron"]}}
    check("[Quorvex|1] grew. Staff liked [Blue Heron|1].", engine="hybrid", lexicon=lexicon)
    check('"[I|1] lost [my|1] hat," said [Edith|1]. [She|0] frowned.', engine="hybrid")


def test_a_chain_never_disagrees_with_itself(ranker_that):
    ranker_that(links=True)
    check("[He|1] saw [somebody|1]. [She|2] left.", engine="hybrid")
    check("[Ann Hill|1] came. [She|1] sat. [Eve Hill|2] left.", engine="hybrid")


def test_the_full_scheme_keeps_appositives():
    text = "[The harbour master|1], [Olaf Rusk|1], resigned. [He|1] was ill."
    check(text, engine="hybrid", scheme="full")


def test_slicing_changes_nothing(monkeypatch):
    # In full precision, so that rounding hides nothing.
    monkeypatch.setattr(prediction, "_halved", lambda states: states)
    weights = load_weights("hybrid")
    network, (_, features) = engine.network_of(weights), described(STORY)
    whole = prediction.predict(network, features)
    monkeypatch.setattr(prediction, "_SLICE", 7)
    assert np.allclose(prediction.predict(network, features).linked, whole.linked, atol=1e-4)


def test_blocks_of_pairs_have_the_columns_of_the_whole(monkeypatch):
    monkeypatch.setattr("kbcoref.ranker.features._LEAST_PAIRS", 1)
    facts, whole = described(STORY * 3)
    parts = list(blocks(whole, facts, Relevance(facts), new_inputs()))
    assert len(parts) > 5
    assert np.array_equal(np.hstack([part.pairs.values for part in parts]), whole.pairs.values)


@pytest.mark.parametrize("text", ["", " ", "Go!", "Cats.", "It"])
def test_texts_with_nothing_to_link(text):
    assert resolve(text, engine="hybrid").chains == []


def test_the_default_engine_is_the_hybrid_and_needs_no_torch():
    code = (
        "import sys; sys.modules['torch'] = None; import kbcoref; "
        "chain, = kbcoref.resolve('The ferry left. It was full.').chains; "
        "print(chain.mentions[1].link.runner_up is not None)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "True\n"


def test_the_accurate_engine_reads_past_one_window():
    require(find_spec("safetensors"), "needs the extra [accurate]")
    text = "Rain fell all day. " * 110 + "The ferry left the pier. It reached the island at noon."
    assert ["The ferry", "It"] in chains(resolve(text, engine="accurate"))


def test_a_folder_with_no_encoder_is_refused(tmp_path):
    require(find_spec("safetensors"), "needs the extra [accurate]")
    with pytest.raises(ModelError, match="Cannot load the encoder"):
        resolve("Ann left.", engine="accurate", encoder=tmp_path)


def test_what_is_ruled_out_is_no_runner_up():
    result = resolve(
        "Mary met Kim Oak. He left.",
        engine="hybrid",
        lexicon={"Kim Oak": {"gender": "male"}, "Mary": {"gender": "female"}},
    )
    assert chains(result) == [["Kim Oak", "He"]]
    assert result.chains[0].mentions[1].link.runner_up.antecedent is None


def test_a_predicate_is_no_singleton():
    assert chains(resolve("Ann is a lawyer.", engine="hybrid", singletons=True)) == [["Ann"]]


def test_a_pronoun_does_not_join_the_chain_of_its_own_verbs_subject(ranker_that):
    ranker_that(links=True)
    check("[Ann|1] came. [She|1] packed [her|1] bag and thanked [her|2].", engine="hybrid")


def test_the_ranker_does_not_link_across_a_contrast(ranker_that):
    ranker_that(links=True, probability=0.8)
    check("[The old bridge|1] fell. [The new bridge|2] stood.", engine="hybrid")
    check("[A bridge|1] fell. [The rotten bridge|1] sank.", engine="hybrid")


def test_an_occupation_seldom_says_anything_of_he_or_she():
    """With a name in the text, so that nothing but training can have made the genders alike."""
    roles = "mechanic nurse plumber typist surgeon nanny librarian builder".split()
    frames = [
        "In Leeds the {} phoned the {} because {} was late.",
        "The {} thanked the {} from Acme after {} had finished.",
    ]

    def meant(frame, *words):
        return [chain.name for chain in resolve(frame.format(*words), engine="hybrid").chains]

    pairs = itertools.product(frames, itertools.permutations(roles, 2))
    alike = [meant(frame, *pair, "he") == meant(frame, *pair, "she") != [] for frame, pair in pairs]
    assert sum(alike) >= 0.85 * len(alike)


def test_a_noun_with_a_gender_still_decides():
    assert ["the waitress", "she"] in chains(
        resolve("The waiter paid the waitress, and she left.", engine="hybrid")
    )
