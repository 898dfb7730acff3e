import json
import re
import subprocess
import sys

import pytest

from kbcoref.evaluation.scoring import score_files
from tests.evaluation.support import run

WORDS = "Ann met old Bob . She liked him .".split()
KEY = [[[0, 0], [5, 5]], [[2, 3], [7, 7]]]
KEY_LABELS = "(1) - (2 2) - (1) - (2) -"
GAP_ROWS = [
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL",
    "r1\tAnn met Eve. She left.\tShe\t13\tAnn\t0\tTRUE\tEve\t8\tFALSE\t-",
    "r2\tBob met Tom. He left.\tHe\t13\tBob\t0\tFALSE\tTom\t8\tTRUE\t-",
    "r3\tBob met Tom. He left.\tHe\t13\tBob\t0\tTRUE\tTom\t8\tFALSE\t-",
]


def conll(labels=KEY_LABELS, name="story", part="000", words=WORDS):
    rows = [f"{name}\t0\t{n}\t{w}\t{c}" for n, (w, c) in enumerate(zip(words, labels.split(), strict=True))]
    return "\n".join([f"#begin document ({name}); part {part}", *rows, "", "#end document", ""])


def e2e(name="story_0", words=WORDS, **chains):
    return json.dumps({"doc_key": name, "sentences": [words], **chains}) + "\n"


def our_json(text, *chains):
    """Each mention is (start, end) or (start, end, head's start, head's end)."""

    def mention(start, end, *head):
        return {"start": start, "end": end, **({"head": mention(*head)} if head else {})}

    listed = [{"mentions": [mention(*numbers) for numbers in chain]} for chain in chains]
    return json.dumps({"id": "story", "text": text, "chains": listed}) + "\n"


@pytest.fixture
def score(tmp_path):
    def call(key, response, *flags):
        (tmp_path / "key").write_text(key, encoding="utf-8")
        (tmp_path / "response").write_text(response, encoding="utf-8")
        return run("score", tmp_path / "key", tmp_path / "response", *flags)

    return call


def test_json_holds_every_metric_as_fractions(score):
    found = score(conll(), conll("(1) - - - - (1) - - -"), "--json")
    assert (found.code, found.err) == (0, "")
    names = (
        "mentions muc bcub ceafm ceafe blanc lea pairwise bcub_0 bcub_all bcub_rn bcub_sys ceaf_rn ceaf_sys"
    )
    assert list(found.json["metrics"]) == names.split()
    assert found.json["metrics"]["muc"] == pytest.approx({"recall": 0.5, "precision": 1, "f1": 2 / 3})
    assert found.json["conll"] == pytest.approx(2 / 3)


def test_the_table_is_in_percent(score):
    assert re.search(r"MUC +50.00 +100.00 +66.67", score(conll(), conll("(1) - - - - (1) - - -")).out)


@pytest.mark.parametrize(
    "response",
    [
        conll(part="0"),
        e2e(clusters=KEY),
        e2e(clusters=[[[1, 1], [6, 6]]], predicted_clusters=KEY),
        our_json("Ann met  old Bob.\nShe liked him.", [(0, 3), (18, 21)], [(9, 16), (28, 31)]),
    ],
)
def test_formats_may_differ(score, response):
    found = score(conll(), response, "--json")
    assert (found.json["conll"], found.err) == (1, "")


def test_gold_chains_in_a_response_never_stand_in_for_missing_predictions(score):
    key = e2e("a", clusters=KEY) + e2e("b", clusters=KEY)
    found = score(key, e2e("a", clusters=KEY, predicted_clusters=KEY) + e2e("b", clusters=KEY), "--json")
    assert found.json["metrics"]["muc"]["recall"] == 0.5
    assert "'b'" in found.err


def test_singletons_count_unless_dropped(score):
    key = conll("(1) (3) (2 2) - (1) - (2) -")
    assert score(key, conll(), "--json").json["conll"] < 1
    assert score(key, conll(), "--json", "--no-singletons").json["conll"] == 1


def test_unpaired_documents_are_named(score):
    stray = conll(name="stray", words=["x", *WORDS[1:]])
    found = score(conll() + conll(name="lost"), stray + conll(), "--json")
    assert found.json["metrics"]["muc"] == pytest.approx({"recall": 0.5, "precision": 1, "f1": 2 / 3})
    assert re.search("missing from the response.*lost", found.err)
    assert re.search("missing from the key.*stray", found.err)


def test_documents_of_other_names_are_paired_by_their_words(score):
    other = {"labels": "(1) (1)", "words": ["I", "myself"]}
    found = score(
        conll(name="a") + conll(name="b", **other), conll(name="y", **other) + conll(name="x"), "--json"
    )
    assert found.json["conll"] == 1
    assert re.search("'a_0'.*'x_0'", found.err)


def test_files_with_no_document_in_common_are_refused(score):
    found = score(conll(), conll("- -", name="other", words=["No", "."]))
    assert (found.code, found.out) == (1, "")
    assert re.search("story.*other", found.err)


def test_a_differing_word_is_reported_with_its_place(score):
    found = score(conll(), conll(words=[*WORDS[:3], "Rob", *WORDS[4:]]), "--json")
    assert found.json["conll"] == 1
    assert re.search("story.*token 3.*'Bob'.*'Rob'", found.err)


def test_another_tokenisation_of_the_same_text_is_scored(score):
    response = conll("(1) - (2 - 2) - (1) - (2) -", words=["Ann", "met", "ol", "d", *WORDS[3:]])
    found = score(conll(), response, "--json")
    assert found.json["conll"] == 1
    assert "token 2" in found.err


def test_a_lost_token_is_refused(score):
    found = score(conll(), conll("(1) - (2) - (1) - (2) -", words=[*WORDS[:2], *WORDS[3:]]))
    assert (found.code, found.out) == (1, "")
    assert re.search("9 tokens.* 8 .*token 2.*'old'", found.err)


def test_a_repeated_mention_is_reported_and_counts_once(score):
    found = score(conll(), conll("(1) - (2 2) - (1)|(2) - (2) -"), "--json")
    assert found.json["conll"] == 1
    assert "'She' at token 5" in found.err


@pytest.mark.parametrize(("key", "response"), [("Only words.", conll()), (conll(), "Only words."), ("", "")])
def test_a_file_without_chains_is_refused(score, key, response):
    found = score(key, response)
    assert (found.code, found.out, found.err.count("\n")) == (1, "", 1)


TEXT = "Ann met old Bob. She liked him."
HEADED_KEY = our_json(TEXT, [(8, 15, 12, 15), (27, 30, 27, 30)])


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (our_json(TEXT, [(4, 16, 12, 15), (27, 30)]), 1),
        (our_json(TEXT, [(12, 15, 12, 15), (27, 30)]), 1),
        (our_json(TEXT, [(8, 16, 8, 11), (27, 30)]), 1),
        (our_json(TEXT, [(8, 11, 8, 11), (27, 30)]), 0),
        (conll("- - - (1) - - - (1) -"), 1),
        (conll("- - (1) - - - - (1) -"), 0),
        (our_json(TEXT, [(4, 15, 4, 7), (27, 30)]), 0),
    ],
)
def test_head_match(score, response, expected):
    assert score(HEADED_KEY, response, "--json").json["metrics"]["muc"]["f1"] == 0
    assert score(HEADED_KEY, response, "--json", "--head-match").json["metrics"]["muc"]["f1"] == expected
    assert score(response, HEADED_KEY, "--json", "--head-match").json["metrics"]["muc"]["f1"] == expected


def test_head_match_pairs_one_to_one(score):
    response = our_json(TEXT, [(12, 15, 12, 15), (4, 15, 12, 15), (27, 30)])
    mentions = score(HEADED_KEY, response, "--json", "--head-match").json["metrics"]["mentions"]
    assert (mentions["recall"], mentions["precision"]) == pytest.approx((1, 2 / 3))


def test_head_match_without_heads_says_so(score):
    assert "neither file gives heads" in score(conll(), conll(), "--head-match").err


def test_reference_output_of_one_metric(score):
    found = score(conll(), conll("(1) - - - - (1) - - -"), "--reference-output", "--metric", "muc")
    assert found.out.startswith("version: 8.01")
    assert found.out.split("\n")[-6:] == [
        "====== TOTALS =======",
        "Identification of Mentions: Recall: (2 / 4) 50%\tPrecision: (2 / 2) 100%\tF1: 66.66%",
        "-" * 74,
        "Coreference: Recall: (1 / 2) 50%\tPrecision: (1 / 1) 100%\tF1: 66.66%",
        "-" * 74,
        "",
    ]


def test_reference_output_of_all_metrics(score):
    out = score(conll(), conll(), "--reference-output").out
    assert re.findall(r"METRIC (\w+):", out) == ["muc", "bcub", "ceafm", "ceafe", "blanc"]
    assert "Non-coreference links: Recall: (4 / 4) 100%" in out
    assert out.splitlines()[-2] == "BLANC: Recall: (1 / 1) 100%\tPrecision: (1 / 1) 100%\tF1: 100%"


@pytest.mark.parametrize(
    "flags",
    [("--json", "--reference-output"), ("--metric", "muc"), ("--reference-output", "--metric", "lea")],
)
def test_wrong_calls(score, flags):
    assert score(conll(), conll(), *flags).code == 2


def test_gap_is_scored_by_gender_and_a_missing_row_is_two_misses(score):
    key, answers = "\n".join(GAP_ROWS), "r2\ttrue\ttrue\nr1\tTRUE\tFALSE\n"
    found = score(key, answers, "--json")
    assert found.json["conll"] is None
    assert found.json["metrics"]["gap_feminine"]["f1"] == 1
    assert found.json["metrics"]["gap_masculine"] == pytest.approx(
        {"recall": 1 / 3, "precision": 0.5, "f1": 0.4}
    )
    assert "'r3'" in found.err
    lines = score(key, answers, "--reference-output").out.splitlines()
    assert lines[:3] == ["Overall recall: 50.0 precision: 66.7 f1: 57.1", "\t\ttp 2\tfp 1", "\t\tfn 2\ttn 1"]
    assert lines[-1] == "Bias (F/M): 2.50"


def test_gap_files_in_the_wrong_places_are_refused(score):
    gap = "\n".join(GAP_ROWS)
    assert "GAP's own file first" in score("r1\tTRUE\tFALSE\n", gap).err
    assert score(gap, conll()).code == score(conll(), gap).code == 1


def test_scoring_loads_no_parser(tmp_path):
    key = tmp_path / "key.conll"
    key.write_text(conll())
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-c",
        "from kbcoref.cli import main; main()",
        "score",
        key,
        key,
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "kbcoref.evaluation.metrics" in done.stderr
    assert not re.search(r"\| +(spacy|torch)\b", done.stderr)


def test_all_cases_of_the_reference_scorer(shared):
    folder = shared / "corpora" / "scorer-cases"
    cases = json.loads((folder / "expected.json").read_text())["cases"]
    assert len(cases) == 36
    for case in cases:
        warnings = []
        scores = score_files(folder / case["key"], folder / case["response"], warnings.append).scores
        for name, expected in {**case["metrics"], "mentions": case["mentions"]}.items():
            figures = expected["recall"], expected["precision"], expected["f1"]
            assert scores[name] == pytest.approx(figures, abs=1e-9), (case["id"], name)
        assert any("repeats" in line for line in warnings) == bool(case.get("response_has_repeated_mention"))


def test_the_reference_scorers_figures_for_wikicoref(shared):
    folder = shared / "corpora" / "wikicoref"
    response = folder / "dev.stanford.conll"
    out = run("score", folder / "dev.key.conll", response, "--reference-output").out
    figures = re.findall(r"^(?:Coreference|BLANC): .*F1: ([\d.]+)%", out, re.MULTILINE)
    assert figures == ["58.9", "47.23", "53.71", "46.77", "50.28"]
    assert run("score", folder / "dev.jsonl", response, "--json").json["conll"] == pytest.approx(
        0.515, abs=5e-4
    )


def conllu(entities):
    rows = [
        "\t".join([str(n), word, *"_______", "_" if marks == "-" else f"Entity={marks}"]) + "\n"
        for n, (word, marks) in enumerate(zip(WORDS, entities.split(), strict=True), 1)
    ]
    return "# newdoc id = story\n# global.Entity = eid-etype-head-other\n" + "".join(rows) + "\n"


@pytest.mark.parametrize(
    ("entities", "found"),
    [
        ("- - (e1--2 e1) - - - (e1--1) -", 1),
        ("- (e1--3 - - e1) - - (e1--1) -", 1),
        ("- - - (e1--1) - - - (e1--1) -", 1),
        ("- - (e1--1 e1) - - - (e1--1) -", 0),  # the same span
        ("- (e1--2 - e1) - - - (e1--1) -", 0),  # each holds the other's head
        # Of two with the right head, the one that covers the key's words counts.
        ("(e1--4 - - (e2--1)e1) - (e2--1) - (e1--1) -", 1),
        ("(e2--4 - - (e1--1)e2) - (e2--1) - (e1--1) -", 0),
    ],
)
def test_in_conllu_only_the_same_head_matches(score, entities, found):
    key = conllu("- - (e1--2 e1) - - - (e1--1) -")
    assert score(key, conllu(entities), "--json", "--head-match").json["metrics"]["muc"]["recall"] == found


def test_tokens_may_be_numbered_through_the_document_and_marked_inside_a_mention(score):
    def table(labels):
        rows = [f"story\t{n}\t{w}\t{c}\n" for n, (w, c) in enumerate(zip(WORDS, labels.split(), strict=True))]
        return "".join(["#begin document (story);\n", *rows[:5], "\n", *rows[5:], "#end document\n"])

    plain = conll("(1 (2 - 2)|1) - (1) - (2) -")
    assert score(table("(1 1|(2 1|2 2)|1) _ (1) _ (2) _"), plain, "--json").json["conll"] == 1
    assert "line 3: the last column holds '7'" in score(table("(1 7 1) _ _ (1) _ _ _"), plain).err
