"""The user's corrections bind every engine, and what depends on them follows."""

import json
import random
import re

import pytest

import kbcoref
from kbcoref.cli import main
from kbcoref.formats.corrections import corrected
from kbcoref.formats.reading import read_corpus
from kbcoref.inputs import InputDocument
from tests.rendering.book import book
from tests.support import pipeline

STORY = "Ann Hill met Tess Marlow. She smiled and opened her bag. Later Ann left, and Tess stayed."


def at(text, words, nth=0):
    found = list(re.finditer(rf"\b{re.escape(words)}(?!\w)", text))[nth]
    return {"start": found.start(), "end": found.end(), "text": words}


def resolve(text, corrections, **options):
    return pipeline(**options)(corrected(InputDocument("text", text), corrections))


def chain_at(result, place):
    span = place["start"], place["end"]
    return next((chain for chain in result.chains if any(m.span == span for m in chain.mentions)), None)


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as ended:
        main([*map(str, arguments), "--engine", "sieves"])
    return ended.value.code, *capsys.readouterr()


def saved(path, corrections, encoding="utf-8"):
    path.write_text(json.dumps(corrections, ensure_ascii=False), encoding=encoding)
    return path


@pytest.mark.parametrize(("name", "other"), [("Tess Marlow", "Ann Hill"), ("Ann Hill", "Tess Marlow")])
def test_a_pronoun_moves_and_its_followers_go_with_it(engine, name, other):
    result = resolve(STORY, [{"same": [at(STORY, "She"), at(STORY, name)]}], engine=engine)
    assert f"{name} smiled and opened {name}'s bag" in result.resolved_text
    assert [m.text for m in chain_at(result, at(STORY, other)).mentions] == [other, other.split()[0]]
    link = next(m.link for m in chain_at(result, at(STORY, name)).mentions if m.text == "She")
    assert (link.sieve, link.confidence, link.evidence[0].source) == ("correction", 1.0, "user")


def test_a_pronoun_that_is_parted_from_its_chain_leaves_it(engine):
    was = chain_at(resolve(STORY, [], engine=engine), at(STORY, "She")).name
    result = resolve(STORY, [{"different": [at(STORY, "She"), at(STORY, was)]}], engine=engine)
    assert chain_at(result, at(STORY, "She")) is not chain_at(result, at(STORY, was))
    assert f"{was} smiled" not in result.resolved_text


def test_two_names_join_with_all_their_uses(engine):
    text = "Miss Hill taught. Miss Hill sang. Years on, Mrs. Lee kept bees. Mrs. Lee sold honey."
    assert len(resolve(text, [], engine=engine).chains) == 2
    result = resolve(text, [{"same": [at(text, "Miss Hill"), at(text, "Mrs. Lee")]}], engine=engine)
    assert [len(chain.mentions) for chain in result.chains] == [4]


def test_equal_names_of_one_known_thing_can_be_parted(engine):
    text = "Britain is an island. Britain voted."
    assert resolve(text, [], engine=engine).chains
    different = [{"different": [at(text, "Britain"), at(text, "Britain", 1)]}]
    assert not resolve(text, different, engine=engine).chains


def test_a_name_is_used_in_the_rewritten_text(engine):
    text = "A stranger came in. He sat down."
    result = resolve(text, [{"name": "Tom Reed", "of": at(text, "He")}], engine=engine)
    assert (result.chains[0].name, result.resolved_text) == (
        "Tom Reed",
        "A stranger came in. Tom Reed sat down.",
    )


def test_a_named_mention_is_kept_though_alone():
    assert [
        c.name for c in resolve("Tom left.", [{"name": "Tom Reed", "of": at("Tom left.", "Tom")}]).chains
    ] == ["Tom Reed"]


def test_any_words_can_be_a_mention(engine):
    text = "Ann resigned today. The old news shocked us."
    places = [at(text, "resigned"), at(text, "old news")]
    result = resolve(text, [{"same": places}], engine=engine)
    assert [m.text for m in chain_at(result, places[0]).mentions] == ["resigned", "old news"]


@pytest.mark.parametrize("seed", range(6))
def test_corrections_that_agree_always_hold(engine, seed):
    text = (
        f'{STORY} "I know you, Tom," said the doctor. "Do you?" he asked. Tom Reed, a baker, saw his dog. '
        "It barked at them, and the dog ran to Britain."
    )
    chance = random.Random(seed)
    mentions = [m for c in resolve(text, [], singletons=True, engine=engine).chains for m in c.mentions]
    a, b, c, d, e = ({"start": m.start, "end": m.end} for m in chance.sample(mentions, 5))
    result = resolve(text, [{"same": [a, b]}, {"same": [c, d]}, {"different": [a, c, e]}], engine=engine)
    one, other = chain_at(result, a), chain_at(result, c)
    assert one is chain_at(result, b) is not None
    assert other is chain_at(result, d) is not None
    assert len({id(one), id(other), id(chain_at(result, e))}) == 3


SHE, ANN, TESS = (at(STORY, words) for words in ("She", "Ann Hill", "Tess Marlow"))


@pytest.mark.parametrize(
    ("corrections", "message"),
    [
        ([{"same": [SHE | {"text": "He"}, ANN]}], "correction 1 does not fit at 26 to 29.*'She', not 'He'"),
        ([{"same": [{"start": 900, "end": 903}, ANN]}], "correction 1 does not fit.*only 89 characters"),
        ([{"same": [{"start": 27, "end": 29}, ANN]}], "not whole words"),
        (
            [{"same": [SHE, ANN]}, {"same": [SHE, TESS]}, {"different": [ANN, TESS]}],
            "correction 3 contradicts .*correction 1 and .*correction 2",
        ),
        (
            [{"same": [SHE, ANN]}, {"name": "A", "of": SHE}, {"name": "B", "of": ANN}],
            "correction 3 contradicts .*correction 2",
        ),
        ([{"different": [ANN, ANN]}], "one mention twice"),
        ([{"same": [ANN]}], "two or more"),
        ([{"sane": [ANN, SHE]}], 'correction 1: give it "same"'),
        ([{"same": [ANN, [26, 29]]}], "write each mention like"),
        ([{"name": " ", "of": ANN}], "empty"),
        ({"same": [ANN, SHE]}, "are a list"),
    ],
)
def test_a_bad_correction_is_named(corrections, message):
    with pytest.raises(kbcoref.KbcorefError, match=message):
        resolve(STORY, corrections)


def test_python_takes_a_list_or_a_file(tmp_path):
    listed = [{"document": "a.txt", "same": [SHE, TESS]}]
    resolver = kbcoref.Resolver(engine="sieves", corrections=saved(tmp_path / "c.json", listed))
    assert "Tess Marlow smiled" in resolver(STORY).resolved_text
    assert "Ann Hill smiled" in resolver(STORY, corrections=[]).resolved_text
    assert "Tess Marlow smiled" in kbcoref.resolve(STORY, engine="sieves", corrections=listed).resolved_text
    results = resolver.pipe([{"id": "b.txt", "text": STORY}, {"id": "a.txt", "text": STORY}])
    assert ["Tess Marlow smiled" in result.resolved_text for result in results] == [False, True]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_may_be_saved_any_way(tmp_path, capsys, encoding):
    file = saved(tmp_path / "c.json", [{"same": [SHE, TESS]}, {"name": "Thérèse", "of": TESS}], encoding)
    assert (
        "Thérèse smiled" in run(capsys, "resolve", "--text", STORY, "--to", "text", "--corrections", file)[1]
    )


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    for name in "ab":
        (tmp_path / "in" / f"{name}.txt").write_text(STORY)
    return tmp_path / "in"


def test_resuming_redoes_what_a_new_correction_touches(folder, tmp_path, capsys):
    call = ["resolve", folder, "-o", tmp_path / "out", "--to", "text", "--resume"]
    run(capsys, *call)
    file = saved(tmp_path / "c.json", [{"document": "b.txt", "same": [SHE, TESS]}])
    assert run(capsys, *call, "--corrections", file)[0] == 0
    assert ["Tess Marlow smiled" in path.read_text() for path in sorted((tmp_path / "out").iterdir())] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("document", "message"),
    [(None, "there are several documents"), ("c.txt", "no document is called 'c.txt'")],
)
def test_a_correction_must_find_its_document(folder, tmp_path, capsys, document, message):
    file = saved(tmp_path / "c.json", [{"document": document, "same": [SHE, TESS]}])
    status, _, errors = run(capsys, "resolve", folder, "--corrections", file)
    assert status != 0
    assert message in errors


def test_entities_obey_them(folder, tmp_path, capsys):
    file = saved(tmp_path / "c.json", [{"document": "a.txt", "name": "Tess Quill", "of": TESS}])
    assert "Tess Quill" in run(capsys, "entities", folder / "a.txt", "--corrections", file)[1]


def test_a_corrected_document_becomes_training_data(folder, tmp_path, capsys):
    file = saved(tmp_path / "c.json", [{"same": [SHE, TESS]}])
    run(capsys, "resolve", folder / "a.txt", "--corrections", file, "-o", tmp_path / "a.conll")
    (document,) = read_corpus(tmp_path / "a.conll")
    chains = [[document.text[slice(*span)] for span in chain] for chain in document.gold]
    assert ["Tess Marlow", "She", "her", "Tess"] in chains


def test_accents_may_be_composed_either_way():
    named = {"name": "Zoë Marsh", "of": {"start": 0, "end": 4, "text": "Zoë"}}
    result = kbcoref.resolve("Zoe\u0308 left.", engine="sieves", corrections=[named])
    assert result.chains[0].name == "Zoë Marsh"


def test_reasons_can_be_left_out(capsys):
    full, short = (
        json.loads(run(capsys, "resolve", "--text", STORY, "--to", "json", *more)[1])
        for more in ([], ["--no-reasons"])
    )
    for chain in full["chains"]:
        for mention in chain["mentions"]:
            del mention["link"], mention["attributes"]
    assert short == full


@pytest.fixture(scope="module")
def read_book():
    """A way to resolve a text that is long enough to count as a book, under corrections."""
    made, document = pipeline(engine="hybrid"), InputDocument("text", book())
    parse = made.parse(document)
    assert made.propose(parse).cast is not None
    return lambda given: made.resolve("text", parse, None, corrected(document, given).corrections)


@pytest.mark.parametrize("seed", range(3))
def test_moving_mentions_in_a_book_moves_nothing_else(read_book, seed):
    chance, before = random.Random(seed), read_book([])
    cast = [chain for chain in before.chains if chain.type == "person" and chain.mentions[0].kind == "name"]
    told = {span for turn in before.draft.turns for span in turn.selves}
    movable = [(m, c) for c in cast for m in c.mentions if m.kind == "pronoun" and m.span not in told]
    moves = {m.span: chance.choice([c for c in cast if c is not own]) for m, own in chance.sample(movable, 8)}
    after = read_book(
        [{"same": [span._asdict(), to.mentions[0].span._asdict()]} for span, to in moves.items()]
    )
    was, now = ({m.span: c.name for c in result.chains for m in c.mentions} for result in (before, after))
    assert {span: now[span] for span in moves} == {span: to.name for span, to in moves.items()}
    for chain in cast:
        for mention in (
            one for one in chain.mentions if one.span not in moves and now[one.span] != was[one.span]
        ):
            assert mention.kind == "pronoun"
            assert now[mention.span] == now[mention.link.antecedent]
