"""A linking and a non-linking example for each rule of the string, construct, head and name sieves."""

import pytest

from tests.support import check

LINKS = {
    "exact-string/person": "[Ann Hill|1] spoke. We thanked [Ann Hill|1].",
    "exact-string/name": "[Norway|1] is rich. We like [Norway's|1] coast.",
    "exact-string/name-as-modifier": "We flew to [Boston|1]. The [Boston|1] police met us.",
    "exact-string/noun": "[The stone tower|1] closed. Tourists miss [the stone tower|1].",
    "exact-string/year": "He was born in [1950|1]. The mill closed in [1950|1].",
    "relaxed-string/person": "[Ann Hill|1] spoke. [Dr. Ann Hill, who runs the lab|1], smiled.",
    "relaxed-string/name": "We flew to [Oslo|1]. [The city of Oslo|1] is small.",
    "precise-constructs/acronym": "[The Union of Rail Workers|1] walked out. [The URW|1] wants a rise.",
    "strict-head-a/noun": "We rented [a small boat|1]. [The boat|1] leaked.",
    "strict-head-a/distant-noun": "We rented [a boat|1]. Night fell. Owls called. [The boat|1] leaked.",
    "strict-head-a/name": "[The Dairy Marketing Board|1] met. [The Board|1] raised prices.",
    "strict-head-a/noun-for-name": "She joined [Marlow University|1]. [The university|1] is small.",
    "strict-head-b/words-of-chain": "[The boat|1] was a rusty wreck. We sold [the rusty boat|1].",
    "strict-head-c/demonstrative": "They made [a plan|1]. [This bold plan|1] failed.",
    "strict-head-c/added-clause": "[A letter|1] came. I burned [the letter that came|1].",
    "proper-head/surname": "[Teodor Vasquez|1] wrote the score. [Vasquez|1] died young.",
    "proper-head/full-name": "[William Quill|1] spoke. [Bill Quill|1] then left.",
    "proper-head/fuller-name": "[Mr. Quill|1] spoke. [Robert Quill|1] is a farmer.",
    "proper-head/name": "[The Lovell Telescope|1] is old. [The Lovell Radio Telescope|1] still works.",
    "relaxed-head/given-name": "[Harriet Quill|1] spoke. We thanked [Harriet|1].",
    "relaxed-head/given-name-first": "[Helen|1] spoke. [Helen Quill|1] is a farmer.",
    "relaxed-head/first-words": "[Zentrix Corp.|1] raised prices. [Zentrix|1] lost customers.",
    "pronouns/same-possessor": "Arthur Penn called [his sister|1]. [Penn's sister|1] flew home.",
}
FULL_LINKS = {
    "appositive": "[Ian Roe|1], [a retired teacher|1], won the prize.",
    "predicate": "[The Otter Fund|1] is [a small charity|1].",
    "role": "They interviewed [novelist|1] Ruth Adler, and [she|1] laughed.",
    "relative-pronoun": "[The woman [who|1] called|1] was angry.",
    "demonym": "[Sweden|1] has raised rates. [Swedish|1] firms complained.",
}


def rules(result):
    return {f"{m.link.sieve}/{m.link.rule}" for chain in result.chains for m in chain.mentions if m.link}


@pytest.mark.parametrize("rule", LINKS)
def test_links(rule):
    assert rule in rules(check(LINKS[rule]))


@pytest.mark.parametrize("rule", FULL_LINKS)
def test_constructs_link_only_in_the_full_scheme(rule):
    marked = FULL_LINKS[rule]
    assert f"precise-constructs/{rule}" in rules(check(marked, scheme="full"))
    assert f"precise-constructs/{rule}" not in rules(check(marked.replace("[", "").replace("|1]", "")))


@pytest.mark.parametrize(
    "marked",
    [
        "[A dog|1] barked. [A dog|2] howled.",
        "[Students|1] marched. [About 40 students|2] were held.",
        "[Canadians|1] like hockey. [Canadians|2] also ski.",
        "Ann walked [her dog|1]. Tom walked [his dog|2].",
        "Where is [the red folder|1]? Where is [the blue folder|2]?",
        "[France|1] had rain. Growers in [southern France|2] were glad.",
        "Farmers in [eastern Poland|1] protested. [Poland|2] exports grain.",
        "[New York|1] is crowded. [York|2] is quiet.",
        "[Boston College|1] won. We flew to [Boston|2].",
        "[Apollo 11|1] landed in July. [Apollo 12|2] landed in November.",
        "[Henry VII|1] won the crown. [Henry VIII|2] spent the money.",
        "[Spain|1] grows olives. [Spain and Portugal|2] share a river.",
        '[Kenya|1] borders Uganda. [The name "Kenya"|2] comes from a mountain.',
        "[The Union of Rail Workers|1] walked out. [The UAW|2] did not.",
        "[The roof of [the barn|2]|1] fell.",
        "[Peter Novak|1] sings. [Susan Novak|2] paints.",
        "[John A. Quill|1] sings. [John B. Quill|2] paints.",
        "[Mr. Dale|1] sings. [Mrs. Dale|2] paints.",
        "[Mrs. Dale|1] sings. [Miss Dale|2] paints.",
        "[Emma Dale|1] sings. [Mr. Dale|2] paints.",
        "Colonel and Mrs. Dale came. [Colonel Dale|1] sang. [Mrs. Dale|2] danced.",
        pytest.param(
            "[Dale|1] was born in 1900. He married [Mary Dale|2].",
            marks=pytest.mark.xfail(
                reason="a surname that opens a text joins the first full name with it", strict=True
            ),
        ),
    ],
)
def test_does_not_link(marked, engine):
    check(marked, engine=engine)


@pytest.mark.parametrize(
    "marked",
    [
        "[The Otter Fund|1] is not [a bank|2].",
        "[Maria|1] might be [a spy|2].",
        "They moved to [Austin|1], [Texas|2].",
        "We toured [Oslo|1], [Bergen|2] and Stavanger.",
        "[Sweden|1] has raised rates. [Danish|2] firms complained.",
        "[The man [who|1] sold [a [kitchen|3] table|2]|1] left.",
    ],
)
def test_does_not_link_in_the_full_scheme(marked, engine):
    check(marked, scheme="full", engine=engine)


def test_a_name_in_an_appositive_leads_to_its_host(engine):
    check("[The firm's founder, Ian Roe|1], retired. [Roe|1] now paints.", engine=engine)


def test_habitual_forms_of_one_surname_are_two_people(engine):
    text = "[Mr. Dale|1] sang. Later [Mr. John Dale|2] danced. " * 4
    check(text + "[John Dale|2] slept.", engine=engine)


def test_names_link_across_any_distance_but_nouns_do_not():
    filler = "Rain fell. " * 60
    check(f"[Ann Hill|1] took [the spoon|2]. {filler}[Hill|1] took [the spoon|3].")


def test_only_the_chosen_sieves_run():
    check("[Ann Hill|1] spoke. [Ann Hill|1] sat. [Hill|2] left.", sieves="exact-string")
