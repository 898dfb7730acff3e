"""The steps of correcting a draft, top to bottom."""

from __future__ import annotations

from collections.abc import Sequence

from kbcoref.correcting.naming import names_by_label
from kbcoref.correcting.nodes import nodes_of
from kbcoref.correcting.regrouping import Placed, Regrouping
from kbcoref.correcting.speakers import Mending
from kbcoref.document import Correction, Draft


class Outcome:
    def __init__(self, draft: Draft, text: str, corrections: Sequence[Correction]) -> None:
        """The draft holds every mention of the corrections."""
        self.nodes = nodes = nodes_of(draft, text)
        numbers = {node.span: number for number, node in enumerate(nodes)}
        placed = [Placed(one, [numbers[mention.span] for mention in one.referring]) for one in corrections]
        self.chains = Regrouping(nodes, placed)
        self.turns = Mending(nodes, draft.turns, placed, self.chains)
        self.names = names_by_label(nodes, [chain.name for chain in draft.chains], self.chains)
