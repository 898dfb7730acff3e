"""What is kept of a Wikipedia article, whether it comes from a dump or from the API."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from mwparserfromhell.wikicode import Wikicode

from kbcoref.cache_build.sources import wikitext
from kbcoref.cache_build.sources.tidying import plain
from kbcoref.cache_build.sources.wikipedia_categories import category_words, is_of_people, stated_genders
from kbcoref.cache_build.sources.wikipedia_infobox import infobox_facts
from kbcoref.english.entity_types import PERSON
from kbcoref.knowledge import record as kinds
from kbcoref.knowledge.record import Fact, Record

_NO_ENTITY_TITLE = re.compile(r"(?:Lists?|Index|Outline|Timeline|Glossary) of .*|.* \(disambiguation\)")
_NO_ENTITY_TEXT = re.compile(
    r"__DISAMBIG__|\{\{\s*(?:(?!italic)(?:[\w -]+ )?disambiguation(?: cleanup)?|disambig|disamb|dab|hndis|"
    r"geodis|numberdis|surname|given name|set index(?: article)?|sia|(?:ship|lake|river|mountain) ?index)"
    r"\s*[|}]",
    re.IGNORECASE,
)
_QUALIFIER = re.compile(r" \(([^()]*)\)$")
_BOLD_NAME = re.compile(r"(?<![\w'])'''+(.+?)'''+(?![\w'])")
_DEFINITION = re.compile(r" (?:is|was|are|were) (?:an?|the) (.+?)(?:(?<![A-Z])\.(?: |$)|;|$)")
_CLAUSE = re.compile(r",? (?:who|which|that|whose|where) .*")
_OPENING_PRONOUN = re.compile(r"(?:^|\. )(He|His|She|Her) ", re.MULTILINE)
_LONGEST_DESCRIPTION = 160

# A longer article is about something better known. This puts its length on the scale of sitelinks.
_BYTES_PER_SITELINK = 1500


def page_id(title: str) -> str:
    title = plain(title.replace("_", " "))
    return f"wikipedia:{title[:1].upper()}{title[1:]}"


def page_draft(title: str, text: str, categories: list[str], length: int, date: str) -> Record | None:
    """`text` must hold at least the lead. None for disambiguation pages and lists."""
    text = wikitext.without_comments(text)
    if _NO_ENTITY_TITLE.fullmatch(title) or _NO_ENTITY_TEXT.search(text):
        return None
    lead = wikitext.parse_lead(text)
    prose = wikitext.text_of(lead)
    opening = next((part for part in re.split(r"\n\s*\n", prose) if wikitext.BOLD in part), "")
    if opening.strip().endswith("refer to:"):
        return None
    label = _QUALIFIER.sub("", title)
    draft = Record(page_id(title), popularity=max(1, length // _BYTES_PER_SITELINK), date=date)
    draft.add(kinds.LABEL, label)
    draft.facts.extend(infobox_facts(lead))
    draft.add(kinds.ALIAS, *_bold_names(opening))
    draft.add(kinds.DESCRIPTION, _short_description(lead) or _definition(opening))
    own = sorted(set(categories) - {title, label})
    words = Counter(word for category in own for word in category_words(category))
    draft.add(kinds.CATEGORY, *(word for word, _ in words.most_common()))
    if not draft.values(kinds.ENTITY_TYPE) and any(map(is_of_people, categories)):
        draft.add(kinds.ENTITY_TYPE, PERSON)
    if PERSON in draft.values(kinds.ENTITY_TYPE):
        draft.add(kinds.GENDER, _gender(categories, prose))
    return draft


def redirect_fact(title: str) -> Fact:
    return Fact(kinds.REDIRECT, _QUALIFIER.sub("", title))


def _bold_names(opening: str) -> Iterator[str]:
    """Not the single letters that spell out an acronym."""
    for bold in _BOLD_NAME.findall(opening):
        name = wikitext.unstyled(bold).strip(" ,;:")
        if re.fullmatch(r'["“][^"“”]+["”]', name):
            name = name[1:-1]
        if len(name) > 1 and wikitext.BOLD not in bold:
            yield name


def _short_description(lead: Wikicode) -> str:
    for template in lead.ifilter_templates(recursive=False):
        if wikitext.template_name(template) == "short description" and template.has("1"):
            description = wikitext.text_of(template.get("1").value).strip()
            return "" if description.lower() == "none" else description
    return ""


def _definition(opening: str) -> str:
    """What the first sentence says the subject is: "British supermarket chain"."""
    found = _DEFINITION.search(" ".join(wikitext.unstyled(opening).split()))
    definition = _CLAUSE.sub("", found[1]) if found else ""
    if len(definition) > _LONGEST_DESCRIPTION:
        definition = definition[:_LONGEST_DESCRIPTION].rpartition(" ")[0]
    return definition


def _gender(categories: list[str], prose: str) -> str:
    """From the categories and the pronouns that open the lead's sentences, unless any disagree."""
    genders = stated_genders(categories)
    if "non-binary" in genders:
        return "non-binary"
    genders |= {"male" if word in ("He", "His") else "female" for word in _OPENING_PRONOUN.findall(prose)}
    return genders.pop() if len(genders) == 1 else ""
