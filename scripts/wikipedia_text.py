"""Write the opening prose of each article in Wikipedia XML dumps as JSON lines, for `train --unlabelled`."""

from __future__ import annotations

import argparse
import bz2
import json
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import iterparse

import mwparserfromhell

_NOT_PROSE = re.compile(
    r"<ref[^>]*/>|<ref.*?</ref>|\{\|.*?\|\}|^(?:[=*#:;]|\[\[(?:File|Image):).*?$", re.S | re.M
)
# What a removed template leaves behind: "Albania ( ; ) is".
_EMPTIED = re.compile(r" ?\([\s,;]*\)|(?<=\()[\s,;]+| (?=[,.;])")


def articles(dump: Path) -> Iterator[tuple[str, str]]:
    with bz2.open(dump) as stream:
        for _, element in iterparse(stream):
            if element.tag.endswith("}page"):
                if element.findtext("{*}ns") == "0" and element.find("{*}redirect") is None:
                    yield element.findtext("{*}title", ""), element.findtext("{*}revision/{*}text", "")
                element.clear()


def opening(wikitext: str, words: int) -> str:
    plain = mwparserfromhell.parse(_NOT_PROSE.sub("", wikitext)[: words * 30]).strip_code()
    paragraphs = []
    for line in plain.splitlines():
        paragraph = _EMPTIED.sub("", " ".join(line.split()))
        if paragraph.count(" ") >= 12 and paragraph[-1] in '."' and not re.search(r"[|{}<>]", paragraph):
            paragraphs.append(paragraph)
            words -= paragraph.count(" ")
            if words <= 0:
                break
    return "\n\n".join(paragraphs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", nargs="+", type=Path, help="bz2 files")
    parser.add_argument("--words", type=int, default=1200, help="about how many to take from each article")
    arguments = parser.parse_args()
    seen = set()
    for dump in arguments.dumps:
        for title, wikitext in articles(dump):
            text = opening(wikitext, arguments.words)
            if text.count(" ") >= 100 and title not in seen:
                seen.add(title)
                print(json.dumps({"id": title, "text": text}))


if __name__ == "__main__":
    main()
