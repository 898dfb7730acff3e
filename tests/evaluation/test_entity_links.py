"""`evaluate` on a corpus that gives the ids of its names."""

import json

import pytest

from tests.evaluation.support import run

TEXT = "Microsoft sued Lufthansa and Zorvex in Germany in 1999. It lost."


def label(words, entity_id, **more):
    start = TEXT.index(words)
    return {"span": [start, start + len(words)], "entity_id": entity_id, **more}


def corpus(tmp_path, *labels):
    path = tmp_path / "links.jsonl"
    path.write_text(json.dumps({"id": 0, "text": TEXT, "labels": labels}))
    return path


@pytest.fixture
def labelled(tmp_path):
    return corpus(
        tmp_path,
        label("Microsoft", "Q2283"),
        label("Lufthansa", "Q1"),
        label("Zorvex", "Q2"),
        label("Germany", "Q183", optional=True),
        label("1999", "DATETIME"),
        label("It", "Q2283", coref=True),
    )


def test_right_wrong_and_missing_ids_are_counted(labelled):
    linking = run("evaluate", labelled, "--json").json["linking"]
    assert linking == pytest.approx(
        {"names": 3, "given": 2, "correct": 1, "precision": 1 / 2, "recall": 1 / 3, "f1": 0.4}
    )


def test_the_table(labelled):
    assert "Entity linking 33.3" in " ".join(run("evaluate", labelled).out.split())


def test_the_threshold_counts(labelled):
    assert run("evaluate", labelled, "--json", "--min-entity-confidence", 1).json["linking"]["given"] == 0


def test_an_id_for_a_name_that_has_none_is_wrong(tmp_path):
    path = corpus(tmp_path, label("Microsoft", "Unknown1"), label("Germany", "Q183"))
    linking = run("evaluate", path, "--json").json["linking"]
    assert (linking["precision"], linking["recall"]) == (0.5, 1)


def test_a_label_without_a_span_is_named(tmp_path):
    result = run("evaluate", corpus(tmp_path, {"entity_id": "Q5"}))
    assert result.code == 1
    assert "links.jsonl" in result.err
    assert 'needs a "span"' in result.err
