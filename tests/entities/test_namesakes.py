"""Each rule that joins or parts like names, with an example of either outcome."""

from dataclasses import replace

import pytest

from kbcoref import Entity, Excerpt, find_entities
from kbcoref.document import DIFFERENT, Correction
from tests.entities.making import result, results


def are_one(word, *texts):
    bearers = [entity for entity in find_entities(results(*texts)) if word in entity.name]
    return len(bearers) == 1 and len({mention.document for mention in bearers[0].mentions}) == len(texts)


@pytest.mark.parametrize(
    ("word", "one", "namesake", "same"),
    [
        pytest.param(
            "Marsh",
            "[Owen Marsh|person surgeon] operated.",
            "[Owen Marsh|person goalkeeper] dived.",
            "[Owen Marsh|person doctor] lectured.",
            id="work, by meaning",
        ),
        pytest.param(
            "Tern",
            "[Tern|product ferry] sailed.",
            "[Tern|product compiler] crashed.",
            "[Tern|product ship] docked.",
            id="kind, by meaning",
        ),
        pytest.param(
            "Marsh",
            "[Owen Marsh|person treasurer], treasurer of [Dalby Glass|organization], spoke.",
            "[Owen Marsh|person treasurer] of [Finlow Paper|organization] spoke.",
            "[Owen Marsh|person treasurer], the new treasurer of [Finlow Paper|organization], spoke.",
            id="employer, and a new job",
        ),
        pytest.param(
            "Marsh",
            "[Owen Marsh|person director] is a director at [Dalby Glass|organization].",
            "[Owen Marsh|person director] is a director at [Finlow Paper|organization].",
            "[Owen Marsh|person director] is a director at [Finlow|organization]. [Dalby Glass|organization]",
            id="employer, and a text that knows both",
        ),
        pytest.param(
            "Marsh",
            "[Owen Marsh|person bishop], the bishop of [Leeds|place], spoke.",
            "[Owen Marsh|person bishop], the bishop of [Bristol|place], spoke.",
            "[Owen Marsh|person bishop], a bishop in [England|place], spoke.",
            id="seat",
        ),
        pytest.param(
            "Elmfield",
            "[Elmfield School|organization] in [Dublin|place] closed.",
            "[Elmfield School|organization] in [Galway|place] closed.",
            "[Elmfield School|organization] in [Ireland|place] closed.",
            id="site",
        ),
        pytest.param(
            "Elmfield",
            "[Elmfield School|organization] in [Norway|place] closed.",
            "Parents in [Chile|place] want a gym for [Elmfield School|organization].",
            "[Elmfield School|organization] sent books to [Chile|place].",
            id="site, from the sentence",
        ),
        pytest.param(
            "Marsh",
            "[Owen Marsh|person] works as a cook at [Dalby Inn|organization].",
            "[Owen Marsh|person cook] of [Finlow Hotel|organization] has a new menu and then a holiday.",
            "[Finlow Hotel|organization] hired [Owen Marsh|person cook], a cook at [Kessick|organization].",
            id="a new thing is no new job",
        ),
        pytest.param(
            "Marsh",
            "The cellist [Owen Marsh|person] lives near [London|place wikidata:Q84].",
            "[Owen Marsh|person butcher] shut his shop and saw [London|place wikidata:Q84].",
            "[Owen Marsh|person musician] saw [London|place wikidata:Q84].",
            id="one famous name is not enough",
        ),
        pytest.param(
            "Tern",
            "[Tern|product library] loads.",
            "[Tern|product horse] grazes.",
            "[Tern|product tool] runs.",
            id="a word for any program",
        ),
        pytest.param(
            "Dalby",
            "[Dalby|organization startup] grew.",
            "[Dalby|organization song] ended.",
            "[Dalby|organization insurer] paid.",
            id="a word for any firm",
        ),
        pytest.param(
            "Dalby",
            "[Dalby Glass|organization], based in [Norway|place], grew.",
            "[Dalby Glass|organization], headquartered in [Chile|place], shrank.",
            "[Dalby Glass|organization] in [Chile|place] hired staff.",
            id="a firm's home, and its branches",
        ),
        pytest.param(
            "Marsh",
            "[Kim Marsh|person female] spoke.",
            "[Kim Marsh|person male] spoke.",
            "[Kim Marsh|person] spoke.",
            id="gender",
        ),
        pytest.param(
            "Dalby",
            "[Dalby's Limited|organization] sells glass.",
            "[Mr Dalby|person] sells glass.",
            "[Dalby's|organization] sells glass.",
            id="a possessive brand",
        ),
        pytest.param(
            "Marsh",
            "[William Marsh|person] left [Dalby|organization].",
            "[Peter Marsh|person] runs [Dalby|organization].",
            "[Bill Marsh|person] runs [Dalby|organization].",
            id="nickname",
        ),
    ],
)
def test_what_the_texts_say_decides(word, one, namesake, same):
    assert are_one(word, one, same) and are_one(word, same, one)
    assert not are_one(word, one, namesake) and not are_one(word, namesake, one)


STORY = """ The firms [Dalby|organization], [Finlow|organization] and [Kessick|organization] argued over a
glass furnace, its fuel, its bricks, its chimney and the wages of the workers who melt sand and blow bottles
there."""
OTHER = """ Heavy rain flooded villages, so farmers moved their cattle and sheep to higher pastures, while
swollen rivers swept away fences, crops and wooden bridges."""


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("[Owen Marchant|person]", "[Owen Marchent|person]"),
        ("[Thessaly Marchant|person]", "[Thessaly|person]"),
        ("[Orvane Research Park|facility]", "[North Orvane Research Park|facility]"),
        ("[Owen Marchant|person surgeon]", "[Owen Marchant|person goalkeeper]"),
    ],
)
def test_a_weak_likeness_needs_one_story(one, other):
    def count(*texts):
        return sum(
            entity.name not in ("Dalby", "Finlow", "Kessick") for entity in find_entities(results(*texts))
        )

    assert count(f"{one} was there.{STORY}", f"We saw {other}.{STORY}") == 1
    assert count(f"{one} was there.{STORY}", f"We saw {other}.{OTHER}") == 2


def test_a_common_given_name_is_nobodys_and_a_rare_one_is():
    assert not are_one("John", "[John|person] rang.", "We paid [John|person].")
    assert are_one("Zorvath", "[Zorvath|person] rang.", "We paid [Zorvath|person].")


def test_a_word_that_the_linker_left_alone_needs_something_in_common():
    known = f"[Corva|place kb:1] is there.{STORY}"
    assert are_one("Corva", known, f"We saw [Corva|place].{STORY}")
    assert not are_one("Corva", known, f"We saw [Corva|place].{OTHER}")


def test_a_correction_that_parts_two_chains_parts_their_entities():
    found = result("a", "[Owen Marsh|person] met [Dr Owen Marsh|person].")
    sides = tuple(Excerpt(*chain.mentions[0].span, "") for chain in found.chains)
    corrected = replace(found, corrections=(Correction(DIFFERENT, sides),))
    assert [len(find_entities([one])) for one in (found, corrected)] == [1, 2]


def test_no_namesake_takes_the_id_that_another_would_have_had():
    surgeon, keeper = (
        result("b", "[Owen Marsh|person surgeon]"),
        result("a", "[Owen Marsh|person goalkeeper]"),
    )
    assert [entity.id for entity in find_entities([surgeon])] == ["local:owen-marsh"]
    two = {entity.mentions: entity.id for entity in find_entities([surgeon, keeper])}
    third = result("0", "[Owen Marsh|person violinist]")
    three = {entity.mentions: entity.id for entity in find_entities([surgeon, keeper, third])}
    assert two.items() < three.items() and "local:owen-marsh" not in three.values()


def test_a_version_that_a_chain_also_calls_by_the_bare_name_is_that_thing():
    old, new = results("We ran [Zorvath 2.1|product].", "We ran [Zorvath 3.0|product].")
    assert len(find_entities([old, new])) == 2
    both = [replace(one, chains=[replace(one.chains[0], other_names=("Zorvath",))]) for one in (old, new)]
    assert [entity.name for entity in find_entities(both)] == ["Zorvath"]


def test_a_country_that_is_known_only_by_its_adjective_is_a_place():
    found = result("a", "A [Dutch|nationality kb:1] painter.")
    chain = replace(found.chains[0], entity=Entity("kb:1", "Netherlands"))
    [entity] = find_entities([replace(found, chains=[chain])])
    assert (entity.name, entity.type) == ("Netherlands", "place")


def test_one_wrong_link_does_not_draw_the_names_other_bearers():
    wrong, plain = results("The [Harbour Master|person] spoke.", "We met the [Harbour Master|person].")
    wrong = replace(wrong, chains=[replace(wrong.chains[0], entity=Entity("kb:1", "Owen Marsh"))])
    assert [entity.id for entity in find_entities([wrong, plain])] == ["kb:1", "local:harbour-master"]
