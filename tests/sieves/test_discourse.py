import pytest

from kbcoref.formats.json_lines import from_turns
from tests.support import check, pipeline

CASES = [
    ("narrator", '[I|1] left. "[I|2] am staying," [Ann|2] said. [My|1] bus came.'),
    (
        "same-speech",
        '"[I|1] think," [Ann|1] said, "that [my|1] hat is lost."\n\n"[I|2] have it," [Tom|2] said.',
    ),
    ("quoted-speaker", "'[I|1] am late,' said [Ann|1]. '[I|2] am early,' said [Tom|2]."),
    ("quoted-speaker", 'The plan is "the best [I|1] have seen", according to [Maria Lopez|1].'),
    ("quoted-speaker", "\"[Tom|2] told [me|1], '[I|2] am leaving,' and [I|1] cried,\" [Ann|1] said."),
    (
        "same-speech",
        "[Ann|1] said, “[I|1] grew up here.\n\n“Later [I|1] moved.”\n\n“[I|2] stayed,” [Tom|2] said.",
    ),
    ("acting-speaker", '[Ann|1] stood up. "[I|1] am going."\n\n[Tom|2] frowned. "[I|2] am not."'),
    (
        "alternating-speaker",
        '"Tea?" [Ann|1] asked.\n\n"No," [Tom|2] said.\n\n"[I|1] made it."\n\n"[I|2] know."',
    ),
    (
        "continuing-speaker",
        '"The team played very well in the second half of the season," [Smith|1] said.\n\n'
        '"[I|1] could not have asked for more from the players in such a difficult year."',
    ),
    ("nearby-we", '[We|1] took [our|1] bags. "[We|2] stay," they said.'),
    ("distant-we", "[We|1] left. It rained. Night fell. [Our|1] bus came."),
    ("shared-we", "Ann: Shall [we|1] go?\nTom: Yes, [we|1] should.\nAnn: Good."),
    ("reader", '[You|1] should rest. "[You|2] look ill, [Tom|2]," Ann said. Mind [your|1] health.'),
    ("salutation", "Dear Tom,\n\n[I|2] hope [you|1] are well. [I|2] miss [you|1]."),
    ("vocative", '"[You|1] are wrong, [Tom|1]," [Ann|2] said.'),
    ("same-hearer", '"[You|1] lost [your|1] hat," [Ann|2] said.'),
    ("told-hearer", '[Ann|1] told [Tom|2], "[You|2] owe [me|1] money."'),
    (
        "quoted-addressee",
        '"Are [you|2] ill?" [Ann|1] asked.\n\n"[I|2] caught it from [you|1]," [Tom|2] said.',
    ),
    ("addressee", "[Ann|1]: [I|1] baked.\n[Tom|2]: [I|2] love [your|1] cakes.\n[Ann|1]: It is for [you|2]."),
    ("last-speaker", "Ann: [I|1] baked.\nTom: [I|2] cooked.\nEve: Did [you|2]?\nAnn: He did."),
    ("labelled-speaker", "[Ann|1]: [I|1] baked.\n[Tom|2]: Good.\nEve: Ann, can [you|1] cut it?\nAnn: Yes."),
    ("reflexive", "[The cat|1] washed [itself|1]."),
]


def rules(result):
    return {m.link.rule for chain in result.chains for m in chain.mentions if m.link}


@pytest.mark.parametrize(("rule", "marked"), CASES)
def test_a_rule_links_what_it_should_and_no_more(rule, marked):
    assert rule in rules(check(marked, sieves="discourse"))


@pytest.mark.parametrize(
    "marked",
    [
        '[I|1] bought the single "[I|0] Want to Hold Your Hand" and [I|1] played it.',
        '"[I|0] will never go back.\n\nTom shrugged. "No," he said.\n\n[I|1] watched. [My|1] tea was cold.',
        '"[I|0] am off," the sailors said.',
        '"[You|0] should meet my brother, Tom," Ann said.',
        '"Where am [I|0]?" Ann said that she did not know.',
    ],
)
def test_these_pronouns_have_no_speaker_in_the_text(marked):
    check(marked, sieves="discourse")


@pytest.mark.parametrize(
    "marked",
    [
        '[Martin|1] sat down. "[I|1] am tired," [he|1] said.',
        '[Tom|2] was out. [Martin|1] said, "[He|2] is late."',
        '"Tea?" [Ann|1] asked.\n\n"No," [Tom|2] said.\n\nShe poured.\n\n"Please, Ann, [I|2] said no."',
    ],
)
def test_the_later_sieves_respect_the_speakers(marked, engine):
    check(marked, engine=engine)


def chains_of_turns(*turns):
    document = from_turns("talk", turns)
    result = pipeline(sieves="discourse")(document)
    return [[mention.text for mention in chain.mentions] for chain in result.chains], rules(result)


def test_a_speaker_is_matched_to_their_name_in_the_text():
    chains, used = chains_of_turns(
        ("Host", "Anne Lane wrote the book. Lane lives in Leeds."), ("AnneLane", "I do."), ("Host", "I see.")
    )
    assert chains == [["Anne Lane", "Lane", "I"]]
    assert used == {"speaker-name", "named-speaker"}


def test_a_name_that_fits_two_speakers_names_neither():
    chains, _ = chains_of_turns(("Host", "Lane is here."), ("Anne Lane", "I am."), ("Tom Lane", "I am too."))
    assert chains == []


def test_you_in_a_long_turn_is_the_audience():
    talk = "The dough needs a warm place and a long rest before it goes into the oven. " * 4
    chains, used = chains_of_turns(
        ("Host", "I am curious."), ("Cook", f"You start early. {talk}Then you bake."), ("Host", "I see.")
    )
    assert chains == [["I", "I"], ["You", "you"]]
    assert used == {"same-speaker", "audience"}
