import pytest

from kbcoref.formats.json_lines import from_turns
from tests.rendering.support import dictated
from tests.support import pipeline


@pytest.mark.parametrize(
    ("marked", "name", "others"),
    [
        ("[Okafor|1] sailed. [Helen Okafor|1] is a chemist.", "Helen Okafor", ("Okafor",)),
        ("[Helen Okafor's|1] boat sank. [She|1] swam.", "Helen Okafor", ()),
        ("[Helen Okafor, a chemist|1], sailed. [She|1] swam.", "Helen Okafor", ()),
        ("[President Barack Obama|1] spoke. [Mr. Obama|1] left.", "Barack Obama", ("Mr. Obama",)),
        ("[Mrs. Hill|1] came. [She|1] sat.", "Mrs. Hill", ()),
        ("[The World Health Organization|1] met. [The WHO|1] agreed.", "World Health Organization", ("WHO",)),
        ("[A dog|1] barked. [The big black dog|1] ran.", "The big black dog", ()),
        ("[The man who sold the car|1] left. [He|1] ran.", "The man", ()),
        ("[His|1] bus came, and [he|1] got on.", "he", ()),
    ],
)
def test_a_chain_has_one_good_name(marked, name, others):
    chain = dictated(marked).chains[0]
    assert (chain.name, chain.other_names) == (name, others)


def test_a_pronoun_in_a_name_is_resolved():
    assert dictated("[Lena|1] rang [[her|1] brother|2]. [He|2] was out.").chains[1].name == "Lena's brother"


def test_one_stray_name_does_not_name_a_long_chain():
    chain = dictated("[Anna|1] laughed. " * 6 + "[Mary Jane Watson|1] left.").chains[0]
    assert (chain.name, chain.other_names) == ("Anna", ("Mary Jane Watson",))


def test_pronouns_outweigh_the_parsers_label():
    assert dictated("[Zorvath|1] fell. [She|1] got up.").chains[0].type == "person"
    assert dictated("[France|1] voted. [It|1] is calm.").chains[0].type == "place"


def test_a_chain_of_i_and_you_takes_its_speakers_name():
    turns = [("Ann", "I baked my first cake."), ("Tom", "I envy you."), ("Ann", "You should try.")]
    assert [chain.name for chain in pipeline()(from_turns("talk", turns)).chains] == ["Ann", "Tom"]
