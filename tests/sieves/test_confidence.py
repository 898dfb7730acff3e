import json
import runpy
from pathlib import Path

from kbcoref.clusters import confidence
from kbcoref.options import SIEVE_NAMES
from kbcoref.sieves.table import SIEVES
from tests.support import resolve

SCRIPT = Path(__file__).parents[2] / "scripts" / "measure_rules.py"
TABLE = json.loads(Path(confidence.__file__).with_name(confidence.TABLE_NAME).read_text())


def test_every_sieve_is_in_order_and_measured():
    assert tuple(SIEVES) == SIEVE_NAMES
    assert tuple(TABLE["sieves"]) == (*SIEVE_NAMES, "story")
    assert TABLE["format"] == confidence.FORMAT


def test_a_links_confidence_is_its_rules_precision():
    link = resolve("Ann Hill spoke. We thanked Ann Hill.").chains[0].mentions[1].link
    assert link.confidence == TABLE["sieves"]["exact-string"]["rules"]["person"]["precision"]


def test_an_unmeasured_rule_has_its_sieves_precision():
    assert confidence.confidence("alias", "new") == TABLE["sieves"]["alias"]["precision"]


def test_the_script_counts_right_and_wrong_links(tmp_path):
    sentences = [["The", "dog", "barked", "."], ["The", "dog", "slept", "."]]
    rows = [{"doc_key": str(n), "sentences": sentences, "clusters": [[[0, 1], [4, 5]]][:n]} for n in range(3)]
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_text("".join(json.dumps(row) + "\n" for row in rows))
    script = runpy.run_path(str(SCRIPT))
    table = json.loads(script["as_text"](script["make_table"](script["measure"]([corpus], [], [], []))))
    assert table["sieves"]["exact-string"]["rules"] == {"noun": {"links": 3, "right": 2, "precision": 0.6}}
