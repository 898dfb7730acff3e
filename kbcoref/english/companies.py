"""The words that end the names of companies and institutions."""

SHORT_LEGAL_FORMS = {"incorporated": "inc", "corporation": "corp", "company": "co", "limited": "ltd"}
LEGAL_FORMS = frozenset("inc corp co ltd plc llc llp ag gmbh sa".split()).union(SHORT_LEGAL_FORMS)
# These say only that it is a company, so its name is as good without them.
COMPANY_WORDS = LEGAL_FORMS | {"group", "holdings"}
_TRADES = frozenset(
    """systems technologies industries logistics foods motors airlines airways partners associates labs
    laboratories pharmaceuticals electronics engineering software solutions enterprises ventures
    communications networks insurance manufacturing mining chemicals consulting robotics dynamics analytics
    instruments stores""".split()
)
# A name that ends in one of these is no person's.
FIRM_ENDINGS = COMPANY_WORDS | _TRADES | {"capital", "equity", "investments", "advisors", "advisers"}
# A text may drop one of these after the first mention, unless what is left names a place.
INSTITUTIONS = _TRADES | frozenset(
    """university college school academy hall house abbey castle palace hotel theatre museum bank records
    magazine""".split()
)
