"""Whatever the reader does to a book, the page shows what the next run gives."""

import json
import random
from collections import defaultdict

import pytest

from kbcoref.correcting.nodes import nodes_of
from kbcoref.formats.corrections import corrected
from kbcoref.inputs import InputDocument
from kbcoref.story.cast import is_book
from tests.rendering.book import book
from tests.rendering.browsing import download, push
from tests.support import parse, pipeline

EDITS = 24
KEYS = ["m", "m", "m", "s", "s", "Shift+S", "j", "j", "r", "y", "w", "w", "w", "Control+z"]
READ_NUMBERS = "() => [...document.querySelectorAll('.text span')].map((mark) => mark.dataset.n ?? '').join()"
READ_NAMES = """() => {
    for (let more; (more = document.querySelector(".entities .more"));) more.click();
    return {
        chains: Object.fromEntries([...document.querySelectorAll(".entities .entity:has(.badge)")].map(
            (row) => [row.querySelector(".badge").textContent, row.querySelector("bdi").textContent])),
        turns: Object.fromEntries([...document.querySelectorAll("[data-turn]")].map(
            ({ dataset }) => [dataset.turn, dataset.speaker])),
    };
}"""


@pytest.fixture(scope="module")
def run():
    """A whole run under a downloaded file, but for the parse."""
    text, engine = book(), pipeline()
    parsed = parse(text)
    assert is_book(engine.prepare(parsed))

    def resolve(written):
        corrections = corrected(InputDocument("book.txt", text), written).corrections
        return engine.resolve("book.txt", parsed, corrections=corrections)

    return resolve


class Reader:
    """Edits at random, and often comes back to what was edited before, where corrections meet."""

    def __init__(self, tab, result, chance):
        self.tab, self.draft, self.chance = tab, result.draft, chance
        self.nodes = nodes_of(result.draft, result.text)
        self.spans = [node.span for node in self.nodes]
        self.spoken = {span for turn in self.draft.turns for span in (*turn.selves, *turn.hearers)}
        self.visited = [self.spans.index(m.span) for one in result.corrections for m in one.referring]

    def numbers(self):
        return self.tab.evaluate(READ_NUMBERS).split(",")

    def edit(self, key):
        tab, chance, before = self.tab, self.chance, self.numbers()
        marked = [node for node, number in enumerate(before) if number]
        firsts = list({before[node]: node for node in reversed(marked)}.values())
        node = chance.choice(
            chance.choice([marked, firsts, [n for n in self.visited if before[n]] or marked])
        )
        target = before[chance.choice([other for other in marked if before[other] != before[node]])]
        self.visited += node, before.index(target)
        if key == "w":
            tab.locator("[data-turn]").nth(chance.randrange(len(self.draft.turns))).dispatch_event("click")
            # Mostly the addressee, so that turns follow.
            target = chance.choice(["", "", target])
        else:
            tab.locator(".text span").nth(node).dispatch_event("click")
            tab.keyboard.press(key)
        if key in "mjrw":
            tab.keyboard.insert_text(f"Name {chance.randrange(4)}" if key == "r" else target)
        if key in "mj":
            tab.locator(f"[role=option]:has(.badge:text-is('{target}'))").dispatch_event("click")
        elif key in "rw":
            tab.keyboard.press("Enter")
        if key in "mj":
            self.check(key, node, target, before, self.numbers())

    def check(self, key, node, target, before, after):
        """Those of "I" and "you" may go anywhere with their turns."""
        left, joined = (
            [n for n, number in enumerate(before) if number == one and self.spans[n] not in self.spoken]
            for one in (before[node], target)
        )
        assert {after[n] for n in joined} <= {after[node]}
        if key == "j":
            assert {after[n] for n, number in enumerate(before) if number == before[node]} == {after[node]}
            return
        # Only a follower goes along, or what an earlier correction has bound.
        gone = [self.nodes[n] for n in left if n != node and after[n] == after[node]]
        others = {one.span for one in gone if one.follows is None}
        if others:
            bound = (one["same"] for one in self.written() if "same" in one)
            assert others <= {(m["start"], m["end"]) for mentions in bound for m in mentions[:-1]}

    def written(self):
        push(self.tab, "Edits")
        file = self.tab.locator("textarea").input_value()
        self.tab.keyboard.press("Escape")
        return json.loads(file)

    def take_back(self):
        push(self.tab, "Edits")
        buttons = self.tab.locator(".take-back")
        buttons.nth(self.chance.randrange(buttons.count())).click()
        self.tab.keyboard.press("Escape")

    def assert_shows(self, result):
        names, members = self.tab.evaluate(READ_NAMES), defaultdict(list)
        for span, number in zip(self.spans, self.numbers(), strict=True):
            members[number].append(span)
        shown = {tuple(spans): names["chains"][number] for number, spans in members.items() if number}
        given = {tuple(m.span for m in chain.mentions): chain.name for chain in result.chains}
        # The page also marks a mention that an edit has left alone.
        assert {spans: name for spans, name in shown.items() if len(spans) > 1 or spans in given} == given
        speakers = {one.span: one.speaker.name if one.speaker else "" for one in result.quotations}
        assert names["turns"] == {
            str(n): speakers[turn.quotations[0]] for n, turn in enumerate(self.draft.turns)
        }


@pytest.mark.parametrize("seed", range(3))
def test_the_page_shows_what_the_next_run_gives(show, run, seed):
    chance, result = random.Random(seed), run([])
    for is_corrected in (False, True):
        reader = Reader(show(result), result, chance)
        reader.assert_shows(result)
        for step in range(1, EDITS + 1):
            if is_corrected and step % 6 == 1:
                reader.take_back()
            reader.edit(chance.choice(KEYS))
            if step % (EDITS // 2) == 0:
                result = run(download(reader.tab))
                assert result.corrections
                reader.assert_shows(result)
