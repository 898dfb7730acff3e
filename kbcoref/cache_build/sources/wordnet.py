"""Read WordNet through nltk: its noun senses, its named things and its demonyms.

Glosses are read for the facts in their first few words, and are never kept.
"""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from kbcoref.english import entity_types as types
from kbcoref.errors import CacheError
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.descriptions import read_description
from kbcoref.knowledge.nouns import ANIMAL, GROUP, THING, Sense
from kbcoref.knowledge.record import Fact, Record
from kbcoref.options import StrPath

Synset = Any

DEBIAN_FOLDER = Path("/usr/share/wordnet")

# Debian leaves out the file that lists these, and nltk cannot start without it.
_LEXNAMES = [
    *("adj.all", "adj.pert", "adv.all"),
    *(
        f"noun.{name}"
        for name in "Tops act animal artifact attribute body cognition communication event feeling food "
        "group location motive object person phenomenon plant possession process quantity relation shape "
        "state substance time".split()
    ),
    *(
        f"verb.{name}"
        for name in "body change cognition communication competition consumption contact creation emotion "
        "motion perception possession social stative weather".split()
    ),
    "adj.ppl",
]

# A sense has the kind of the first row that holds it or one of its hypernyms.
_KIND_ROOTS = (
    (types.PERSON, "person.n.01 spiritual_being.n.01 imaginary_being.n.01 operator.n.02 homo.n.02"),
    (ANIMAL, "animal.n.01"),
    (types.PLACE, "state.n.04 municipality.n.01 village.n.01"),
    (types.ORGANIZATION, "organization.n.01 body.n.02 assembly.n.01 legislature.n.01"),
    (GROUP, "social_group.n.01 people.n.01"),
    (types.FACILITY, "structure.n.01 facility.n.01 road.n.01 path.n.02 tunnel.n.01 workplace.n.01"),
    (
        types.PLACE,
        "location.n.01 land.n.04 body_of_water.n.01 geological_formation.n.01 celestial_body.n.01 "
        "forest.n.01",
    ),
    (types.LANGUAGE, "natural_language.n.01"),
    (types.PRODUCT, "software.n.01 vehicle.n.01"),
    (
        types.WORK,
        "writing.n.02 creation.n.02 show.n.03 show.n.01 musical_composition.n.01 print_media.n.01 "
        "law.n.02 narrative.n.01 album.n.01",
    ),
    (types.EVENT, "social_event.n.01 happening.n.01 group_action.n.01 journey.n.01"),
    (types.TIME, "time_period.n.01 time_unit.n.01"),
    (types.QUANTITY, "definite_quantity.n.01"),
    (types.PRODUCT, "instrumentality.n.03 commodity.n.01"),
)
_GENDER_ROOTS = (("female", "female.n.02"), ("male", "male.n.02"))
_GENDERED_GLOSS = re.compile(
    r"(?:\([^)]*\) )?(?:(?:an?|the) )?(?:(?P<female>woman|female|girl|wife|goddess|daughter|mother)"
    r"|(?P<male>male|boy|husband|god|son))\b(?! or)"
)
_NAMED_CLASS_KINDS = (types.ORGANIZATION, types.PLACE, types.FACILITY, types.EVENT, types.WORK)


def open_wordnet(folder: StrPath | None = None) -> Any:
    """The WordNet in `folder`, else Debian's, else nltk's own copy."""
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def open(self, file: str) -> Any:
            if file == "lexnames":
                return io.StringIO("".join(f"{i} {name} 0\n" for i, name in enumerate(_LEXNAMES)))
            return super().open(file)

        def map_wn(self, version: str = "wordnet") -> None:
            """Without this, nltk demands its own copy as well."""

    if folder is None and not DEBIAN_FOLDER.is_dir():
        root = _nltk_copy()
    else:
        root = str(Path(folder or DEBIAN_FOLDER).resolve())
        if not Path(root, "data.noun").is_file():
            raise CacheError(f"{root} holds no WordNet. Name the folder that has the file data.noun.")
        nltk.data.path.append(root)  # nltk reads nothing outside its path
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about other languages
        return Reader(root, None)


def _nltk_copy() -> Any:
    import nltk

    for name in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
        try:
            return nltk.data.find(name)
        except LookupError:
            continue
    raise CacheError(
        "WordNet was not found. Install Debian's wordnet-base, run `python -m nltk.downloader wordnet`, "
        "or name a folder that holds it."
    )


class WordNet:
    def __init__(self, folder: StrPath | None = None) -> None:
        self._reader = open_wordnet(folder)
        synsets = sorted(self._reader.all_synsets("n"), key=lambda synset: synset.name())
        self._classes = [synset for synset in synsets if not synset.instance_hypernyms()]
        self._numbers = {synset.name(): number for number, synset in enumerate(self._classes)}
        self._named = [s for s in synsets if s.instance_hypernyms() or _is_named_class(s)]
        self._counts = self._tag_counts()

    def _tag_counts(self) -> dict[str, int]:
        with self._reader.open("cntlist.rev") as lines:
            return {key: int(count) for key, _, count in map(str.split, lines)}

    def senses(self) -> Iterator[Sense]:
        """Every noun sense that is no instance."""
        for number, synset in enumerate(self._classes):
            parents = sorted(self._numbers[p.name()] for p in synset.hypernyms() if p.name() in self._numbers)
            yield Sense(number, synset.name(), _words(synset), tuple(parents), _kind(synset), _gender(synset))

    def nouns(self) -> Iterator[tuple[str, list[tuple[int, int]]]]:
        """Each lower-case noun with its senses, commonest first, and how often each was seen."""
        for noun in sorted(self._reader.all_lemma_names("n")):
            lemmas = self._reader.lemmas(noun, "n")
            # "Turkey" lends no sense to "turkey".
            lemmas = [lemma for lemma in lemmas if lemma.name().islower()] or lemmas
            senses = {
                self._numbers[lemma.synset().name()]: self._counts.get(lemma.key(), 0)
                for lemma in lemmas
                if lemma.synset().name() in self._numbers
            }
            if senses:
                yield noun.replace("_", " "), list(senses.items())

    def ordinary_words(self) -> set[str]:
        """The words of every part of speech that are written in lower case."""
        return {
            word
            for part in "nvar"
            for synset in self._reader.all_synsets(part)
            for word in _words(synset)
            if word.islower()
        }

    def demonyms(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Adjectives that pertain to a place, each with the names of that place."""
        for synset in self._reader.all_synsets("a"):
            for lemma in synset.lemmas():
                for place in (pertainym.synset() for pertainym in lemma.pertainyms()):
                    word = lemma.name().replace("_", " ")
                    if _is_place(place) and word[0].isupper() and word not in _words(place):
                        yield word, _words(place)

    def countries(self) -> dict[str, tuple[str, ...]]:
        """The names of each country, by the id of its record."""
        return {
            f"wordnet:{synset.name()}": _words(synset)
            for synset in self._named
            if not _lineage(synset).isdisjoint(("country.n.02", "state.n.04"))
        }

    def records(self) -> Iterator[Record]:
        """The instances, and the organisations and works that WordNet files as classes."""
        for synset in self._named:
            if names := [word for word in _words(synset) if not word.islower()]:
                yield self._record(synset, names)

    def _record(self, synset: Synset, names: list[str]) -> Record:
        kind = _kind(synset)
        label = _best_known(names) if kind == types.PERSON else names[0]
        found = [Fact(facts.LABEL, label), *(Fact(facts.ALIAS, name) for name in names if name != label)]
        found += [Fact(facts.CLASS, f"wordnet:{name}") for name in sorted(p.name() for p in _parents(synset))]
        if kind not in (ANIMAL, GROUP, THING):
            found.append(Fact(facts.ENTITY_TYPE, kind))
        gloss = re.sub(r"\([^)]*\)", "", synset.definition()).partition(";")[0]
        description = read_description(gloss)
        found += [Fact(facts.CATEGORY, noun.split()[-1]) for noun in description.nouns]
        if kind == types.PLACE and any(map(_is_island, self._namesakes(synset))) and _is_polity(synset):
            found.append(Fact(facts.CATEGORY, "island"))  # WordNet has one Sicily of each kind
        if kind in (types.PLACE, types.FACILITY):
            wholes = sorted(_words(whole)[0] for whole in synset.part_holonyms() if _is_polity_or_town(whole))
            found += [Fact(facts.LOCATION, name) for name in wholes]
        if kind == types.PERSON:
            found += [Fact(facts.CITIZENSHIP, origin) for origin in description.origins[:1]]
            if gender := _gender(synset):
                found.append(Fact(facts.GENDER, gender))
        return Record(f"wordnet:{synset.name()}", found, popularity=self._popularity(synset))

    def _popularity(self, synset: Synset) -> int:
        """On the scale of sitelinks, from how often it was seen and its rank among its namesakes."""
        seen = sum(self._counts.get(lemma.key(), 0) for lemma in synset.lemmas())
        leads = _kind(synset) != types.PERSON and self._namesakes(synset)[:1] == [synset]
        return (60 if leads else 25) + min(140, 10 * seen)

    def _namesakes(self, synset: Synset) -> list[Synset]:
        """The things of its kind that bear its first name, itself among them, commonest first."""
        lemmas = self._reader.lemmas(synset.lemma_names()[0], "n")
        named = (lemma.synset() for lemma in lemmas if not lemma.name().islower())
        return [other for other in named if _kind(other) == _kind(synset)]


def _best_known(names: list[str]) -> str:
    """A person's names begin with the bare surname. "Mark Twain" is likelier than any name of three words."""
    if not any(name.endswith(f" {names[0]}") for name in names):
        return names[0]
    return min((name for name in names if " " in name), key=lambda name: name.count(" "))


def _words(synset: Synset) -> tuple[str, ...]:
    return tuple(name.replace("_", " ") for name in synset.lemma_names())


def _parents(synset: Synset) -> list[Synset]:
    return synset.instance_hypernyms() + synset.hypernyms()


@cache
def _lineage(synset: Synset) -> frozenset[str]:
    return frozenset([synset.name()]).union(*map(_lineage, _parents(synset)))


@cache
def _kind(synset: Synset) -> str:
    if synset.lexname() == "noun.person":
        return types.PERSON
    lineage = _lineage(synset)
    return next((kind for kind, roots in _KIND_ROOTS if not lineage.isdisjoint(roots.split())), THING)


def _gender(synset: Synset) -> str | None:
    if _kind(synset) != types.PERSON:
        return None
    if said := _GENDERED_GLOSS.match(synset.definition()):
        return said.lastgroup
    inherited = (gender for gender, root in _GENDER_ROOTS if root in _lineage(synset))
    return next(inherited, None) or next(filter(None, map(_gender, synset.instance_hypernyms())), None)


def _is_place(synset: Synset) -> bool:
    return synset.pos() == "n" and bool(synset.instance_hypernyms()) and _kind(synset) == types.PLACE


def _is_island(synset: Synset) -> bool:
    return "island.n.01" in _lineage(synset)


def _is_polity(synset: Synset) -> bool:
    return not _lineage(synset).isdisjoint(("country.n.02", "state.n.01"))


def _is_polity_or_town(synset: Synset) -> bool:
    return (bool(synset.instance_hypernyms()) and "district.n.01" in _lineage(synset)) or _is_polity(synset)


def _is_named_class(synset: Synset) -> bool:
    """True of "NASA" and "Red Cross", but not of "French door"."""
    words = _words(synset)[0].split()
    return words[0][0].isupper() and words[-1][0].isupper() and _kind(synset) in _NAMED_CLASS_KINDS
