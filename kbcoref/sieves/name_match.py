"""The proper-head and relaxed-head sieves, which link the long and short forms of a name."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from kbcoref.clusters.agreement import clash
from kbcoref.clusters.clustering import Cluster, Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.people import names_conflict
from kbcoref.clusters.wording import is_nested, may_refer_back, modifiers, nominals
from kbcoref.english import entity_types
from kbcoref.english.attributes import GUESS
from kbcoref.english.companies import COMPANY_WORDS, INSTITUTIONS
from kbcoref.english.names import PersonName
from kbcoref.english.short_forms import omits_inner_words, omitted_ending
from kbcoref.english.titles import FAMILY_TITLES, PLAIN_TITLES
from kbcoref.mentions.candidate import BARE, DEFINITE, NAME, CandidateMention

# How many earlier names with one word are tried.
_NAMESAKES = 12
# A chain this long is no accident of one sentence.
_WELL_ATTESTED = 12
_NEVER_SHORTENED = (entity_types.TIME, entity_types.NATIONALITY, entity_types.LANGUAGE)
_WATERS = frozenset("river ocean sea".split())


def _forms(context: Context) -> list[CandidateMention]:
    """The first use of each form of a name in each chain."""
    firsts: dict[tuple[Cluster, str, str], CandidateMention] = {}
    for mention in nominals(context):
        if mention.kind == NAME and mention.name:
            firsts.setdefault((context.clusters[mention], mention.title, mention.name), mention)
    return list(firsts.values())


def _index() -> dict[str, deque[CandidateMention]]:
    return defaultdict(lambda: deque(maxlen=_NAMESAKES))


def _likeliest(
    context: Context, mention: CandidateMention, candidates: Iterable[CandidateMention]
) -> CandidateMention | None:
    """Of those that it can be, the one who is named most; failing that, the first."""
    clusters = context.clusters
    cluster = clusters[mention]
    possible = []
    for candidate in candidates:
        other = clusters[candidate]
        if other is cluster:
            return None
        # In a long text, some wrong guess about a speaker has banned every pair of one person's names.
        despite_bans = len(cluster.mentions) >= _WELL_ATTESTED
        if not clusters.may_merge(mention, candidate, despite_bans) or is_nested(mention, candidate):
            continue
        if not clash(cluster, other, GUESS) and not names_conflict(cluster, other, context.knowledge):
            possible.append(candidate)
    return max(possible, key=lambda candidate: len(clusters[candidate].mentions), default=None)


def proper_head(context: Context) -> Iterator[Match]:
    """Names that end in the same word: "Miriam Castell", "Ms Castell" and "Castell"."""
    people, others = _index(), _index()
    for mention in _forms(context):
        if (name := mention.person_name) is not None:
            namesakes = people[name.last]
            fitting = [other for other in namesakes if _may_follow(context, mention, other)]
            if may_refer_back(mention) and (antecedent := _likeliest(context, mention, fitting)):
                yield Match(mention, antecedent, _person_rule(name, antecedent), overrules_bans=True)
            if mention.is_person_name:
                namesakes.append(mention)
                continue
        namesakes = others[mention.head.lower]
        fitting = [other for other in namesakes if _is_same_name(context, mention, other)]
        if antecedent := _likeliest(context, mention, fitting):
            yield Match(mention, antecedent, "name")
        namesakes.append(mention)


def _may_follow(context: Context, mention: CandidateMention, earlier: CandidateMention) -> bool:
    """A full name after a bare surname brings in a relative, unless that was a heading or opened the text."""
    name, before = mention.person_name, earlier.person_name
    if name is None or before is None:
        return False
    if before.given or before.title:
        return True
    if name.given:
        roots = context.parse.sentences[earlier.sentence].roots
        return earlier.sentence == 0 or not any(root.tag.startswith("VB") for root in roots)
    return name.title not in FAMILY_TITLES


def _person_rule(name: PersonName, antecedent: CandidateMention) -> str:
    if not name.given:
        return "surname"
    return "full-name" if antecedent.person_name and antecedent.person_name.given else "fuller-name"


def _is_same_name(context: Context, mention: CandidateMention, earlier: CandidateMention) -> bool:
    """They begin alike, and one only leaves words out: "Hubble Telescope", "Hubble Space Telescope"."""
    short, long = sorted((mention.name.lower().split(), earlier.name.lower().split()), key=len)
    if not omits_inner_words(short, long):
        return False
    if {mention.definiteness, earlier.definiteness} - {BARE, DEFINITE}:
        return False
    return modifiers(context.parse, mention) <= set(long) >= modifiers(context.parse, earlier)


def relaxed_head(context: Context) -> Iterator[Match]:
    """A name that is the beginning of another: "Emma" for "Emma Woodhouse", "Acme" for "Acme Tools"."""
    forms = _forms(context)
    people, others = _index(), _index()
    for candidate in forms:
        if candidate.person_name is not None and candidate.is_person:
            if candidate.person_name.given:
                people[candidate.person_name.given[0]].append(candidate)
        elif " " in candidate.name:
            others[candidate.name.partition(" ")[0].lower()].append(candidate)
    for mention in forms:
        word = mention.name.partition(" ")[0].lower()
        if (word in people and (match := _given_name(context, mention, people[word]))) or (
            word in others and (match := _first_words(context, mention, others[word]))
        ):
            yield match


def _given_name(
    context: Context, mention: CandidateMention, namesakes: Iterable[CandidateMention]
) -> Match | None:
    name = mention.person_name
    if name is None or name.title in PLAIN_TITLES:
        return None
    fitting = [other for other in namesakes if omitted_ending(mention.name, other.name)]
    if full := _likeliest(context, mention, [other for other in fitting if other.index < mention.index]):
        return Match(mention, full, "given-name", overrules_bans=True)
    # Only a known given name, lest "Tulsa" become a "Tulsa Transit" that the parser took for a person.
    is_given = " " not in mention.name and mention.is_person_name and mention.gender is not None
    if is_given and (full := _likeliest(context, mention, fitting)):
        return Match(full, mention, "given-name-first", overrules_bans=True)
    return None


def _first_words(
    context: Context, mention: CandidateMention, namesakes: Iterable[CandidateMention]
) -> Match | None:
    """Only words that say what kind of thing it is may be left out: "Island", "Inc."."""
    if mention.entity_type is not None and mention.entity_type.value in _NEVER_SHORTENED:
        return None
    fitting = [
        other
        for other in namesakes
        if other.index < mention.index
        and _is_designator(mention, omitted_ending(mention.name, other.name).lower().strip(".,"))
    ]
    full = _likeliest(context, mention, fitting)
    return Match(mention, full, "first-words") if full else None


def _is_designator(mention: CandidateMention, words: str) -> bool:
    if words in COMPANY_WORDS:
        return True
    # "Boston" alone is the city, and not "Boston College" or "Boston Harbor".
    is_place = mention.entity_type is not None and mention.entity_type.value == entity_types.PLACE
    if is_place:
        return words in ("island", "city") or (words in _WATERS and mention.definiteness == DEFINITE)
    return words in INSTITUTIONS or words in _WATERS or words == "island"
