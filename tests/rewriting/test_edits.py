import re
from itertools import pairwise

import pytest

import kbcoref
from tests.rendering.support import dictated
from tests.support import resolve, unmark

REWRITTEN = [
    ("[Maria|1] lost a glove. The red one is [hers|1].", "The red one is Maria's."),
    ("[James|1] bought a van. [His|1] van is blue.", "James's van is blue."),
    ("[The children|1] ran. The fault was [theirs|1].", "The fault was the children's."),
    ("[The pilots|1] struck. [Their|1] pay rose.", "The pilots' pay rose."),
    ("[The United States|1] acted. [Its|1] tariffs rose.", "The United States' tariffs rose."),
    ("[Anna|1] came. Tom met [her|1] at [her|1] door.", "Tom met Anna at Anna's door."),
    ("[Anna|1] came. Tom gave [her|1] flowers.", "Tom gave Anna flowers."),
    ("[Anna|1] came. [She|1] gave [her|1] speech.", "Anna gave Anna's speech."),
    ("[Omar|1] is late. [He|1]'s lost the keys.", "Omar has lost the keys."),
    ("[Omar|1] is late. [He|1]'s sorry and [he|1]'ll call.", "Omar is sorry and Omar will call."),
    ("[Omar|1] is late. [He|1]'s left.", "Omar has left."),
    ("[Omar|1] is late. [He|1]'s called Om at home.", "Omar is called Om at home."),
    ("[Omar|1] is late. [He|1]'d like help.", "Omar would like help."),
    ("[Omar|1] was late. [He|1]'d forgotten the date.", "Omar had forgotten the date."),
    ("[Seán O’Brien|1] wrote a play. [His|1] play won.", "Seán O’Brien’s play won."),
    ("[An old woman|1] sat down. Tom greeted [her|1].", "Tom greeted the old woman."),
    ("[This bridge|1] is old. We crossed [it|1].", "We crossed the bridge."),
    ("[A few tourists|1] got lost. Police found [them|1].", "Police found the tourists."),
    ("[Two men|1] came in. [They|1] wore masks.", "The two men wore masks."),
    ("[Cats|1] purr. Most people like [them|1].", "Most people like cats."),
    ("[The Danube|1] is long. We sailed down [it|1].", "We sailed down the Danube."),
    ("[eBay|1] raised prices. [It|1] lost users.", "eBay lost users."),
    ("[TOM|1] LEFT EARLY. [HE|1] WAS TIRED.", "TOM WAS TIRED."),
    (
        "[A patient|1] called. [They|1] have a cough and need a note.",
        "The patient has a cough and needs a note.",
    ),
    ("[A patient|1] called. Do [they|1] smoke?", "Does the patient smoke?"),
    (
        "[A patient|1] called. [They|1]'re ill and [they|1] don't eat.",
        "The patient is ill and the patient doesn't eat.",
    ),
    ("[A patient|1] called. [They|1] will come and pay.", "The patient will come and pay."),
    ("[The nurses|1] called. [They|1] want a rise.", "The nurses want a rise."),
    ("[Lena|1] rang [[her|1] brother|2]. [He|2] was out.", "Lena's brother was out."),
    (
        "[[A man|1] and [his|1] dog|2] passed. [They|2] looked tired.",
        "The man and the man's dog looked tired.",
    ),
    ('"[[My|1] sister|2] is ill," [Tom|1] said. [She|2] had a fever.', "Tom's sister had a fever."),
    ("[My sister|1] is ill. [She|1] has a fever.", "My sister has a fever."),
    ("[My neighbour, Paul Jones|1], is a vet. [He|1] keeps goats.", "Paul Jones keeps goats."),
    ("[The mayor of Leeds, who won in May|1], resigned. [She|1] was ill.", "The mayor of Leeds was ill."),
]
UNCHANGED = [
    "[Leo|1] hurt [himself|1].",
    "[He|1] left, and Ann followed [him|1].",
    '"[I|1] am late," [Ann|1] said.',
    "[Ann|1] left, didn't [she|1]?",
    "[Someone|1] left [their|1] umbrella.",
    "[Every student|1] brought [their|1] pen.",
    "[The owner|1] signs when [he|1] or she is ready.",
    "I met [a girl|1]. [Her|1] name is Ann.",
    "[She|1] is [a doctor|1].",
    '"[My sister|1] is ill," someone said. [She|1] had a fever.',
    "[Acme|1] makes anvils. [The company|1] is hiring.",
]


@pytest.mark.parametrize(("marked", "ending"), REWRITTEN)
def test_a_pronoun_gives_way_to_a_name(marked, ending):
    assert re.split(r"(?<=[a-zA-Z]{2}\.) ", dictated(marked).resolved_text)[-1] == ending


@pytest.mark.parametrize("marked", UNCHANGED)
def test_what_a_name_would_spoil_is_left_alone(marked):
    assert dictated(marked).resolved_text == unmark(marked)[0]


def test_every_other_character_is_kept_and_the_edits_give_offsets():
    result = dictated("  [Ida  Moss|1]  came.\r\n\r\n\t[She|1] sat 🙂 on [her|1]  hat. ")
    assert result.resolved_text == "  Ida  Moss  came.\r\n\r\n\tIda Moss sat 🙂 on Ida Moss's  hat. "
    changes = [(result.text[edit.start : edit.end], edit.replacement) for edit in result.edits]
    assert changes == [("She", "Ida Moss"), ("her", "Ida Moss's")]


def test_descriptions_are_replaced_on_request():
    marked = "[Acme|1] makes anvils. [The company's|1] profits rose, so [the company|1] hired."
    expected = "Acme makes anvils. Acme's profits rose, so Acme hired."
    assert dictated(marked, descriptions=True).resolved_text == expected


def test_a_description_that_explains_the_name_stays():
    marked = "[Acme|1] is [the largest maker|1]."
    assert dictated(marked, descriptions=True).edits == []


@pytest.mark.parametrize(
    ("confidences", "expected"),
    [
        ((0.9, 0.9, 0.9), "Ann Hill spoke. The mayor sat. Ann Hill smiled. Ann Hill left."),
        ((0.9, 0.9, 0.3), "Ann Hill spoke. The mayor sat. Ann Hill smiled. She left."),
        ((0.9, 0.3, 0.9), "Ann Hill spoke. The mayor sat. She smiled. She left."),
        ((0.3, 0.9, 0.9), "Ann Hill spoke. The mayor sat. She smiled. She left."),
    ],
)
def test_no_name_crosses_a_weak_link(confidences, expected):
    marked = "[Ann Hill|1] spoke. [The mayor|1] sat. [She|1] smiled. [She|1] left."
    assert dictated(marked, confidences, min_confidence=0.5).resolved_text == expected


def test_names_that_hold_each_other_do_not_loop():
    result = dictated("[[Her|1] husband|2] kissed [[his|2] wife|1]. [She|1] smiled.")
    assert result.resolved_text.endswith("wife smiled.")
    assert len(result.resolved_text) < 200


def test_the_edits_of_a_real_text_are_in_order_and_apart(shared):
    text = (shared / "corpora/books/emma.txt").read_text(encoding="utf-8")[:6000]
    edits = resolve(text, descriptions=True).edits
    assert len(edits) > 30
    assert all(one.start < one.end <= other.start for one, other in pairwise(edits))


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("Ask [Ann](http://a.example/ann) Lee. She knows.", "Ann Lee knows."),
        ("We read the **annual** [plan](plan.html). It is long.", "The annual plan is long."),
    ],
)
def test_no_markup_gets_into_a_name(text, ending):
    assert resolve(text, min_confidence=0).resolved_text.endswith(f". {ending}")


@pytest.mark.parametrize(
    ("marked", "ending"),
    [
        ("Nobody knows [how many guests|1] came, but [they|1] ate well.", "but the guests ate well."),
        ("[Canada|1] is large. [Their|1] art is famous.", "Canada's art is famous."),
        ("We saw [the slugs|1]. [It|1] was wet.", "It was wet."),
        ("[The firm|1] is large. [Their|1] art is famous.", "The firm's art is famous."),
    ],
)
def test_a_name_is_grammatical_or_is_not_put_in(marked, ending):
    assert dictated(marked).resolved_text.endswith(ending)


def test_a_lexicons_name_is_the_chains_name_though_the_text_never_uses_it(engine):
    lexicon = {"Helen Ward": {"aliases": ["Nell"], "gender": "female"}}
    result = resolve("Nell was late. She had missed the bus.", lexicon=lexicon, engine=engine)
    assert (result.chains[0].name, result.chains[0].other_names) == ("Helen Ward", ("Nell",))
    assert result.resolved_text == "Nell was late. Helen Ward had missed the bus."


def test_a_doubtful_link_is_used_only_on_request():
    marked = "[Ann|1] spoke. [She|1] left."
    assert dictated(marked, [0.3]).resolved_text == "Ann spoke. She left."
    assert dictated(marked, [0.3], min_confidence=0).resolved_text == "Ann spoke. Ann left."


@pytest.mark.parametrize(
    "text",
    [
        "Lena thinks that the blue scarf is hers.",
        "The kettle boiled. It was old.",
        "The children came home. They were hungry.",
        "Norvia raised its prices.",
        "Olaf phoned. He is late.",
    ],
)
def test_a_pronoun_with_one_possible_antecedent_is_replaced_by_default(text):
    assert len(kbcoref.resolve(text).edits) == 1
