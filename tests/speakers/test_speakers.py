import csv
import io
import sqlite3
from contextlib import closing

import networkx
import pytest

import kbcoref
from kbcoref.cli import main
from tests.support import check, resolve

TALK = """Ann Hill found Tom Reed in the garden.

"Have you seen my hat?" said Ann.

"I have not," said Tom.

"I left it on the wall."

"Then the wind took it."

"You might help me look, Tom."
"""


def parties(result):
    return [
        (one.speaker and one.speaker.name, one.addressee and one.addressee.name) for one in result.quotations
    ]


def speakers(text, engine):
    return [speaker for speaker, _ in parties(resolve(text, engine=engine))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"We will appeal," said Maria Lopez.', ["Maria Lopez"]),
        ('Maria Lopez left the court. "We will appeal," she said.', ["Maria Lopez"]),
        ("Maria Lopez stood up. 'It is late,' she said, 'and I am tired.'", ["Maria Lopez"] * 2),
        ('Maria Lopez said: "It is late.\n\n"I am tired, and I want to go home."', ["Maria Lopez"] * 2),
        ('Maria Lopez ignored the "special offer" in the shop.', []),
    ],
)
def test_speakers(engine, text, expected):
    assert speakers(text, engine) == expected


def test_untagged_speeches_alternate(engine):
    ann, tom = ("Ann Hill", "Tom Reed"), ("Tom Reed", "Ann Hill")
    assert parties(resolve(TALK, engine=engine)) == [ann, tom, ann, tom, ann]


def test_i_and_you_follow_the_speakers(engine):
    result = resolve(TALK, engine=engine)
    words = {chain.name: [mention.text for mention in chain.mentions] for chain in result.chains}
    assert words["Ann Hill"] == ["Ann Hill", "my", "Ann", "I", "me"]
    assert words["Tom Reed"] == ["Tom Reed", "you", "I", "Tom", "You", "Tom"]
    assert all(result.chains[one.speaker.chain].name == one.speaker.name for one in result.quotations)


def test_speech_that_opens_with_a_dash(engine):
    text = """Ann Hill found Tom Reed in the garden.

—Have you seen my hat? said Ann. I left it here.

—I have not, Tom answered, turning away.

—Then help me look.

Tom sighed."""
    result = resolve(text, engine=engine)
    assert [(text[one.start : one.end], one.speaker.name) for one in result.quotations] == [
        ("—Have you seen my hat?", "Ann Hill"),
        ("I left it here.", "Ann Hill"),
        ("—I have not,", "Tom Reed"),
        ("—Then help me look.", "Ann Hill"),
    ]


def test_a_list_with_dashes_is_no_speech(engine):
    text = "I need three things.\n\n— A ladder, if I can find one.\n\n— Some paint.\n\n— A dry day."
    assert resolve(text, engine=engine).quotations == ()


@pytest.mark.parametrize(("term", "is_to_ann"), [("sir", False), ("madam", True)])
def test_a_term_of_address_has_a_gender(engine, term, is_to_ann):
    text = f'"Is it late?" asked Ann Hill.\n\n"You are wanted at the door, {term}," said Mary Cole.'
    assert (parties(resolve(text, engine=engine))[1] == ("Mary Cole", "Ann Hill")) == is_to_ann


def test_a_source_in_the_news_speaks_to_nobody(engine):
    text = 'Paul Grant criticised the mayor, Maria Lopez. "The plan is too costly," Grant said.'
    assert parties(resolve(text, engine=engine)) == [("Paul Grant", None)]


def test_the_narrator_may_speak(engine):
    check('[I|1] went in. "[I|1] am cold," [I|1] said. "[I|2] am not," said [Tom|2].', engine=engine)


def test_said_i_is_no_initial(engine):
    result = resolve('I went in. "It is cold," said I. The door shut.', engine=engine)
    assert result.quotations[0].speaker.chain == 0
    assert result.chains[0].mentions[0].start == 0


def test_turns_are_quotations(engine):
    turns = [("Ann Lee", "I sold my boat."), ("Tom Baker", "I bought my car. Did you like it?")]
    result = kbcoref.resolve(turns, engine=engine)
    assert parties(result) == [("Ann Lee", "Tom Baker"), ("Tom Baker", "Ann Lee")]
    assert [mention.text for mention in result.chains[0].mentions] == ["I", "my", "you"]


@pytest.fixture
def export(tmp_path):
    (tmp_path / "talk.txt").write_text(TALK)

    def written(name, *options):
        with pytest.raises(SystemExit, match="0"):
            main(["entities", str(tmp_path / "talk.txt"), "-o", str(tmp_path / name), *options])
        return tmp_path / name

    return written


def test_a_table_of_quotations(export):
    rows = list(csv.DictReader(io.StringIO(export("q.csv", "--to", "quotations").read_text("utf-8-sig"))))
    assert [row["speaker"] for row in rows] == ["Ann Hill", "Tom Reed"] * 2 + ["Ann Hill"]
    assert (rows[1]["addressee"], rows[1]["text"]) == ("Ann Hill", '"I have not,"')


def test_quotations_can_be_searched(export):
    with closing(sqlite3.connect(export("talk.db"))) as database:
        query = "SELECT entity FROM quotations WHERE rowid IN (SELECT rowid FROM quotations_fts('wind'))"
        assert database.execute(query).fetchall() == [("local:tom-reed",)]


def test_the_network_counts_who_speaks_with_whom(export):
    assert (
        networkx.read_graphml(export("talk.graphml"))["local:ann-hill"]["local:tom-reed"]["quotations"] == 5
    )
