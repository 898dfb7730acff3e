"""Documents to put on a page, and what a user does and sees there."""

import json
import re
from dataclasses import replace
from itertools import pairwise

from kbcoref.document import Chain, Document, Link, Mention, Quotation, Span, Speaker
from kbcoref.rendering.page_draft import draft_of
from tests.support import unmark

PRONOUNS = {"she", "her", "he", "his", "him", "i", "you", "it"}


def document(marked, *, unsure=(), turns=(), name="story.txt"):
    """Each mention links to the one before it.

    `unsure` gives confidences by a mention's words. `turns` gives each quotation's speaker and addressee,
    as a chain's mark or a name.
    """
    text, marks = unmark(marked)
    numbers = sorted({number for _, number in marks})
    chains = []
    for number in numbers:
        mentions = [_mention(text, Span(*span)) for span, n in sorted(marks) if n == number]
        linked = [
            replace(b, link=Link(a.span, "test", "", dict(unsure).get(b.text, 1.0)))
            for a, b in pairwise(mentions)
        ]
        names = list(dict.fromkeys(m.text for m in mentions if m.kind == "name")) or [mentions[0].text]
        gender = next(({"she": "female", "he": "male"}.get(m.text.lower()) for m in mentions[::-1]), None)
        chains.append(Chain(names[0], [mentions[0], *linked], None, tuple(names[1:]), "person", gender))

    def speaker(who):
        return Speaker(who, None) if isinstance(who, str) else who and Speaker(chains[who - 1].name, who - 1)

    quotations = tuple(
        Quotation(*found.span(), *map(speaker, turn))
        for found, turn in zip(re.finditer("“[^”]*”", text), turns, strict=False)
    )
    return Document(name, text, chains, quotations=quotations)


def conversation(marked, turns, confidences):
    """With a draft in which each turn answers the one before. The chains of one mention are only there."""
    plain = document(marked, turns=turns)
    draft = draft_of(plain)
    replies = tuple(
        replace(turn, speaker=turn.speaker and replace(turn.speaker, confidence=chance), is_reply=number > 0)
        for number, (turn, chance) in enumerate(zip(draft.turns, confidences, strict=True))
    )
    shown = [chain for chain in plain.chains if len(chain.mentions) > 1]
    return replace(plain, chains=shown, draft=replace(draft, turns=replies))


def _mention(text, span):
    words = text[span.start : span.end]
    kind = "pronoun" if words.lower() in PRONOUNS else "name" if words[0].isupper() else "noun"
    return Mention(*span, words, kind, span)


def selected(tab):
    return tab.locator(".selected").all_text_contents()


def listed(tab):
    return [row.strip() for row in tab.locator(".entities .entity").all_text_contents()]


def chains(tab):
    """The words of each chain's marks in the text, under its name in the list."""
    return dict(
        tab.locator(".entities .entity").evaluate_all("""rows => rows.map((row) => [
            row.querySelector("bdi").textContent,
            [...row.closest("section").querySelectorAll(`.m[data-n="${parseInt(row.textContent)}"]`)]
                .map((mark) => mark.textContent)])""")
    )


def margin(tab):
    return tab.locator("[data-turn]").evaluate_all("labels => labels.map((label) => label.dataset.speaker)")


def status(tab):
    return tab.locator("#status").inner_text()


def click(tab, words, nth=0):
    tab.locator(".m").filter(has_text=re.compile(f"^{re.escape(words)}$")).nth(nth).click()


def push(tab, label):
    tab.get_by_role("button", name=re.compile(f"^{label}")).first.click()


def answer(tab, key, words):
    """Opens a dialog by its key, types, and accepts."""
    tab.keyboard.press(key)
    tab.keyboard.insert_text(words)
    tab.keyboard.press("Enter")


def download(tab, within=None):
    with tab.expect_download() as started:
        push(within or tab, "Download corrections")
    return json.loads(started.value.path().read_text(encoding="utf-8"))


def in_words(corrections):
    """As ("same", "She", "Ann") or ("name", "Ann Lee", "Ann") or ("speaker", "Ann")."""

    def words(one):
        if "name" in one:
            return "name", one["name"], one["of"]["text"]
        if "speaker" in one:
            return "speaker", one["speaker"]["text"]
        kind = "same" if "same" in one else "different"
        return kind, *(mention["text"] for mention in one[kind])

    return list(map(words, corrections))
