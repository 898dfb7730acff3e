"""Give mended turns their speakers. The turns around them follow, and so do "I" and "you"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from kbcoref.correcting.nodes import NAME, Node
from kbcoref.correcting.regrouping import Placed, Regrouping
from kbcoref.document import SPEAKER, Span, Speaker, Turn
from kbcoref.errors import InputError

# A turn that is surer than this stays as it is, and so do those beyond it.
SURE = 0.9


def is_doubtful(turn: Turn) -> bool:
    return turn.speaker is not None and turn.speaker.confidence < SURE


@dataclass(slots=True)
class Parties:
    """The labels of a turn's two chains."""

    speaker: int | None
    addressee: int | None
    is_mended: bool = False


class Mending:
    """It changes the `labels` of the regrouping."""

    def __init__(
        self, nodes: Sequence[Node], turns: Sequence[Turn], corrections: Sequence[Placed], chains: Regrouping
    ) -> None:
        self._nodes, self._turns, self._chains = nodes, turns, chains
        self._numbers = {node.span: number for number, node in enumerate(nodes)}
        self.drafted = [(self._label(turn.speaker), self._label(turn.addressee)) for turn in turns]
        self.parties = [Parties(*pair) for pair in self.drafted]
        # For each node that went with a turn, that turn's number.
        self.moved: dict[int, int] = {}
        told = self._told_by_words() | self._told_outright(corrections)
        for number in told:
            self.parties[number].is_mended = True
        for number, node in sorted(told.items()):
            self._mend(
                number, chains.labels[node], spreads=node in chains.bound or not self._is_self(number, node)
            )
        for number, (turn, now, (speaker, addressee)) in enumerate(
            zip(turns, self.parties, self.drafted, strict=True)
        ):
            if now.is_mended or now.speaker != speaker:
                self._move(number, turn.selves, now.speaker)
            if now.addressee != addressee:
                self._move(number, turn.hearers, now.addressee)

    def _label(self, who: Speaker | None) -> int | None:
        return None if who is None or who.chain is None else self._chains.rest_of(who.chain)

    def _is_self(self, turn: int, node: int) -> bool:
        return self._nodes[node].span in self._turns[turn].selves

    def _is_settled(self, turn: int) -> bool:
        """An "I" that a correction holds in place holds its turn too."""
        selves = map(self._numbers.__getitem__, self._turns[turn].selves)
        return self.parties[turn].is_mended or not self._chains.pinned.isdisjoint(selves)

    def _told_by_words(self) -> dict[int, int]:
        """Whoever moves an "I", or the "she" of "she said", says who speaks."""
        return {
            number: node
            for number, turn in enumerate(self._turns)
            for node in map(self._numbers.__getitem__, reversed(turn.selves))
            if node in self._chains.pinned and self._chains.labels[node] != self.parties[number].speaker
        }

    def _told_outright(self, corrections: Sequence[Placed]) -> dict[int, int]:
        told: dict[int, Placed] = {}
        labels = self._chains.labels
        for one in (one for one in corrections if one.correction.kind == SPEAKER):
            earlier = told.setdefault(self._turn_of(one), one)
            if labels[earlier.nodes[0]] != labels[one.nodes[0]]:
                raise InputError(
                    f"{one.correction.origin} contradicts {earlier.correction.origin}: "
                    "one speech cannot have two speakers. Remove one."
                )
        return {number: one.nodes[0] for number, one in told.items()}

    def _turn_of(self, placed: Placed) -> int:
        """The innermost that holds the span."""
        start, end = placed.correction.mentions[1].span
        holding = [
            (part.start, -part.end, number)
            for number, turn in enumerate(self._turns)
            for part in turn.quotations
            if part.start <= start and end <= part.end
        ]
        if not holding:
            raise InputError(
                f"{placed.correction.origin}: no quotation holds {start} to {end}. "
                'As "of", give a span inside one of the result\'s "quotations".'
            )
        return max(holding)[2]

    def _mend(self, number: int, new: int, *, spreads: bool) -> None:
        """A doubtful neighbour that would now answer itself goes to the other one, and so on outwards."""
        turns, parties, old = self._turns, self.parties, self.parties[number].speaker
        if old == new:
            return
        run = [number]
        for step in (-1, 1) if spreads and old is not None else ():
            place = number + step
            while (
                0 <= place < len(turns)
                and turns[place + (step < 0)].is_reply
                and not self._is_settled(place)
                and parties[place].speaker == (new if (place - number) % 2 else old)
                and is_doubtful(turns[place])
            ):
                run.append(place)
                place += step
        for one in (parties[place] for place in run):
            was, one.speaker = one.speaker, new if one.speaker == old else old
            if one.addressee == one.speaker:
                one.addressee = was

    def _move(self, turn: int, words: Sequence[Span], label: int | None) -> None:
        labels = self._chains.labels
        for node in map(self._numbers.__getitem__, words):
            if node not in self._chains.pinned and self._nodes[node].kind != NAME and labels[node] != label:
                # With nobody to mean, the words of one turn are a chain of their own.
                labels[node] = len(self._nodes) + turn if label is None else label
                self.moved[node] = turn
