import re
from collections import Counter

import pytest

import kbcoref
from kbcoref.english.books import story_only
from kbcoref.story import cast
from tests.support import resolve

CHAT = '"I hope you are well," she said. "I am, and I thank you," he said.'


@pytest.fixture
def book(monkeypatch, engine):
    """Resolves a few paragraphs, three times over, as if they had a book's length."""
    monkeypatch.setattr(cast, "_SHORTEST_BOOK", 0)
    return lambda *paragraphs, times=3: resolve("\n\n".join([*paragraphs, CHAT] * times), engine=engine)


def chains_of(result, *texts):
    return {
        number for number, chain in enumerate(result.chains) for one in chain.mentions if one.text in texts
    }


def is_one(result, *texts):
    found = {mention.text for chain in result.chains for mention in chain.mentions}
    return found >= set(texts) and len(chains_of(result, *texts)) == 1


def are_apart(result, *texts):
    return all(is_one(result, text) for text in texts) and len(chains_of(result, *texts)) == len(texts)


def test_a_family_is_sorted_by_title_and_given_name(book):
    result = book(
        "Clara Denby walked to the village. Miss Denby liked the air. Clara sang as she went.",
        "Mrs. Denby stayed at home, and Mr. Denby slept in his chair.",
    )
    assert is_one(result, "Clara Denby", "Miss Denby", "Clara")
    assert are_apart(result, "Clara", "Mrs. Denby", "Mr. Denby")


@pytest.mark.parametrize(("later", "are_two"), [("", True), ("Edward Denby was kind.", False)])
def test_a_full_name_that_comes_late_with_its_title_is_a_relatives(book, later, are_two):
    usual = ["Mr. Denby walked over. The tea was hot."] * 5
    result = book(*usual, f"A letter came from Mr. Edward Denby. {later}", "Mr. Denby went home.", times=1)
    assert (chains_of(result, "Mr. Denby") != chains_of(result, "Mr. Edward Denby")) == are_two


def test_the_narration_does_not_mean_someone_who_was_only_spoken_of(book):
    result = book(
        'Clara Denby sat down. "I met Mrs. Pike today, and Mrs. Pike was cross." She poured the tea.'
    )
    assert chains_of(result, "She").isdisjoint(chains_of(result, "Mrs. Pike"))


def test_a_knight_is_not_mr(book):
    result = book("Sir Hugh Denby frowned. The post came. Mr. Denby read it. Sir Hugh was proud.")
    assert is_one(result, "Sir Hugh Denby", "Sir Hugh")
    assert are_apart(result, "Sir Hugh", "Mr. Denby")


@pytest.mark.parametrize(("other", "is_sure"), [("Mr. Pike", True), ("Admiral Pike", False)])
def test_a_rank_stands_for_its_only_holder(book, other, is_sure):
    result = book("Admiral Marsh came home.", f"{other} left.", "It rained. Everyone liked the Admiral.")
    ranked = {c.name for c in result.chains for m in c.mentions if m.link and m.link.rule == "rank"}
    assert ranked == ({"Admiral Marsh"} if is_sure else set())


def test_nobody_calls_their_own_name(book):
    result = book('Clara Denby met Mr. Pike. Clara smiled. "But dear Clara, I am late."')
    assert "Clara Denby" not in {one.speaker.name for one in result.quotations[:1] if one.speaker}


def test_a_clipped_name_joins_and_another_name_does_not(book):
    result = book("Bartholomew Pike rowed out. Bart was tired.", "Joanna Marsh waved, but Joan only frowned.")
    assert is_one(result, "Bartholomew Pike", "Bart")
    assert are_apart(result, "Joanna Marsh", "Joan")


@pytest.mark.parametrize(("news", "joined"), [("was to marry", True), ("was to visit", False)])
def test_a_married_name(book, news, joined):
    before = [
        f"Miss Arden {news} Mr. Colby in the spring. She was glad. It rained. It cleared. It froze."
    ] * 5
    after = ["Mrs. Colby kept a good table. Mr. Colby was proud of his house."] * 8
    result = book(*before, *after, times=1)
    assert (is_one if joined else are_apart)(result, "Miss Arden", "Mrs. Colby")


def test_a_father_belongs_to_the_family_and_not_to_the_last_man(book):
    result = book(
        "Clara Denby made the tea while Mr. Denby slept.",
        "Mr. Farrow came in from the rain. Clara woke her father, who was cross.",
    )
    fathers = {
        chain.name for chain in result.chains for one in chain.mentions if one.text.startswith("her father")
    }
    assert fathers == {"Mr. Denby"}


@pytest.mark.parametrize(
    ("other", "name"), [("The door shut.", "Edmund"), ("Edmund shut the door and sat down.", "I")]
)
def test_a_narrator_has_the_name_that_others_use_unless_it_is_narrated(book, other, name):
    result = book(
        'I went down to the harbour, and I found Mr. Farrow there.\n\n"It is cold," I said.',
        '"Take my coat, Edmund," said Mr. Farrow.',
        other,
    )
    assert (result.chains[0].mentions[0].text, result.chains[0].name) == ("I", name)


def test_a_correction_outranks_the_cast(monkeypatch, engine):
    monkeypatch.setattr(cast, "_SHORTEST_BOOK", 0)
    text = "\n\n".join(["Mr. Denby slept. Mr. Farrow woke him.", CHAT] * 3)
    same = [{"start": 0, "end": 9}, {"start": 17, "end": 27}]
    assert are_apart(kbcoref.resolve(text, engine=engine), "Mr. Denby", "Mr. Farrow")
    assert is_one(
        kbcoref.resolve(text, engine=engine, corrections=[{"same": same}]), "Mr. Denby", "Mr. Farrow"
    )


def test_only_the_story_is_read():
    chapters = "".join(f"CHAPTER {number}\n\n{'Ann walked on. ' * 500}\n\n" for number in ("I", "II", "III"))
    text = (
        "A licence.\n*** START OF THE PROJECT GUTENBERG EBOOK ANN ***\n\nANN\nBy Tess Marlow\n\n"
        f"{chapters}*** END OF THE PROJECT GUTENBERG EBOOK ANN ***\nMore licence."
    )
    story = story_only(text)
    assert len(story) == len(text)
    assert set(story.split()) == {"Ann", "walked", "on."}


def test_a_short_text_keeps_its_headings():
    text = "Chapter 1\n\nIt is short.\n\nChapter 2\n\nSo is this.\n\nChapter 3\n\nAnd this."
    assert story_only(text) == text


def test_emma(shared):
    result = resolve((shared / "corpora/books/emma.txt").read_text("utf-8"))
    home = {}
    for text in ("Miss Taylor", "Mrs. Weston", "Emma", "Miss Woodhouse", "Mr. Churchill", "Frank"):
        uses = Counter(n for n, chain in enumerate(result.chains) for m in chain.mentions if m.text == text)
        [(home[text], _)] = uses.most_common(1)
    assert home["Miss Taylor"] == home["Mrs. Weston"] != home["Emma"] == home["Miss Woodhouse"]
    assert home["Mr. Churchill"] != home["Frank"]
    assert result.chains[home["Emma"]].name == "Emma Woodhouse"


def test_emmas_opening(shared):
    text = (shared / "corpora/books/emma.txt").read_text("utf-8")[:84_000]
    mother, her = text.index("Her mother"), re.search(r"her\s+caresses", text).start()
    same = [{"start": her, "end": her + 3}, {"start": mother, "end": mother + 10}]
    result = kbcoref.resolve(text, corrections=[{"same": same}])
    [moved] = (chain for chain in result.chains if any(one.start == her for one in chain.mentions))
    assert mother in [one.start for one in moved.mentions] and len(moved.mentions) < 10
    assert "John Knightley's head" not in result.resolved_text
    to_papa = [one for one in result.quotations if re.search(r", papa\b", text[one.start : one.end])]
    assert Counter(one.speaker.name for one in to_papa).most_common(1)[0][0] == "Emma Woodhouse"
    assert "Mr. Knightley" in {one.speaker.name for one in result.quotations if one.speaker}
