"""The pronoun sieve: whichever algorithm the options name resolves the third-person pronouns."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from kbcoref.clusters.clustering import Match
from kbcoref.clusters.context import Context
from kbcoref.pronouns.centering import centering
from kbcoref.pronouns.hobbs import hobbs
from kbcoref.pronouns.lappin_leass import lappin_leass
from kbcoref.pronouns.salience import salience
from kbcoref.pronouns.search import Search
from kbcoref.pronouns.stanford import stanford

ALGORITHMS: dict[str, Callable[[Search], Iterator[Match]]] = {
    "salience": salience,
    "stanford": stanford,
    "hobbs": hobbs,
    "lappin-leass": lappin_leass,
    "centering": centering,
}


def pronouns(context: Context) -> Iterator[Match]:
    return ALGORITHMS[context.options.pronouns](Search(context))
