"""The closed classes of English words that can be used before there is a parse."""

from kbcoref.english.titles import ABBREVIATED_TITLES

# Words that cannot end a sentence or a heading.
LEADING_WORDS = frozenset(
    """a an the and or but nor of to in on at by for from with into as than that which whose is are was were
    has had have his its their our my your""".split()
)
PERSONAL_WORDS = frozenset("i me my mine we us our ours you your yours".split())
FUNCTION_WORDS = (
    LEADING_WORDS
    | PERSONAL_WORDS
    | frozenset(
        """he she it they him her them this these those there here who whom what when where why how if because
        although though while after before since until about over under between through during against without
        be been being am do does did not no yes so then also can could would should shall must might
        all any some each every both many much more most other such only just very up out now
        something anything nothing everything someone anyone everyone somebody anybody everybody nobody
        myself yourself himself herself itself ourselves yourselves themselves hers theirs others else
        among upon toward towards whether unless whereas onto via per""".split()
    )
)
CALENDAR_NAMES = frozenset(
    """january february march april may june july august september october november december jan feb mar apr
    jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday""".split()
)
NAME_PARTICLES = frozenset("the de del der di da van von bin al la le of".split())
# A full stop after one of these seldom ends a sentence.
ABBREVIATIONS = ABBREVIATED_TITLES | frozenset("st mt vs jr sr inc corp ltd co fig vol cf approx".split())
