"""Wikitext as plain words."""

from __future__ import annotations

import re
from collections.abc import Iterator

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

BOLD = "'''"
_LONGEST_LEAD = 60_000
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FOOTNOTE = re.compile(r"<ref\b[^<>]*/>|<ref\b[^<>]*>.*?</ref\s*>", re.DOTALL | re.IGNORECASE)
_HEADING = re.compile(r"^==.*==\s*$", re.MULTILINE)
_NOT_IN_TEXT = re.compile(r"\s*(?:file|image|category)\s*:", re.IGNORECASE)

_LISTS = frozenset(
    "hlist,flatlist,flat list,plainlist,plain list,ubl,ubil,unbulleted list,bulleted list,"
    "collapsible list,csv,comma separated entries".split(",")
)
# Templates that show their last unnamed parameter.
_WRAPPERS = frozenset("nowrap nobr nobold noitalic small big lang transl transliteration vanchor".split())
_SIGNS = {"'": "'", "'s": "'s", "nbsp": " ", "ndash": "–", "snd": " – ", "·": "\n", "•": "\n", "dot": "\n"}
_BREAKING_TAGS = frozenset({"br", "li", "dd", "dt", "p", "div"})
_HIDDEN_TAGS = frozenset({"table", "sup", "math", "gallery", "imagemap", "timeline", "ref"})


def without_comments(wikitext: str) -> str:
    return _COMMENT.sub("", wikitext)


def parse_lead(wikitext: str) -> Wikicode:
    """What comes before the first heading, without footnotes."""
    lead = _HEADING.split(wikitext, maxsplit=1)[0][:_LONGEST_LEAD]
    # Editors leave quote marks unbalanced, and parsing them would then lose whole templates.
    return mwparserfromhell.parse(_FOOTNOTE.sub("", lead), skip_style_tags=True)


def template_name(template: nodes.Template) -> str:
    return " ".join(str(template.name).replace("_", " ").lower().split())


def text_of(code: Wikicode) -> str:
    """What a reader sees, with a line for each item of a list, and the quote marks of bold and italic."""
    return "".join(map(_text_of_node, code.nodes))


def unstyled(text: str) -> str:
    return re.sub("''+", "", text)


def _text_of_node(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return str(node)
    if isinstance(node, nodes.HTMLEntity):
        return node.normalize()
    if isinstance(node, nodes.Wikilink):
        return "" if _NOT_IN_TEXT.match(str(node.title)) else text_of(node.text or node.title)
    if isinstance(node, nodes.ExternalLink):
        return text_of(node.title) if node.title else ""
    if isinstance(node, nodes.Tag):
        tag = str(node.tag).lower()
        inside = "" if tag in _HIDDEN_TAGS or not node.contents else text_of(node.contents)
        return f"\n{inside}" if tag in _BREAKING_TAGS else inside
    return _text_of_template(node) if isinstance(node, nodes.Template) else ""


def _text_of_template(template: nodes.Template) -> str:
    name = template_name(template)
    if name in _LISTS:
        return "\n".join(_unnamed(template))
    if name in _WRAPPERS:
        return "".join(list(_unnamed(template))[-1:])
    if name in ("nihongo", "abbr"):
        return next(_unnamed(template), "")
    return _SIGNS.get(name, "")


def _unnamed(template: nodes.Template) -> Iterator[str]:
    return (text_of(one.value) for one in template.params if str(one.name).strip().isdigit())
