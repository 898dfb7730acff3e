"""The words that go with a person's name, and the gender that some of them state."""

from __future__ import annotations

from kbcoref.english.attributes import FEMALE, MALE, NONBINARY
from kbcoref.english.people import GENDERS

_MALE = """mr earl count baron tsar czar sultan sheikh pope fr herr signor señor marquis viscount archduke
squire"""
_FEMALE = """mrs ms mme mlle mademoiselle dame countess baroness tsarina frau fräulein signora señora
marchioness viscountess"""
_ALSO_NOUNS = """mister sir lord king prince duke emperor father brother uncle grandpa monsieur miss madam
madame lady queen princess duchess empress mother sister aunt auntie grandma"""
_EITHER = """dr doctor prof professor rev reverend president senator sen rep representative congressman
congresswoman governor gov mayor minister chancellor premier secretary ambassador judge justice general gen
colonel col major maj captain capt lieutenant lt sergeant sgt corporal admiral adm commander brigadier marshal
officer inspector detective constable sheriff bishop archbishop cardinal rabbi imam pastor chairman chairwoman
coach councillor commissioner hon"""

TITLE_GENDERS: dict[str, str | None] = {
    **dict.fromkeys(_EITHER.split()),
    **dict.fromkeys(_MALE.split(), MALE),
    **dict.fromkeys(_FEMALE.split(), FEMALE),
    **{noun: GENDERS[noun] for noun in _ALSO_NOUNS.split()},
    "mx": NONBINARY,
}
# These make a person of any name. The others also begin "General Motors" and "Prince Edward Island".
COURTESY_TITLES = frozenset("mr mrs ms miss mx mister madam madame mme mlle monsieur sir dr prof rev".split())
# A single name after one of these is a given name: "Sir Walter", "Aunt Polly".
_GIVEN_NAME_TITLES = frozenset(
    "sir dame aunt auntie uncle king queen prince princess emperor empress pope brother sister".split()
)
SURNAME_TITLES = TITLE_GENDERS.keys() - _GIVEN_NAME_TITLES


# Without these, a full name would be someone else's: "Mrs. John Hill", "Queen Mary".
INSEPARABLE_TITLES = frozenset("mrs lady lord sir dame king queen prince princess pope emperor".split())
ABBREVIATED_TITLES = frozenset(
    "mr mrs ms dr prof sen rep gov gen col lt sgt capt rev hon messrs mme mlle".split()
)
# Even without a full stop or a capital, these are no other word.
UNDOTTED_TITLES = frozenset({"mr", "mrs", "dr"})
# A given name alone never follows one of these.
PLAIN_TITLES = frozenset({"mr", "mrs", "ms", "dr"})
# With one of these, a surname stands for a woman of the family.
FAMILY_TITLES = frozenset({"mrs", "miss", "lady"})
WIFE_TITLES = FAMILY_TITLES | {"ms"}
SPEAKER_TITLES = frozenset(
    "dr judge justice miss mr mrs ms president prof professor rep sen senator sir".split()
)
# What a transcript calls those whom it does not name.
SPEAKER_ROLES = frozenset(
    """q a question answer interviewer interviewee host guest moderator speaker caller agent customer client
    user assistant doctor patient teacher student narrator operator reporter judge witness me""".split()
)

# The letters after a name. The ambiguous ones are states, times and products too.
HONOURS = frozenset(
    """BEM CBE CMG DBE DFC DPhil DSO Esq Esq. FBA FRCP FRCS FREng FRS FRSE FRSL GBE KBE KC KCB KCMG MBE MEP
    MLA MP MSP OBE Ph.D. PhD QC""".split()
)
AMBIGUOUS_HONOURS = frozenset("AM CFA CPA DDS DL JP M.D. MBA MD MS MSc RA RN SC TD VC".split())


def titles_conflict(one: str, other: str) -> bool:
    genders = TITLE_GENDERS.get(one), TITLE_GENDERS.get(other)
    return {one, other} == {"mrs", "miss"} or (None not in genders and genders[0] != genders[1])
