"""Short texts in which only a fact says which of two names is meant, or that neither is.

The facts come from a lexicon made for the text, or from the starter cache's table of well-known things.
"""

from __future__ import annotations

import csv
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from kb_cache import TABLES
from kbcoref.english import entity_types as types
from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.knowledge.descriptions import read_description
from kbcoref.knowledge.entities import with_article

from .inventing import invented_word
from .kinds import Activity, Kind, read_kinds
from .texts import Text
from .written import TYPES, unmarked

_OPENINGS = {
    types.PERSON: """A and B shared a taxi from the station.|A sat next to B on the late train.
    |A has known B for years.|A phoned B about the lease.|Both A and B came to the wedding.
    |The panel included A and B.|A introduced B to the neighbours.
    |A and B bumped into one another downtown.|Last night A had supper with B.
    |On the ferry, A and B got talking.|A was photographed with B in the lobby.
    |Invitations went to A and to B.|A thanked B for the card.|At the reunion, A and B swapped stories.
    |The prize was shared by A and B.|A arrived at six, and B an hour later.|A and B live on one street.
    |A criticised B in an interview.|Outside the library, A and B stopped to chat.
    |A will appear with B tonight.|A and B were among the guests.|A visited B in the spring.
    |During the break A spoke to B.""",
    types.ORGANIZATION: """A has sued B over a contract.|A and B announced a partnership.
    |A rose 3% while B fell.|The fund holds stakes in A and B.|A is negotiating with B, two sources said.
    |Regulators wrote to A and to B last week.|A has agreed terms with B.
    |Both A and B are moving to the new estate.|A accused B of poaching staff.
    |A shares a building with B.|The sponsors are A and B.|A will work with B from next year.
    |Results are due from A and B today.|A hired two managers from B.|The report praised A but not B.
    |A settled a long dispute with B yesterday.|A and B were named in the filing.""",
    types.PRODUCT: """The shop stocks A and B.|Reviewers liked A more than B.
    |A and B both came out in March.|A now costs as much as B.|The catalogue lists A beside B.
    |A was shown together with B.|A outsold B last year.|Customers asked about A and B.""",
    types.PLACE: """The route runs from A to B.|The guide covers A and B.|A is a day away from B.
    |Storms hit both A and B.|The photographs show A and B.|Flights link A with B.""",
    types.WORK: """A and B were both shortlisted.|Critics compared A with B.
    |A appeared in the same month as B.""",
}
_FILLERS = """The weather was poor.|Nothing was decided.|The room was crowded and noisy.
    |Few details are known.|Rain fell all afternoon.|The news came as a surprise.
    |Such things are common now.|Traffic was heavy.|Music played in the background.|Prices keep rising.
    |The event runs every year.|There was a long queue."""
_PLAIN = {
    types.PERSON: """D left early.|D declined to comment.|Everyone wanted a word with D.|D seemed tired.
    |Later, D posted a photograph.|A friend of D said little.|D did not reply to questions.
    |Nobody recognised D.""",
    types.ORGANIZATION: """D declined to say more.|D did not respond to a request for comment.
    |Shares in D closed higher.|A lawyer for D denied any fault.|D expects a decision by autumn.
    |Staff at D were told on Friday.|D employs 900 people.|Analysts are wary of D.""",
    types.PRODUCT: "D is sold out.|Demand for D is strong.|D gets an update soon.|Buyers complain about D.",
    types.PLACE: "D is busy in summer.|Visitors love D.|D was closed for a week.|Rooms near D are dear.",
    types.WORK: "D won in the end.|Few remember D.|D was a great success.",
}
# P is the pronoun as a subject, and O as an object.
_DOINGS = {
    types.PERSON: """P had spent the morning {ing}.|P was worn out from {ing} all week.
    |Earlier P had been {ing}.|P {past} that day.|Tired of {ing}, P went home.
    |P would have to {base} in the morning.|P earns a living by {ing}.
    |P was pleased to take a break from {ing}.|Then P went off to {base}.
    |After hours spent {ing}, P needed a rest.|Years of {ing} had aged O.
    |P was late, having been busy {ing}.
    |P was looking forward to a quiet evening, since the whole shift had gone on {ing} and {other}.
    |Having finished {ing} and {other} for the day, P felt calm.|P said that {ing} was hard work.
    |P was thankful for a rest from a job that meant {ing} or {other}.|The next job for O was to {base}.""",
    types.ORGANIZATION: """P {past} last year.|P plans to {base}.|P has been {ing} since May.
    |P is known for {ing}.|After {ing}, P needs cash.|P will {base} next month.""",
    types.PRODUCT: "P can {base}.|P is good at {ing}.|P {past} in tests.",
}
_GENDERED = """P spoke first.|P later denied it all.|Afterwards P went home.|P was in a hurry.
    |Nobody believed O.|P had little to say.|The press followed O outside.|P called the meeting useful."""
_PRONOUNS = {MALE: ("he", "him"), FEMALE: ("she", "her"), "": ("it", "it")}
_FIRM_ENDINGS = ["Group", "Holdings", "Ltd", "Inc.", "International", "Partners", *[""] * 8]
_LETTERS = {kind: letter for letter, kind in TYPES.items()}


class Party(NamedTuple):
    name: str
    kind: Kind
    gender: str = ""


class Frames:
    def __init__(self, seed: int) -> None:
        self._chance = random.Random(seed)
        self._kinds: dict[str, list[Kind]] = defaultdict(list)
        kinds = read_kinds()
        # The table of meanings was taught every other kind, so those would look easier than a user's.
        for kind in [*kinds[1::2] * 3, *kinds[::2]]:
            self._kinds[kind.type].append(kind)
        self._famous: dict[str, list[Party]] = defaultdict(list)
        self._given: dict[str, list[str]] = defaultdict(list)
        self._surnames = []
        for party in _well_known({kind.noun: kind for kind in kinds}):
            self._famous[party.kind.type].append(party)
            if party.gender and len(words := party.name.split()) == 2:
                self._given[party.gender].append(words[0])
                self._surnames.append(words[1])

    def texts(self, count: int) -> Iterator[Text]:
        makers = (
            [self._described] * 6 + [self._famously_described] * 5 + [self._doing] * 7 + [self._gendered] * 2
        )
        for number in range(count):
            marked, lexicon = self._chance.choice(makers)()
            yield unmarked(f"frame {number}", marked)._replace(needs_knowledge=True, lexicon=lexicon)

    def _described(self) -> tuple[str, dict[str, Any]]:
        chance = self._chance
        meant, rival, third = self._invented(chance.choice([*_PLAIN, *list(_PLAIN)[:2] * 3]))
        draw = chance.random()
        lexicon = self._lexicon([meant] if draw > 0.85 else [meant, rival])
        # Now and then the description fits neither.
        return self._with_description(meant, rival, third.kind if draw < 0.12 else None), lexicon

    def _famously_described(self) -> tuple[str, None]:
        listed = self._famous[self._chance.choice([*_PLAIN, *list(_PLAIN)[:2] * 4])]
        while True:
            meant, rival, third = self._chance.sample(listed, 3)
            if _are_distinct(meant.kind, rival.kind, third.kind):
                return self._with_description(
                    meant, rival, third.kind if self._chance.random() < 0.06 else None
                ), None

    def _with_description(self, meant: Party, rival: Party, other: Kind | None) -> str:
        kind = other or meant.kind
        phrase = "the " + self._chance.choice([kind.noun, *kind.descriptions, *kind.descriptions])
        sentence = self._one_of(_PLAIN[meant.kind.type])
        if kind.activities and self._chance.random() < 0.2:
            sentence = "D {past}.".format(**self._forms(kind))
        phrase = phrase[0].upper() + phrase[1:] if sentence.startswith("D ") else phrase
        return self._opening(meant, rival) + _put(sentence, D=phrase if other else f"[{phrase}|1]")

    def _doing(self) -> tuple[str, dict[str, Any] | None]:
        chance = self._chance
        meant, rival, _ = self._invented(chance.choice([*_DOINGS, *[types.PERSON] * 5]))
        doer, draw = meant, chance.random()
        lexicon: dict[str, Any] | None = self._lexicon([meant] if draw > 0.9 else [meant, rival])
        if meant.gender and draw < 0.08:
            # A stated gender outweighs a trade.
            doer, rival = rival, rival._replace(gender=_opposite(meant.gender))
            lexicon = self._lexicon([meant, rival], genders=True)
        elif draw < 0.18:
            lexicon = None
        sentence = self._with_pronoun(self._one_of(_DOINGS[meant.kind.type]), meant)
        return self._opening(meant, rival, states=lexicon is None) + sentence.format(
            **self._forms(doer.kind)
        ), lexicon

    def _gendered(self) -> tuple[str, dict[str, Any] | None]:
        chance = self._chance
        meant, rival, _ = self._invented(types.PERSON)
        if chance.random() < 0.5:
            # The lexicon outweighs a given name.
            meant = meant._replace(gender=chance.choice([MALE, FEMALE]))
            rival = rival._replace(gender=_opposite(meant.gender))
            is_alone = " " in meant.name and chance.random() < 0.5
            if is_alone:
                rival = rival._replace(name=self._person(rival.gender, whole=True))
            lexicon = self._lexicon([meant] if is_alone else [meant, rival], genders=True, nouns=False)
        else:
            people = [one for one in chance.sample(self._famous[types.PERSON], 40) if one.gender in _PRONOUNS]
            meant, lexicon = people[0], None
            rival = next((one for one in people if one.gender != meant.gender), rival._replace(gender=""))
        return self._opening(meant, rival) + self._with_pronoun(self._one_of(_GENDERED), meant), lexicon

    def _invented(self, type_: str) -> list[Party]:
        chance = self._chance
        while not _are_distinct(*(kinds := chance.sample(self._kinds[type_], 3))):
            pass
        if type_ == types.PERSON:
            gender, whole = chance.choice([MALE, FEMALE]), chance.random() < 0.55
            return [Party(self._person(gender, whole), kind, gender) for kind in kinds]
        endings = _FIRM_ENDINGS if type_ == types.ORGANIZATION else [""]
        return [Party(f"{invented_word(chance)} {chance.choice(endings)}".strip(), kind) for kind in kinds]

    def _person(self, gender: str, whole: bool) -> str:
        chance = self._chance
        surname = invented_word(chance) if chance.random() < 0.5 else chance.choice(self._surnames)
        return f"{chance.choice(self._given[gender])} {surname}" if whole else surname

    def _lexicon(self, parties: list[Party], genders: bool = False, nouns: bool = True) -> dict[str, Any]:
        genders = genders or self._chance.random() < 0.15
        return {
            party.name: {"types": [party.kind.noun] * nouns, "gender": party.gender * genders}
            for party in parties
        }

    def _opening(self, meant: Party, rival: Party, states: bool = False) -> str:
        """With `states`, the text itself says what each is."""
        chance = self._chance
        one, other = (f"<{_LETTERS[party.kind.type]}:{party.name}>" for party in (meant, rival))
        names = [f"[{one}|1]", f"[{other}|2]"]
        facts = [
            f"{name} is {with_article(p.kind.noun)}. " for name, p in zip(names, (meant, rival), strict=True)
        ]
        chance.shuffle(names)
        chance.shuffle(facts)
        opening = _put(self._one_of(_OPENINGS[meant.kind.type]), A=names[0], B=names[1])
        fillers = {self._one_of(_FILLERS) for _ in range(chance.choice((0, 0, 0, 1, 1, 2)))}
        return "".join(facts) * states + " ".join([opening, *sorted(fillers)]) + " "

    def _with_pronoun(self, sentence: str, meant: Party) -> str:
        subject, object_ = _PRONOUNS[meant.gender]
        return _put(
            sentence, P=f"[{subject.title() if sentence[:2] == 'P ' else subject}|1]", O=f"[{object_}|1]"
        )

    def _forms(self, kind: Kind) -> dict[str, str]:
        one, other = self._chance.sample(kind.activities, 2)
        forms = {form: f"{getattr(one, form)} {one.rest}".strip() for form in Activity._fields[:3]}
        return forms | {"other": f"{other.ing} {other.rest}".strip()}

    def _one_of(self, choices: str) -> str:
        return self._chance.choice(choices.split("|")).strip()


def well_known_rows() -> list[dict[str, str]]:
    lines = (TABLES / "well_known.tsv").read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def _well_known(kinds: dict[str, Kind]) -> Iterator[Party]:
    """Each with the phrases that its description, or the table of kinds, would call it by."""
    for row in well_known_rows():
        described = read_description(row["description"])
        nouns = [
            " ".join(w for w in noun.split()[-2:] if w in row["description"]) for noun in described.nouns
        ]
        if nouns := [noun for noun in nouns if noun]:
            known = next((kinds[n] for noun in nouns for n in (noun, noun.split()[-1]) if n in kinds), None)
            phrases = [*nouns, *(known.descriptions if known and known.type == row["type"] else ())]
            phrases += [f"{origin} {nouns[0].split()[-1]}" for origin in described.origins[:1]]
            kind = Kind(row["type"], nouns[0], phrases, [])
            yield Party(row["names"].partition("|")[0], kind, row["gender"])


def _are_distinct(*kinds: Kind) -> bool:
    """No two are called by one phrase, and no bare noun for one ends a phrase for another."""
    phrases = [{kind.noun, *kind.descriptions} for kind in kinds]
    return not any(
        f" {b}".endswith(f" {a}")
        for one in phrases
        for other in phrases
        if one is not other
        for a in one
        for b in other
    )


def _opposite(gender: str) -> str:
    return MALE if gender == FEMALE else FEMALE


def _put(frame: str, **fillings: str) -> str:
    """Each slot is a capital letter that stands as a word."""
    return re.sub(r"\b[A-Z]\b", lambda slot: fillings.get(slot[0], slot[0]), frame)
