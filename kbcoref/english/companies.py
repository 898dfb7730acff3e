"""The words that end the names of companies."""

from __future__ import annotations

LEGAL_FORMS = frozenset("inc corp corporation co company ltd limited plc llc ag gmbh sa".split())
COMPANY_WORDS = frozenset("inc corp corporation co company ltd limited plc llc group holdings gmbh".split())
# These end the names of firms, and are not surnames.
FIRM_ENDINGS = frozenset(
    """inc corp corporation company ltd limited plc llc llp gmbh ag group holdings systems technologies
    industries logistics foods motors airlines airways partners associates labs laboratories pharmaceuticals
    electronics engineering software solutions enterprises ventures communications networks insurance
    manufacturing mining chemicals consulting robotics dynamics analytics instruments stores""".split()
)
INSTITUTIONS = frozenset(
    """university college school academy hall house abbey castle palace hotel theatre museum bank airlines
    airways motors systems technologies industries records magazine""".split()
)
