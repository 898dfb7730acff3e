import re
from dataclasses import replace
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np
import pytest

from kbcoref.cli import main
from kbcoref.document import Span
from kbcoref.inputs import GapQuestion, InputDocument
from kbcoref.ranker.engine import network_of
from kbcoref.ranker.inputs import new_inputs
from kbcoref.ranker.network import Sizes
from kbcoref.ranker.prediction import predict
from kbcoref.ranker.weights import Weights, load_weights
from kbcoref.training.batches import Example, joined
from kbcoref.training.checking import Outcome, fitted
from kbcoref.training.swapping import GenderSwapper
from kbcoref.training.targets import RIGHT, UNSURE, WRONG, from_chains, from_question
from tests.ranker.support import STORY, described, write_corpus
from tests.released.observing import HERE as RELEASED
from tests.support import check, medium_model, parse, pipeline, require


@pytest.fixture
def training():
    require(find_spec("torch"), "needs the extra [train]")
    from kbcoref.training import run

    return run


def span(text, words):
    return Span(text.index(words), text.index(words) + len(words))


def verdicts(facts, features, targets, word):
    """What the labels say of each candidate for the last mention with this text."""
    index = [mention.index for mention in facts.mentions if mention.text == word][-1]
    rows = np.flatnonzero(features.anaphor == index)
    return {facts.mentions[features.antecedent[row]].text: targets.linked[row] for row in rows}


def exit_code(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(["train", *map(str, arguments)])
    return stopped.value.code


def test_a_gold_span_with_other_edges_teaches_the_link_and_the_edge():
    text = "The mayor of Leeds spoke to a nurse. She left."
    facts, features = described(text)
    targets = from_chains(facts, features, [[span(text, "The mayor"), span(text, "She")]], partial=False)
    assert verdicts(facts, features, targets, "She") == {
        "The mayor of Leeds": RIGHT,
        "Leeds": WRONG,
        "a nurse": WRONG,
    }
    ends = targets.boundaries["end"].inside[targets.right_boundaries["end"]]
    assert [facts.context.parse.tokens[end].text for end in ends] == ["mayor", "She"]


def test_an_unmarked_phrase_is_no_example_in_a_partial_annotation():
    text = "Alice found a key. She kept it."
    facts, features = described(text)
    targets = from_chains(facts, features, [[span(text, "Alice"), span(text, "She")]], partial=True)
    assert [p.text for p in facts.mentions if targets.weight[p.index]] == ["Alice", "She"]


def test_a_gap_row_says_nothing_of_other_pronouns():
    text = "Alice met Mary at her club, and she paid."
    facts, features = described(text)
    question = GapQuestion(span(text, "she"), span(text, "Alice"), span(text, "Mary"), (False, True))
    found = verdicts(facts, features, from_question(facts, features, question), "she")
    assert found == {"Alice": WRONG, "Mary": RIGHT, "her": UNSURE, "her club": WRONG}


def test_genders_are_swapped_throughout():
    original = parse("Mary told her brother that John liked her. He is the nurse.")
    swapped = GenderSwapper([original], pipeline().knowledge).swap(original)
    assert " ".join(swapped) == "John told his sister that Mary liked him . She is the nurse ."
    assert original.tokens[0].text == "Mary"


def test_an_anaphor_whose_antecedents_were_pruned_is_not_taught_as_new():
    text = "Orla dropped a spoon. " + "Rain fell on the hills and the fields. " * 40 + "The utensil rusted."
    facts, features = described(text, knowledge=False)
    targets = from_chains(
        facts, features, [[span(text, "a spoon"), span(text, "The utensil")]], partial=False
    )
    assert [mention.text for mention in facts.mentions if not targets.weight[mention.index]] == [
        "The utensil"
    ]


def test_the_encoder_reads_the_swapped_text(training):
    from kbcoref.reader.reading import shipped_reader
    from kbcoref.training.examples import ExampleMaker, Labels, encode

    parsed, sieves = parse("The nurse said that she left."), pipeline()
    swapper = GenderSwapper([parsed], sieves.knowledge)
    forms = ExampleMaker(sieves, new_inputs(), 0).forms(
        InputDocument("", parsed.text), parsed, Labels.FULL, swapper
    )
    as_written, swapped = (
        one.example.features.words.encoded for one in encode(forms, shipped_reader().encoder).genders
    )
    assert np.array_equal(as_written, parsed.states)
    assert np.array_equal(swapped, parse("The nurse said that he left.").states)


def test_no_document_comes_twice_before_all_have_come_once(training):
    from kbcoref.training.trainer import DocumentSet, Schedule, _epochs

    documents = [SimpleNamespace(words=1000, number=number) for number in range(40)]

    def met(stage):
        epochs = _epochs([DocumentSet(documents, 0.25)], Schedule(4, (0,)), stage)
        return [{document.number for (document,) in steps} for steps in epochs]

    assert set().union(*met("teacher")) == set(range(40))
    assert met("teacher")[0] != met("student")[0]


def test_numpy_and_pytorch_agree_and_joining_adds_the_losses(training, monkeypatch):
    import torch

    from kbcoref.training.losses import RankerModule
    from kbcoref.training.module import Module

    examples = []
    for text, chain in ((STORY, ("a farm", "The farm")), ("A dog barked. It left.", ("A dog", "It"))):
        facts, features = described(text)
        targets = from_chains(facts, features, [[span(text, words) for words in chain]], partial=False)
        examples.append(Example(features, targets))
    start = Weights("hybrid", Sizes(16, 16, 16, 8), new_inputs(), {}, None)
    ranker = RankerModule(start, Module({}, seed=0, dropout=0))

    def loss(example):
        return sum(ranker.losses(ranker.choices(example.features), example.targets).values()).item()

    loss(examples[0])
    for parameter in ranker.module.parameters.values():
        parameter.data += torch.randn_like(parameter) / 20
    assert loss(joined(examples)) == pytest.approx(sum(map(loss, examples)), rel=1e-4)
    found = predict(network_of(replace(start, arrays=ranker.module.arrays())), examples[0].features)
    expected = ranker.choices(examples[0].features).log_probabilities.exp().detach().numpy()
    assert np.allclose(np.concatenate([found.linked, found.new]), expected, atol=2e-3)
    # That much is the rounding of the states that it keeps.
    monkeypatch.setattr("kbcoref.ranker.prediction._halved", lambda states: states)
    exact = predict(network_of(replace(start, arrays=ranker.module.arrays())), examples[0].features)
    assert np.allclose(np.concatenate([exact.linked, exact.new]), expected, atol=1e-4)


def test_a_calibration_finds_the_weights_that_made_the_outcomes():
    chance = np.random.default_rng(0)
    signs = [{"odds": odds, "noise": noise} for odds, noise in chance.normal(0, 2, (5000, 2))]
    outcomes = [Outcome(one, chance.random() < 1 / (1 + np.exp(1 - one["odds"] / 2))) for one in signs]
    assert fitted(outcomes, {"odds": 1}) == pytest.approx({"bias": -1, "odds": 0.5, "noise": 0}, abs=0.1)
    assert fitted(outcomes[:50], {"odds": 1}) == {"odds": 1}


def test_the_command_trains_weights_that_resolve_as_the_corpus_does(training, tmp_path, capsys):
    corpus, weights = write_corpus(tmp_path / "toy.jsonl"), tmp_path / "toy.npz"
    assert exit_code(corpus, "--dev", corpus, "-o", weights, "--epochs", 25) == 0
    assert re.search(r"Epoch 25 of 25: loss 0\.\d+ a word, F1 100\.0", capsys.readouterr().err)
    assert sorted(tmp_path.iterdir()) == [corpus, weights]
    check("[Robert|1] met [Edward|2]. [He|2] smiled.", engine="hybrid", weights=weights)
    check("[Robert|1] met [Edward|2]. [He|1] smiled.")


def test_a_stopped_run_carries_on_to_the_same_weights(training, tmp_path):
    corpus = write_corpus(tmp_path / "toy.jsonl")
    plan = training.Plan([corpus], corpus, tmp_path / "stopped.npz", epochs=3)
    said = []
    reporter = training.Reporter(said.append, lambda items, *_: items)

    def stop(message):
        if message.startswith("Epoch 2"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        training.train(plan, replace(reporter, say=stop))
    training.train(plan, reporter)
    assert any(message.startswith("Carrying on after epoch 2") for message in said)
    training.train(replace(plan, output=tmp_path / "whole.npz"), reporter)
    with np.load(tmp_path / "stopped.npz") as stopped, np.load(tmp_path / "whole.npz") as whole:
        assert all((stopped[name] == whole[name]).all() for name in whole.files)


def test_a_trained_accurate_engine_can_teach(training, tmp_path):
    require(find_spec("safetensors"), "needs the extra [accurate]")
    corpus, teacher, story = (
        write_corpus(tmp_path / "toy.jsonl"),
        tmp_path / "teacher",
        tmp_path / "story.txt",
    )
    story.write_text(STORY)
    common = corpus, "--dev", corpus, "--epochs", 2
    assert exit_code(*common, "--engine", "accurate", "-o", teacher) == 0
    assert exit_code(*common, "--teacher", teacher, "--unlabelled", story, "-o", tmp_path / "pupil") == 0
    assert exit_code(*common, "-o", tmp_path / "untaught") == 0
    pupil, untaught = (load_weights("hybrid", tmp_path / name) for name in ("pupil", "untaught"))
    assert not np.allclose(pupil.arrays["score"], untaught.arrays["score"])


@pytest.mark.parametrize(
    "start",
    ["shipped", RELEASED / "weights/hybrid.npz", RELEASED / "weights/0.2.0/hybrid.npz"],
    ids=["shipped", "format 1", "format 2"],
)
def test_adapting_learns_the_corpus_and_keeps_the_rest(training, tmp_path, capsys, start):
    if start != "shipped":
        medium_model()
    corpus, weights = write_corpus(tmp_path / "toy.jsonl"), tmp_path / "adapted.npz"
    assert exit_code(corpus, "--dev", corpus, "-o", weights, "--start-from", start) == 0
    before, *_, after = map(float, re.findall(r"F1 ([\d.]+)", capsys.readouterr().err))
    assert before < after
    check(
        "[Two ferries|1] left the pier. [They|1] reached the island at noon.",
        engine="hybrid",
        weights=weights,
    )


def test_a_start_that_does_not_fit_is_refused(training, tmp_path, capsys):
    corpus, weights = write_corpus(tmp_path / "toy.jsonl"), tmp_path / "w.npz"
    common = corpus, "--dev", corpus, "-o", weights, "--start-from"
    assert exit_code(*common, weights) == 2
    assert exit_code(*common, RELEASED / "weights/accurate.npz") == 1
    assert "for the engine 'accurate'" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [corpus]


def test_wrong_calls_are_refused_before_any_work(training, tmp_path, capsys):
    corpus, story = write_corpus(tmp_path / "toy.jsonl"), tmp_path / "story.txt"
    story.write_text(STORY)
    assert exit_code(corpus, "--dev", corpus, "-o", corpus) == 2
    for idle in ("--teacher", "--encoder"):
        assert exit_code(corpus, "--dev", corpus, "-o", tmp_path / "w", idle, story) == 2
        assert idle in capsys.readouterr().err
    assert exit_code(corpus, "--dev", corpus, "-o", tmp_path / "w", "--engine", "sieves") == 2
    assert exit_code(story, "--dev", corpus, "-o", tmp_path / "w") == 1
    assert "story.txt: it has no labelled chains" in capsys.readouterr().err
