"""The file of corrections, however it was saved or damaged."""

import json
import random

import pytest

from kbcoref.errors import InputError
from kbcoref.formats.corrections import corrected
from kbcoref.inputs import InputDocument
from tests.formats.test_properties import damaged

ZOE, SHE = {"start": 0, "end": 3, "text": "Zoë"}, {"start": 10, "end": 13}
SAVED = json.dumps([{"same": [ZOE, SHE]}, {"name": "Zoë Lee", "of": ZOE}], ensure_ascii=False, indent=1)


def read(folder, content):
    (folder / "mine.json").write_bytes(content)
    return corrected(InputDocument("text", "Zoë left. She ran."), folder / "mine.json").corrections


@pytest.mark.parametrize(
    "content", [SAVED.encode("utf-16"), SAVED.encode("cp1252"), SAVED.replace("13", "13.0").encode()]
)
def test_however_it_is_saved(tmp_path, content):
    found = read(tmp_path, content)
    assert len(found) == 2 and repr(found) == repr(read(tmp_path, SAVED.encode()))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("\n", "is empty"),
        (SAVED.replace("13", "13.5"), "correction 1: .*13.5"),
        (SAVED.replace("13", "9" * 5000), "too long a number"),
        (SAVED.replace('"name"', '"note": 1, "name"'), "correction 2: .*'note'"),
        (SAVED.replace("Lee", "Lee\\u0000"), "correction 2: .*control character"),
    ],
    ids=["empty", "fraction", "number", "field", "control"],
)
def test_the_fault_is_named(tmp_path, content, complaint):
    with pytest.raises(InputError, match=rf"mine\.json.*{complaint}"):
        read(tmp_path, content.encode())


def test_a_damaged_file_is_read_or_refused_by_name(tmp_path):
    chance, refusals = random.Random(0), []
    for _ in range(300):
        try:
            read(tmp_path, damaged(SAVED.encode(), chance))
        except InputError as error:
            refusals.append(str(error))
    assert 0 < len(refusals) < 300 and all("mine.json" in refusal for refusal in refusals)
