"""The nouns by which people are related and addressed, and the gender that each states."""

from __future__ import annotations

from kbcoref.english.attributes import FEMALE, MALE


def _pairs(listed: str) -> list[tuple[str, str]]:
    return [(male, female) for male, female in (pair.split(":") for pair in listed.split())]


# A man's noun, and a woman's.
KIN = _pairs(
    """father:mother son:daughter brother:sister husband:wife uncle:aunt nephew:niece grandfather:grandmother
    grandson:granddaughter"""
)
COUNTERPARTS = KIN + _pairs(
    """dad:mom papa:mamma grandpa:grandma man:woman men:women boy:girl boys:girls gentleman:lady
    gentlemen:ladies fathers:mothers sons:daughters brothers:sisters husbands:wives boyfriend:girlfriend
    widower:widow king:queen prince:princess duke:duchess lord:lady emperor:empress master:mistress monk:nun
    hero:heroine actor:actress waiter:waitress chairman:chairwoman spokesman:spokeswoman
    businessman:businesswoman male:female sir:madam lad:lass"""
)
# For each word for a relative, the plain one.
RELATIONS = {
    **{noun: noun for pair in KIN for noun in pair},
    **dict.fromkeys("papa dad daddy".split(), "father"),
    **dict.fromkeys("mamma mama mum mummy mom mommy".split(), "mother"),
    **dict.fromkeys("grandma grandmama".split(), "grandmother"),
    "grandpa": "grandfather",
    "auntie": "aunt",
}
GENDERS = {noun: gender for pair in COUNTERPARTS for noun, gender in zip(pair, (MALE, FEMALE), strict=True)}
GENDERS |= {word: GENDERS[relation] for word, relation in RELATIONS.items()}
GENDERS |= dict.fromkeys(("mister", "monsieur"), MALE) | dict.fromkeys(("ma'am", "madame", "miss"), FEMALE)

TERMS_OF_ADDRESS = frozenset(
    """aunt auntie babe baby boss boy boys bro brother buddy captain child children colleagues comrades dad
    daddy darling dear doctor dude everybody everyone father fellow folks friend friends gentlemen girl girls
    grandma grandpa guys honey kid kids lad ladies lady lord lords love ma'am madam madame mama mamma master
    mate miss mister mom mommy monsieur mother mum mummy officer papa professor sir sister son sweetheart
    sweetie uncle""".split()
)
