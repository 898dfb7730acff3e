"""Facts reach the network as meaning, so they decide for things and words that training never met."""

import pytest

from tests.support import check, resolve

THINGS = {"Orlith": {"types": ["vineyard"]}, "Kestrow": {"types": ["foundry"]}}
PEOPLE = {
    "Pavel Orn": {"types": ["beekeeper"], "gender": "male"},
    "Ivo Tarn": {"types": ["locksmith"], "gender": "male"},
}


@pytest.mark.parametrize("opening", ["[Orlith|1] sued [Kestrow|2].", "[Kestrow|2] sued [Orlith|1]."])
def test_a_description_goes_to_the_name_whose_fact_is_nearest(opening):
    check(f"{opening} [The winery|1] wants its land back.", engine="hybrid", lexicon=THINGS)


@pytest.mark.parametrize("opening", ["[Pavel Orn|1] met [Ivo Tarn|2].", "[Ivo Tarn|2] met [Pavel Orn|1]."])
def test_a_pronoun_goes_to_the_one_whose_work_its_sentence_tells_of(opening):
    text = f"{opening} After a long day of taking honey from the hives, [he|1] was tired."
    check(text, engine="hybrid", lexicon=PEOPLE)


def test_the_evidence_names_the_fact():
    result = resolve("Kestrow sued Orlith. The winery wants its land back.", engine="hybrid", lexicon=THINGS)
    [link] = [m.link for chain in result.chains for m in chain.mentions if m.text == "The winery"]
    assert any(fact.source == "lexicon" and "Orlith is a vineyard" in fact.fact for fact in link.evidence)
