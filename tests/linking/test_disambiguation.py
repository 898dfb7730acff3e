"""Which id a name gets, out of the box and with a slice of Wikidata, and when it gets none."""

import re

import pytest

import kbcoref
from kbcoref.cache_build.starter import lists
from kbcoref.knowledge.record import NAME_KINDS
from kbcoref.knowledge.store import Store, fold
from kbcoref.linking.wordings import other_wordings
from tests.support import check, resolve


@pytest.fixture(scope="module")
def wikidata(cache_from):
    return cache_from("wikidata-slice/slice.nt.gz")


@pytest.fixture(params=["built in", "with Wikidata"])
def cache(request):
    return None if request.param == "built in" else request.getfixturevalue("wikidata")


def entity_of(name, text, **options):
    chains = resolve(text, singletons=True, **options).chains
    found = (
        c.entity
        for c in chains
        for m in c.mentions
        if m.text.lower().removeprefix("the ").startswith(name.lower()) and " and " not in m.text
    )
    return next(found, None)


@pytest.mark.parametrize(
    ("name", "text", "item"),
    [
        ("US", "The US and the UK signed a treaty.", "Q30"),
        ("UK", "The US and the UK signed a treaty.", "Q145"),
        ("Microsoft", "Microsoft hired two engineers.", "Q2283"),
        ("Tesla", "Tesla recalled 4,000 cars. The carmaker blamed a supplier.", "Q478214"),
        ("Apple", "Shares in Apple fell on Monday.", "Q312"),
        ("Angela Merkel", "Angela Merkel opened the fair.", "Q567"),
        ("Washington", "The firm has moved to Redmond, Washington.", "Q1223"),
        ("Paris", "We spent a week in Paris.", "Q90"),
    ],
)
def test_a_name_gets_its_wikidata_id(name, text, item, cache, engine):
    assert entity_of(name, text, cache=cache, engine=engine).id == f"wikidata:{item}"


@pytest.mark.parametrize(
    ("name", "text", "wrong"),
    [
        ("AI", "Many firms now spend heavily on AI.", "Army Intelligence"),
        ("BA", "BA cancelled forty flights on Monday.", "Bachelor of Arts"),
        ("Tesla", "Tesla posted a record profit.", "Nikola Tesla"),
        ("Paris", "She grew up in Paris, Texas.", "wikidata:Q90"),
        ("Merkel", "Mr Merkel mends our pipes.", "Angela Merkel"),
    ],
)
def test_a_name_does_not_get_a_namesakes_id(name, text, wrong, cache, engine):
    entity = entity_of(name, text, cache=cache, engine=engine)
    assert entity is None or wrong not in (entity.id, entity.label)


def test_the_text_chooses_between_a_firm_and_a_person(cache):
    assert entity_of("Tesla", "Tesla was an inventor. He died in 1943.", cache=cache).label == "Nikola Tesla"


def test_an_id_is_declined_below_the_threshold():
    text = "Lufthansa cut its fares."
    confidence = entity_of("Lufthansa", text).confidence
    assert 0.7 <= confidence < 1
    assert entity_of("Lufthansa", text, min_entity_confidence=confidence - 0.002).label == "Lufthansa"
    assert entity_of("Lufthansa", text, min_entity_confidence=confidence + 0.002) is None


def test_a_threshold_of_0_gives_the_best_guess():
    text = "We wrote to Hamilton yesterday."
    assert entity_of("Hamilton", text) is None
    assert entity_of("Hamilton", text, min_entity_confidence=0).confidence < 0.7


def test_a_threshold_of_1_keeps_the_links_and_the_lexicons_ids():
    lexicon = {"Zorp": {"id": "crm:1"}}
    text = "Zorp sued Lufthansa. The airline paid Zorp."
    result = resolve(text, min_entity_confidence=1, lexicon=lexicon)
    assert [(c.name, c.entity and c.entity.id) for c in result.chains] == [
        ("Zorp", "crm:1"),
        ("Lufthansa", None),
    ]


def test_a_threshold_outside_0_to_1_is_refused():
    with pytest.raises(kbcoref.KbcorefError, match="from 0 to 1, not 70"):
        kbcoref.Resolver(min_entity_confidence=70)


def test_a_nationality_has_its_country_only_with_singletons():
    text = "A Dutch painter won."
    assert entity_of("Dutch", text).id == "wikidata:Q55"
    assert resolve(text).chains == []


def test_a_language_is_no_country():
    assert entity_of("Dutch", "She speaks Dutch.") is None


def test_a_users_cache_takes_no_id_away(wikidata):
    names = [record.label for record in lists.well_known() if record.source == "wikidata"][::8]
    text = "\n\n".join(f"We read about {name} today." for name in names)

    def ids(**options):
        chains = resolve(text, singletons=True, **options).chains
        return {c.name: c.entity.id for c in chains if c.entity and c.entity.id.startswith("wikidata:")}

    built_in = ids()
    assert len(built_in) > len(names) * 0.7
    assert built_in.items() <= ids(cache=wikidata).items()


def test_every_id_in_our_own_table_is_that_of_an_item_with_such_a_name(wikidata):
    own = [record for record in lists.well_known() if re.fullmatch(r"well-known:Q\d+", record.id)]
    with Store(wikidata) as store:
        pairs = [(ours, store.get(ours.id.replace("well-known", "wikidata"))) for ours in own]
    compared = [(ours, theirs) for ours, theirs in pairs if theirs]
    assert len(compared) > 0.95 * len(own)

    def names(record):
        return {fold(name) for name in record.values(*NAME_KINDS)}

    # The slice is older than this firm's new name.
    assert [ours.label for ours, theirs in compared if names(ours).isdisjoint(names(theirs))] == [
        "Meta Platforms"
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Taylor Swift", "Taylor Swift, a nurse from Leeds, treated him."),
        ("Barack Obama", "Barack Obama works as a dentist in Ohio."),
        ("Van Gogh", "Anna van Gogh runs the shop. Van Gogh opens at nine."),
        ("Van Gogh", "Van Gogh opens at nine. Anna van Gogh runs the shop."),
        ("PA", "Ask the PA for a desk."),
        ("Nile", 'John "Nile" Hollis drove the truck. Everybody liked Nile.'),
        ("Chris Evans", "Chris Evans sent the invoice."),
        ("Norway", "He coached the Norway national team."),
    ],
)
def test_the_text_rules_a_famous_bearer_out(name, text, cache):
    assert entity_of(name, text, cache=cache) is None


@pytest.mark.parametrize(
    ("name", "text", "label"),
    [
        ("Taylor Swift", "Taylor Swift, a singer from Pennsylvania, began her tour.", "Taylor Swift"),
        ("Barack Obama", "Barack Obama, a father of two, won the election.", "Barack Obama"),
        ("Michael Jordan", "Michael Jordan, the former basketball star, bought a yacht.", "Michael Jordan"),
        ("Nile", "We sailed up the Nile.", "Nile"),
        ("Chris Evans", "Chris Evans will star in the film.", "Chris Evans"),
        ("Norway", "He moved to Norway.", "Norway"),
        ("Ford", "Ford said it would cut 3,000 jobs.", "Ford"),
        ("Ferrari", "Shares in Ferrari fell.", "Ferrari"),
        ("Santander", "Santander raised its profit forecast.", "Santander"),
        ("Slack", "Our team talks on Slack and by e-mail.", "Slack"),
    ],
)
def test_a_context_that_suits_a_bearer_keeps_it(name, text, label, cache):
    assert label in entity_of(name, text, cache=cache).label


def test_a_fact_from_our_own_table_says_that_it_is_model_written():
    [chain] = resolve("Sam Altman spoke on Monday. The entrepreneur left early.").chains
    assert {fact.source for fact in chain.mentions[1].link.evidence} == {"model-written"}
    assert not chain.entity.id.startswith("wikidata:")


def test_a_nationality_before_people_is_no_country():
    assert entity_of("Dutch", "Dutch farmers protested.") is None


def test_a_cache_does_not_rename_a_chain(wikidata):
    [chain] = resolve("China raised taxes. China has a surplus.", cache=wikidata).chains
    assert (chain.name, chain.entity.id) == ("China", "wikidata:Q148")


@pytest.mark.parametrize(
    "marked",
    [
        "[Federer|1] beat [Djokovic|2] in Basel. [The Serbian|2] had hurt his wrist.",
        "[Volkswagen|1] has overtaken [Toyota|2]. [The Japanese carmaker|2] blamed a shortage of chips.",
        "[Haaland|1] and [Salah|2] both played on Saturday. [The Egyptian footballer|2] scored.",
        "[Salah|1] faced [Haaland|2] at Anfield. [The Norwegian forward|2] missed twice.",
        "[Mbappé|1] scored twice. [The French coach|2] was pleased.",
    ],
)
def test_a_nationality_finds_the_one_name_that_it_fits(marked, engine):
    check(marked, engine=engine)


def test_the_nationality_of_a_named_person_has_its_country():
    chains = resolve("It was designed by the Danish architect Tove Orrin.", singletons=True).chains
    assert [chain.entity.id for chain in chains if chain.name == "Danish"] == ["wikidata:Q35"]


def test_a_place_is_found_under_another_wording():
    entity = entity_of("State of Oregon", "She lives in the State of Oregon.")
    assert entity and entity.id == "wikidata:Q824"


def test_a_name_with_a_hyphen_is_looked_up_as_it_stands(wikidata):
    entity = entity_of("Franco-Prussian", "He fought in the Franco-Prussian War.", cache=wikidata)
    assert entity and entity.label == "Franco-Prussian War"


def test_a_division_is_found_without_its_country_and_an_institution_is_not():
    assert ("Province of Huelva", "place") in other_wordings("Huelva Province of Spain")
    assert not list(other_wordings("National Museum of Denmark"))


def test_a_museum_does_not_get_the_id_of_its_wing(wikidata):
    entity = entity_of(
        "Louvre", "We saw the paintings in the Louvre.", cache=wikidata, min_entity_confidence=0
    )
    assert "Louvre" in entity.label
