"""Wikipedia's categories as usable words: "21st-century American presidents" gives American, president."""

from __future__ import annotations

import re

_PERIOD = re.compile(r"^(?:\d\S*(?: BCE?)? )+|\s*\(.*\)")
_AFTER_HEAD = re.compile(
    r" (?:of|in|from|by|at|on|to|for|with|without|about|against|who|that|which|during|under|near|outside|"
    r"based|set|shot|born|built|written|won|made|held|formerly|using|containing|needing|involving|featuring|"
    r"depicting|bordering|lacking|\w+ed(?= (?:of|in|from|by|at|on|to|for|with|after|into|as)\b)) .*"
)
_NATIONALITY = re.compile(
    r"((?:(?:North|South|East|West|Northern|Central|New|Saudi|Sri|Costa|Puerto|Sierra) )?"
    r"(?:[A-Z][a-z]+(?:an|ish|ese|stani|shi|[aeo]li|aqi)|Saudi|Thai|"
    r"Yemeni|Kuwaiti|Qatari|Omani|Emirati|Bahraini|Azerbaijani|French|Dutch|Welsh|Swiss|Greek|"
    r"Czech|Slovak|Icelandic|Argentine|Filipino|Soviet|Cypriot|Kazakh|Uzbek|Zealand))(?= [a-z]| \w+s$)"
)
_IRREGULAR_PLURALS = {"people": "person", "men": "man", "wives": "wife", "children": "child"}
_ALSO_SINGULAR = frozenset({"series", "species", "aircraft", "spacecraft"})
_SINGULAR_IN_E = frozenset({"movies", "zombies", "rookies", "prairies", "niches", "avalanches"})
_NOT_PLURAL = re.compile(r"(?:ss|us|is|os(?<!studios)|as(?<!seas)(?<!areas)(?<!operas)|(?<!cr)ics|'s)$")
_PEOPLE_IN_ICS = frozenset({"academics", "republics", "catholics", "clerics", "mystics"})

# Categories about the page, or about something that happened to its subject.
_NOT_KINDS = frozenset(
    """birth death burial suicide establishment disestablishment debut ending introduction acquisition merger
    article page link source stub template category list error identifier redirect date statement topic
    reference use person man woman male female recipient member study relation controversy""".split()
)
_ABOUT_THE_PAGE = re.compile(r"(?:Wikipedia|All|Use|CS1|Commons|Webarchive|Articles|Pages)\b")
# The last word alone would mislead.
_COMPOUNDS = frozenset(
    "prime minister,vice president,vice chancellor,lieutenant governor,first lady,record label,"
    "theme park,television series,video game,political party,serial killer,law firm".split(",")
)
_GENDER_WORDS = {
    "male": "male",
    "men": "male",
    "women": "female",
    "actresses": "female",
    "female": "female",
    "non-binary": "non-binary",
}
_OF_PEOPLE = re.compile(r"Living people|\d+s?(?: BCE?)? (?:births|deaths)|Year of (?:birth|death) .*")


def category_words(category: str) -> list[str]:
    """Nothing for a category that names a topic ("Aesthetics") rather than a kind of thing."""
    phrase = _head_phrase(category)
    *modifiers, head = phrase.split() or [""]
    noun = _singular(head.lower())
    if not noun or _ABOUT_THE_PAGE.match(category):
        return []
    compound = " ".join([*modifiers[-1:], noun]).lower()
    if compound in _COMPOUNDS:
        noun = compound
    elif modifiers and head[0].isupper():
        # A name such as "United States", or a faith such as "German Lutherans".
        noun = ""
    nationality = _NATIONALITY.match(phrase)
    return ([nationality[1]] if nationality else []) + ([noun] if noun and noun not in _NOT_KINDS else [])


def is_of_people(category: str) -> bool:
    return bool(_OF_PEOPLE.fullmatch(category))


def stated_genders(categories: list[str]) -> set[str]:
    """As in "American women novelists". A "women's rights activist" may be anyone."""
    words = {word for category in categories for word in _head_phrase(category).lower().split()}
    return {_GENDER_WORDS[word] for word in words & _GENDER_WORDS.keys()}


def _head_phrase(category: str) -> str:
    return _AFTER_HEAD.sub("", _PERIOD.sub("", category))


def _singular(word: str) -> str | None:
    """None if the word is no plural."""
    if word in _ALSO_SINGULAR:
        return word
    for plural, singular in _IRREGULAR_PLURALS.items():
        if word.endswith(plural):
            return word.removesuffix(plural) + singular
    if word in _SINGULAR_IN_E or word in _PEOPLE_IN_ICS:
        return word[:-1]
    if not word.endswith("s") or _NOT_PLURAL.search(word):
        return None
    if word.endswith("ies"):
        return word[:-3] + "y"
    takes_es = re.search(r"(?:ss|sh|ch|x|hero|volcano|[bpr]us)es$", word)
    return word[:-2] if takes_es else word[:-1]
