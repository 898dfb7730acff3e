"""Short texts of the kinds that users try first. Each rule has one to link, and one to leave alone."""

import pytest

from kbcoref.options import DEFAULT_ENGINE
from tests.knowledge.world import write_world
from tests.support import check, parse, resolve

WITH_THE_STARTER = {
    "agent noun": "[The cleaner|1] knocked twice. [She|1] wanted the keys.",
    "agent noun, a thing": "[Tom|1] came in. [The cleaner|2] was on the shelf. [He|1] took [it|2] down.",
    "noun that speaks": "[The chair|1] insisted that [she|1] had been fair.",
    "noun that does not speak": "[Ann|1] sat down. [The chair|2] creaked, and [she|1] stood up.",
    "firm's name": "[Orrin Logistics|1] dismissed [a packer|2]. [He|2] had been late.",
    "person's name": "[Orrin Hale|1] dismissed [a packer|2]. [He|1] had no choice.",
    "acts as a firm": "[Kowalik|1] posted a large loss. [The company|1] is for sale.",
    "acts as a person": "[Martin|1] posted a large parcel. [The company|2] wanted it back.",
    "firm with a town's name": "[Toyota|1] hired a designer. [The company|1] needs new ideas.",
    "town with a firm's name": "We stayed in [Toyota|1]. [The company|2] paid for the hotel.",
    "ampersand": "[Marlow & Finch|1] opened a branch. [The firm|1] has six partners.",
    "and": "[Marlow and Finch|1] opened a branch. [Finch|2] runs it.",
    "goods": "[Siemens|1] launched [a kettle|2]. [It|2] costs very little.",
    "their maker": "[Siemens|1] launched [a kettle|2]. [It|1] hopes to sell millions.",
    "he and she": "[Okonjo|1] met [Margaret|2] at noon. Later [she|2] went home and [he|1] went to work.",
    "she alone": "[Okonjo|1] met [Margaret|2] at noon. Later [she|1] went home.",
    "surname that is a given name": "[Johnson|1] said that [she|1] would stay.",
    "given name": "[Thomas|1] said that [she|2] would stay.",
    "place with a man's name": "A farm in [Kent|1] belonged to [the vicar|2] until [he|2] died.",
    "man after 'in'": "We had faith in [Kent|1] until [he|1] lied.",
    "brackets": "[Ian Penn|1] (Ian John Trevor; born 9 May 1948 in Truro) is a diver. [He|1] is ill.",
    "name outside brackets": "[Arthur Penn|1] (born 1948) taught [Mary Trevor|2]. [She|2] is a diver.",
    "noun with an aside": "[The tram|1] stopped. [The tram, which seats sixty|1], was empty.",
    "noun with a restriction": "[The tram|1] stopped. [The tram that followed it|2] was empty.",
    "animal": "[A horse|1] bolted from the yard. [The animal|1] was found at dusk.",
    "another animal": "[A horse|1] bolted from the yard. [The goat|2] was found at dusk.",
    "ship": "[Tavira Sol|1] is a cargo ship. [The vessel|1] is for sale.",
    "figure of speech": "[Ann Hill|1] is a machine. [She|1] never rests.",
    "college": "[Kelmore|1] is a college in Ohio. [The school|1] has ten teachers.",
    "demonym": "[Albert Einstein|1] wrote to [Niels Bohr|2]. [The Dane|2] disagreed.",
    "another demonym": "[Albert Einstein|1] wrote to [Niels Bohr|2]. [The Swede|3] disagreed.",
    "one of a people": "[Niels Bohr|1] wrote to [Carl Jung|2]. [The Swiss|2] disagreed.",
    "a whole people": "[Niels Bohr|1] wrote to [Carl Jung|2]. [The Swiss|3] were amused.",
    "worker takes over": "[The tutor|1] sighed. [She|1] left. [The cleaner|2] came at six. [She|2] swept.",
    "occupation with no gender": "[The midwife|1] said that [he|1] was on call.",
    "title or thing": "[The mill|1] belonged to [the count|2] until [he|2] sold [it|1].",
    "thing or title": "[The count|1] began at ten. [It|1] lasted all night.",
    "namesake province": "[Quebec|1] is east of [Ontario|2]. [It|1] is huge. [The province|1] has lakes.",
    "namesake city": "[Quebec|1] has old walls. [The city|1] is proud of them.",
    "about to rain": "We packed [the tent|1] because [it|0] was about to rain.",
    "about to fall": "We packed [the tent|1] because [it|1] was about to collapse.",
    "verdict on an act": "[The stew|1] is cold. [It|0] would be best to reheat the pot.",
    "verdict on a thing": "[The stew|1] is cold. [It|1] is able to feed six people.",
    "year": "The hill was settled in 500 [BC|1]. It lies in [British Columbia|2].",
}
WITH_A_CACHE = {
    "shared gender": "[Dunmore|1] met [Halvorsen|2] in 1950. Later [she|2] resigned.",
    "shared gender, overruled": "[Dunmore|1] said that [she|1] would resign.",
    "surname before a relative": "[Dunmore|1] kept bees. [Clara Dunmore|2] said that [he|1] loved them.",
    "surname after the full name": "[Clara Dunmore|1] kept bees. [Dunmore|1] said that [she|1] loved them.",
    "birth name": "[Henry Ashgrove|1] wrote novels. Few knew [Lucy Marsh|1].",
    "another's name": "[Henry Ashgrove|1] wrote novels. Few knew [Anne Marsh|2].",
    "called so": "Our tailor is called Halvorsen. [Halvorsen|1] said that [he|1] was busy.",
    "nickname with 'of'": "[Veldria|1] is old. Hotels in [the City of Bells|1] are full.",
    "acronym in lower case": "[qxl|1] opened an office. shares in [qxl|1] rose. [the company|1] is happy.",
}

# No general rule gets these right yet.
UNSOLVED = {
    "goods": "nothing knows what a verb is usually said of",
    "he and she": "pronouns are resolved one at a time",
    "birth name": "a name is looked up only as it is written",
    "called so": "being given a name does not part it from a famous namesake",
}


def cases(texts):
    """The default engine's errors are listed in default_engine_errors.txt."""
    for kind in texts:
        unsolved = pytest.mark.xfail(
            kind in UNSOLVED, reason=UNSOLVED.get(kind, ""), raises=AssertionError, strict=True
        )
        yield pytest.param(kind, "sieves", marks=unsolved, id=f"sieves-{kind}")
        yield pytest.param(kind, DEFAULT_ENGINE, id=f"default-{kind}")


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return write_world(tmp_path_factory.mktemp("world") / "world.db")


@pytest.mark.parametrize(("kind", "engine"), list(cases(WITH_THE_STARTER)))
def test_with_the_starter_cache(kind, engine):
    check(WITH_THE_STARTER[kind], engine=engine)


@pytest.mark.parametrize(("kind", "engine"), list(cases(WITH_A_CACHE)))
def test_with_a_users_cache(kind, cache, engine):
    check(WITH_A_CACHE[kind], cache=cache, engine=engine)


@pytest.mark.parametrize(
    "marked",
    [
        "[Peru's chief justice|1], [Martha Olano|1], spoke first.",
        "[Marta Ruiz|1] is still [a judge|1].",
        "[Marta Ruiz|1] is no longer [a judge|2].",
    ],
)
def test_with_the_full_scheme(marked, engine):
    check(marked, scheme="full", engine=engine)


def test_the_lexicons_own_name_names_the_chain(engine):
    lexicon = {"Zorp": {"aliases": ["Big Z"]}}
    assert (
        resolve("Zorp sent a bill. Big Z wants money.", lexicon=lexicon, engine=engine).chains[0].name
        == "Zorp"
    )


def test_evidence_says_which_facts_are_about_a_rival():
    link = resolve("Peter phoned Laura. She was out.").chains[0].mentions[1].link
    facts = [evidence.fact for evidence in link.evidence]
    assert {"Laura is usually a female name", "not Peter: Peter is usually a male name"} <= set(facts)


def test_a_source_is_credited_before_a_list_of_names():
    link = resolve("Britain voted. The country is calm.").chains[0].mentions[1].link
    assert [(e.source, e.fact) for e in link.evidence] == [("wikidata", "Britain is a country")]


@pytest.mark.parametrize(
    ("text", "rewritten"),
    [
        ("Olga waved, and Peter walked her home.", "Olga waved, and Peter walked Olga home."),
        ("Olga moved, and Peter sold her home.", "Olga moved, and Peter sold Olga's home."),
    ],
)
def test_her_home(text, rewritten, engine):
    assert resolve(text, engine=engine).resolved_text == rewritten


@pytest.mark.parametrize(
    ("text", "root"), [("Burma exports teak.", "exports"), ("Burma teak chairs.", "chairs")]
)
def test_a_verb_taken_for_a_noun(text, root):
    assert [token.text for token in parse(text).sentences[0].roots] == [root]
