"""The alias and lexical-chain sieves, with the starter cache and with what a text says itself."""

import pytest

from tests.support import check, resolve

FILLER = " Rain fell all week. Prices rose. Shops closed early. Nobody went out. Schools stayed open." * 2


@pytest.mark.parametrize(
    "marked",
    [
        "[Myanmar|1] trades with [Thailand|2]. Exports from [Burma|1] rose.",
        "[Holland|1] is flat. Bicycles are common in [the Netherlands|1].",
        "[Palau|1] is small. Few tourists reach [the Republic of Palau|1].",
        "[Japan|1] cut taxes. [The nation|1] is now in debt.",
        "[Vienna|2] is built beside [the Danube|1]. [The river|1] was frozen.",
        "[Charles Dickens|1] toured Boston. [The writer|1] was exhausted.",
        "[Peru and Chile|1] signed a treaty. [Both countries|1] will gain.",
        "[A sparrow|1] flew in. [The bird|1] was frightened.",
        "She bought [a sofa|1] last week. [The couch|1] was too wide.",
        f"[Norway|1] is rich.{FILLER} [The country|1] was calm.",
    ],
)
def test_links_that_need_the_starter_cache(marked, engine):
    check(marked, engine=engine)
    with pytest.raises(AssertionError):  # by the sieves: a ranker may guess right
        check(marked, knowledge=False)


@pytest.mark.parametrize(
    "marked",
    [
        "[Russia|1] is smaller than [the Soviet Union|2] was.",
        "[Ontario|1] is cold. Farms thrive in [southern Ontario|2].",
        "[A truck|1] hit the wall. [The bus|2] stopped.",
        "[A bird|1] flew in. [The sparrow|2] stayed outside.",
        "[A hammer|1] lay there. [The object|2] was to win.",
        "[Peru and Chile|1] signed a treaty. [The three countries|2] will gain.",
        "[Japan|1] cut taxes. [The largest country|2] did not.",
        f"We flew over [Norway|1].{FILLER} [The country|2] was calm.",
        "[Ann Pike|1] called [Tom Reed|2]. [Tom Reed|2] did not answer.",
        "[Tarvex|1] is not a brewery. Ann bought shares. [The brewery|2] closed.",
        "[Tom Reed|1] is a father. [His father|2] lives in Leeds.",
    ],
)
def test_no_link(marked, engine):
    check(marked, engine=engine)


@pytest.mark.parametrize("knowledge", [True, False])
@pytest.mark.parametrize(
    "marked",
    [
        "[Kelmore|1] is a brewery in Dorset. [Ann Pike|2] bought [Kelmore|1]. [The brewery|1] made stout.",
        "[Brenwick|1] makes soap. Brenwick, also known as Tallow, is old. Ann bought [Tallow|1] in 1990.",
        "[Zentrix Ltd|1] raised prices. [The company|1] blamed the weather.",
    ],
)
def test_the_text_teaches_with_or_without_knowledge(marked, knowledge, engine):
    check(marked, knowledge=knowledge, engine=engine)


def test_a_stated_noun_brings_its_hypernyms(engine):
    check(
        "[Orla Teague|1] is a geologist. [Tom Reed|2] hired [Teague|1]. [The scientist|1] mapped the coast.",
        engine=engine,
    )


def test_the_text_beats_the_cache(engine):
    result = check(
        "[Norway|1] is a cat. Ann found [Norway|1] in May. [The country|2] was calm.", engine=engine
    )
    assert result.chains[0].entity is None


def test_a_figure_of_speech_changes_no_type(engine):
    result = check("[Canada|1] is a leader in mining. [The country|1] exports gold.", engine=engine)
    assert result.chains[0].entity.label == "Canada"


def test_one_stray_statement_does_not_retype_a_much_used_name(engine):
    check(
        "Harriet smiled. " * 12 + "Harriet is a picture. [Harriet|1] said that [she|1] was tired.",
        engine=engine,
    )


def test_a_surname_is_not_the_country_that_it_spells(engine):
    result = resolve("Maria Poland wrote six novels. Poland died in 1950.", engine=engine)
    assert [(len(chain.mentions), chain.entity) for chain in result.chains] == [(2, None)]
