"""The settings of a resolver, checked once."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeGuard

from kbcoref.errors import UsageError

StrPath = str | PathLike[str]
# A file, a mapping of names to their fields, or a list of files, mappings and records.
LexiconSource = StrPath | Mapping[str, Any] | Sequence[StrPath | Mapping[str, Any]]

ENGINES = ("sieves", "hybrid", "accurate")
DEFAULT_ENGINE = "hybrid"
SCHEMES = ("ontonotes", "full")
PRONOUN_ALGORITHMS = ("salience", "stanford", "hobbs", "lappin-leass", "centering")
DEFAULT_PRONOUNS = "salience"
SIEVE_NAMES = (
    "discourse",
    "exact-string",
    "relaxed-string",
    "precise-constructs",
    "strict-head-a",
    "strict-head-b",
    "strict-head-c",
    "proper-head",
    "alias",
    "relaxed-head",
    "lexical-chain",
    "pronouns",
)

# What `compare` switches off, one at a time.
KNOWLEDGE_SOURCES = (
    "wordnet",
    "wikidata",
    "wikipedia",
    "freebase",
    "demonyms",
    "names",
    "model-written",
    "lexicon",
)
KNOWLEDGE_USES = ("attributes", "alias", "lexical-chain")


@dataclass(frozen=True)
class Options:
    """Checked settings. Make them with `make_options`, and vary them with `dataclasses.replace`."""

    cache: StrPath | None = None
    knowledge: bool = True
    lexicon: LexiconSource | None = None
    engine: str = DEFAULT_ENGINE
    scheme: str = "ontonotes"
    singletons: bool = False
    sieves: tuple[str, ...] = SIEVE_NAMES
    pronouns: str = DEFAULT_PRONOUNS
    parser: StrPath | None = None
    weights: StrPath | None = None
    encoder: StrPath | None = None
    min_confidence: float = 0.7
    min_entity_confidence: float = 0.7
    descriptions: bool = False
    threads: int | None = None
    without_sources: frozenset[str] = frozenset()
    without_uses: frozenset[str] = frozenset()
    starter_only: bool = False
    common_nouns_only: bool = False


# What the command line, `Resolver` and the spaCy component all offer, with the defaults.
USER_OPTIONS: dict[str, Any] = {
    "cache": None,
    "no_knowledge": False,
    "lexicon": None,
    "engine": None,
    "scheme": Options.scheme,
    "singletons": Options.singletons,
    "sieves": None,
    "pronouns": None,
    "parser": None,
    "weights": None,
    "encoder": None,
    "min_confidence": Options.min_confidence,
    "min_entity_confidence": Options.min_entity_confidence,
    "descriptions": Options.descriptions,
    "threads": None,
}


def settings_from(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords for `make_options`, picked from the arguments of one of those three."""
    settings = {name: value for name, value in arguments.items() if name in USER_OPTIONS}
    settings["knowledge"] = not settings.pop("no_knowledge")
    if settings.get("cache") is not None and not settings["knowledge"]:
        raise UsageError("Without knowledge, no cache is read. Leave out one or the other.")
    return settings


def make_options(
    *,
    engine: str | None = None,
    sieves: str | Iterable[str] | None = None,
    pronouns: str | None = None,
    lexicon: LexiconSource | None = None,
    **others: Any,
) -> Options:
    """Fill in the defaults, and refuse what is unknown or does not go together."""
    if sieves is not None or pronouns is not None:
        if engine not in (None, "sieves"):
            raise UsageError(
                f"Choosing sieves or a pronoun algorithm needs the engine 'sieves', not {engine!r}. "
                "Leave out one or the other."
            )
        engine = "sieves"
    options = Options(
        engine=_one_of("engine", DEFAULT_ENGINE if engine is None else engine, ENGINES),
        sieves=SIEVE_NAMES if sieves is None else _sieve_names(sieves),
        pronouns=_one_of(
            "pronoun algorithm", DEFAULT_PRONOUNS if pronouns is None else pronouns, PRONOUN_ALGORITHMS
        ),
        lexicon=_settled(lexicon),
        **others,
    )
    _one_of("scheme", options.scheme, SCHEMES)
    if options.weights is not None and options.engine == "sieves":
        raise UsageError("The engine 'sieves' uses no weights. Choose the engine 'hybrid' or 'accurate'.")
    if options.encoder is not None and options.engine != "accurate":
        raise UsageError("Only the engine 'accurate' uses an encoder. Choose it, or leave out the encoder.")
    is_varied = options.min_entity_confidence != Options.min_entity_confidence
    if is_varied and not options.knowledge and options.lexicon is None:
        raise UsageError("Without knowledge, no entity is linked. Leave out the minimum entity confidence.")
    for what, least in (("", options.min_confidence), ("entity ", options.min_entity_confidence)):
        if not 0 <= least <= 1:
            raise UsageError(f"The minimum {what}confidence must be from 0 to 1, not {least}.")
    if options.threads is not None and (not isinstance(options.threads, int) or options.threads < 1):
        raise UsageError(f"The number of threads must be 1 or more, not {options.threads!r}.")
    return options


def is_path(value: object) -> TypeGuard[StrPath]:
    return isinstance(value, str | PathLike)


def lexicon_parts(lexicon: LexiconSource | None) -> tuple[Any, ...]:
    """The files, mappings and records that it consists of."""
    if lexicon is None:
        return ()
    return (
        tuple(lexicon)
        if isinstance(lexicon, Iterable) and not isinstance(lexicon, str | Mapping)
        else (lexicon,)
    )


def _settled(lexicon: LexiconSource | None) -> LexiconSource | None:
    """A list of one file is that file, and a generator is read once."""
    parts = lexicon_parts(lexicon)
    return parts[0] if len(parts) == 1 and (parts[0] is lexicon or is_path(parts[0])) else parts or None


def _sieve_names(names: str | Iterable[str]) -> tuple[str, ...]:
    listed = names.split(",") if isinstance(names, str) else names
    chosen = {_one_of("sieve", name.strip(), SIEVE_NAMES) for name in listed if name.strip()}
    return tuple(name for name in SIEVE_NAMES if name in chosen)


def _one_of(what: str, value: str, choices: Sequence[str]) -> str:
    if value not in choices:
        raise UsageError(f"There is no {what} called {value!r}. Choose from: {', '.join(choices)}.")
    return value
