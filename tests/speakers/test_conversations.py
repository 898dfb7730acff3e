"""The turns of a conversation are chosen together, and a correction of one carries to its neighbours."""

import json

import pytest

import kbcoref
from kbcoref.cli import main
from tests.support import resolve
from tests.test_corrections import at


def talk(*paragraphs):
    return "\n\n".join(paragraphs)


def speakers(result):
    return [one.speaker and one.speaker.name for one in result.quotations]


def test_a_later_tag_decides_the_turns_before_it(engine):
    text = talk(
        "Hugh and Nina waited on the platform.",
        '"Is the train late?"',
        '"It always is."',
        '"Then we have time for tea," said Nina.',
        '"If you pay," said Hugh.',
    )
    assert speakers(resolve(text, engine=engine)) == ["Nina", "Hugh", "Nina", "Hugh"]


def test_two_people_keep_their_turns_however_long_they_talk(engine):
    replies = ["No, thanks.", "Take it.", "Very well.", "Good.", "It smells of fish.", "So does the pier."]
    text = talk(
        '"It is getting cold," said Mara.', '"Take my coat," said Owen.', *(f'"{one}"' for one in replies)
    )
    assert speakers(resolve(text, engine=engine)) == ["Mara", "Owen"] * 4


def test_someone_who_is_only_spoken_of_does_not_speak(engine):
    text = talk(
        '"Have you seen Mr. Platt today?" asked Nina.',
        '"Mr. Platt is in London," said Hugh.',
        '"And when does he come back?"',
        '"He did not say."',
    )
    assert speakers(resolve(text, engine=engine)) == ["Nina", "Hugh"] * 2


def test_a_source_in_the_news_does_not_take_turns(engine):
    text = talk(
        "Paul Grant and Tom Lee ran the inquiry.",
        '"The plan is too costly," Grant said.',
        '"It will have to be redrawn," he added.',
    )
    assert speakers(resolve(text, engine=engine)) == ["Paul Grant"] * 2


THREE = talk(
    "Hugh, Nina and Walter sat by the stove.",
    '"Who has the key?"',
    '"I left it at the mill."',
    '"Then you must fetch it."',
    '"I shall go at dawn."',
)


def test_a_guess_is_less_sure_than_a_tag(engine):
    guessed, *_, tagged = resolve(talk(THREE, '"Good," said Walter.'), engine=engine).quotations
    assert 0 < (guessed.speaker.confidence if guessed.speaker else 0.1) < tagged.speaker.confidence < 1


def test_the_confidence_is_saved_and_read_back(tmp_path):
    with pytest.raises(SystemExit, match="0"):
        main(["resolve", "--text", '"Go," said Ann.', "-o", str(tmp_path / "a.json")])
    saved = json.loads((tmp_path / "a.json").read_text())["quotations"][0]["speaker"]["confidence"]
    [result] = kbcoref.read_results(tmp_path / "a.json")
    assert 0.9 < saved == result.quotations[0].speaker.confidence < 1


PAIR = talk(
    "Hugh sat with Nina.", '"Have you the key?"', '"I lost it."', '"Then I shall break the door."', '"Do."'
)


def test_the_turns_around_a_mended_one_follow(engine):
    before = speakers(resolve(PAIR, engine=engine))
    assert set(before[:2]) == {"Hugh", "Nina"}
    mend = [{"speaker": at(PAIR, before[0]), "of": at(PAIR, "lost")}]
    result = kbcoref.resolve(PAIR, engine=engine, corrections=mend)
    assert speakers(result) == [before[1], before[0]] * 2
    assert result.quotations[1].speaker.confidence == 1
    words = {chain.name: [mention.text for mention in chain.mentions[1:]] for chain in result.chains}
    assert (words[before[0]], words[before[1]]) == (["you", "I"], ["I"])


def test_a_tagged_turn_does_not_follow(engine):
    text = talk('"Have you the key?" said Hugh.', '"I lost it," said Nina.', '"Then we must knock."')
    result = kbcoref.resolve(
        text, engine=engine, corrections=[{"speaker": at(text, "Nina"), "of": at(text, "knock")}]
    )
    assert speakers(result) == ["Hugh", "Nina", "Nina"]


@pytest.mark.parametrize(
    ("mends", "message"),
    [
        ([("Hugh", "sat")], "correction 1: no quotation holds"),
        ([("Hugh", "lost"), ("Nina", "lost")], "correction 2 contradicts .*correction 1"),
    ],
)
def test_a_bad_correction_of_a_speaker_is_named(mends, message):
    corrections = [{"speaker": at(PAIR, who), "of": at(PAIR, word)} for who, word in mends]
    with pytest.raises(kbcoref.KbcorefError, match=message):
        kbcoref.resolve(PAIR, engine="sieves", corrections=corrections)
