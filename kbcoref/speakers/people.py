"""Those who may speak in a text: the chains of a first decoding that can be a person."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from kbcoref.clusters.clustering import Cluster
from kbcoref.clusters.context import Context
from kbcoref.clusters.proposals import Proposals
from kbcoref.clusters.scheme import is_hidden
from kbcoref.dialogue.attribution import can_speak
from kbcoref.dialogue.speeches import Speech, is_name
from kbcoref.dialogue.utterances import NARRATOR
from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.mentions.candidate import CandidateMention


@dataclass(eq=False)
class Person:
    # In the order of the text, and without the "I" and "you" of speeches, which depend on who speaks.
    mentions: list[CandidateMention] = field(default_factory=list)
    names: list[CandidateMention] = field(default_factory=list)
    genders: Counter[str] = field(default_factory=Counter)
    is_narrator: bool = False

    @property
    def gender(self) -> str | None:
        lead = self.genders[MALE] - self.genders[FEMALE]
        return MALE if lead > 0 else FEMALE if lead < 0 else None

    def add(self, mention: CandidateMention) -> None:
        self.mentions.append(mention)
        self.names += [mention] if is_name(mention) and not mention.members else []
        self.genders.update([mention.gender.value] if mention.gender else [])
        self.is_narrator |= mention.base == "i" and mention.voice == NARRATOR and mention.utterance is None

    def near(self, token: int, among: Sequence[CandidateMention] | None = None) -> CandidateMention:
        """Its last mention before the token, or else its first."""
        among = among or self.mentions
        return among[max(0, bisect_left(among, token, key=lambda mention: mention.first) - 1)]


class People:
    def __init__(self, context: Context, speeches: Sequence[Speech], engine: Sequence[Proposals]) -> None:
        self._clusters = context.clusters
        unsteady = {match.mention for match in context.clusters.matches if is_hidden(match)}
        unsteady.update(mention for speech in speeches for mention in (*speech.selves, *speech.hearers))
        self.tags = {speech.tag for speech in speeches if speech.tag}
        found: defaultdict[Cluster, Person] = defaultdict(Person)
        for mention in context.candidates:
            if mention in self.tags or not (mention.excluded or mention in unsteady):
                found[context.clusters[mention]].add(mention)
        self._people = {chain: person for chain, person in found.items() if self._can_speak(person)}
        self._rankings = {one.mention: one for proposals in engine for one in proposals.rankings}
        self._links = {match.mention: match for match in context.clusters.matches}

    def __getitem__(self, mention: CandidateMention | None) -> Person | None:
        return None if mention is None else self._people.get(self._clusters[mention])

    def __iter__(self) -> Iterator[Person]:
        return iter(dict.fromkeys(self._people.values()))

    def join(self, stranger: Person, person: Person) -> None:
        self._people |= {self._clusters[mention]: person for mention in stranger.mentions}
        person.mentions = sorted(person.mentions + stranger.mentions, key=lambda mention: mention.index)
        person.genders += stranger.genders

    def beliefs(self, mention: CandidateMention) -> Counter[Person]:
        """Whom the engine takes it for, each with a probability."""
        ranking, link = self._rankings.get(mention), self._links.get(mention)
        weighed = ranking.antecedents if ranking else [(link.antecedent, link.confidence)] if link else []
        total = ranking.new + sum(weight for _, weight in weighed) if ranking else 1
        found: Counter[Person] = Counter()
        for antecedent, weight in weighed:
            if person := self[antecedent]:
                found[person] += weight / total  # type: ignore[assignment]
        return found

    def _can_speak(self, person: Person) -> bool:
        """One stray "she" makes no speaker of "her youthful simplicity"."""
        if not self.tags.isdisjoint(person.mentions):
            return True
        worded = [mention for mention in person.mentions if not mention.pronoun]
        speaking = sum(map(can_speak, person.mentions))
        return any(map(can_speak, worded or person.mentions)) or (bool(person.names) and speaking > 1)
