"""What knowledge changed in a text that has no labels: each link, name and id, with its facts."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from kbcoref.document import Chain, Document, Evidence, Mention, Span
from kbcoref.evaluation.examples import Example, excerpt, quote
from kbcoref.knowledge.identity import identity_of
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.options import KNOWLEDGE_SOURCES

LINK, NAME, ID = "link", "name", "id"

_LONGEST_SIDE = 300


@dataclass(frozen=True, slots=True)
class Change:
    """One "link", "name" or "id" that differs. `before` and `after` are None where there is none."""

    document: str
    kind: str
    start: int
    end: int
    text: str
    sentence: str
    # For a link, the words of the antecedent.
    before: str | None
    after: str | None
    facts: tuple[Evidence, ...]
    # Where the sentence starts.
    offset: int

    def as_json(self) -> dict[str, Any]:
        fields = ("document", "kind", "start", "end", "text", "sentence", "before", "after")
        facts = [{"source": one.source, "fact": one.fact} for one in self.facts]
        return {**{name: getattr(self, name) for name in fields}, "facts": facts}

    def as_example(self) -> Example:
        span = Span(self.start - self.offset, self.end - self.offset)
        detail = f"{self.kind}: {self.before or 'none'} → {self.after or 'none'}"
        note = "; ".join(f"{one.fact} ({one.source})" for one in self.facts)
        pieces = excerpt(self.sentence, span, margin=len(self.sentence))
        return Example(self.document, Span(self.start, self.end), self.kind, detail, pieces, note)


class _Result:
    """Finds a mention of another result here, though its span may differ."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.chain_of = {m.span: chain for chain in document.chains for m in chain.mentions}
        self.mentions = {m.span: m for chain in document.chains for m in chain.mentions}
        # Of a list and its first member, which share a head, the shorter comes last.
        longest_first = sorted(self.mentions.values(), key=lambda m: m.start - m.end)
        self._by_head = {mention.head: mention for mention in longest_first}

    def twin(self, mention: Mention) -> Mention | None:
        return self.mentions.get(mention.span) or self._by_head.get(mention.head)

    def chain(self, mention: Mention) -> Chain | None:
        return self.chain_of[twin.span] if (twin := self.twin(mention)) else None

    def antecedent(self, mention: Mention | None) -> Mention | None:
        return self.mentions.get(mention.link.antecedent) if mention and mention.link else None

    def joins(self, one: Mention, other: Mention) -> bool:
        return (chain := self.chain(one)) is not None and chain is self.chain(other)


class Differences:
    def __init__(self, informed: Document, plain: Document, knowledge: Knowledge) -> None:
        """`knowledge` is what the informed result was made with."""
        self._new, self._old, self._knowledge = _Result(informed), _Result(plain), knowledge
        self._text = informed.text
        self._sentences = [Span(words[0].start, words[-1].end) for words in informed.sentences if words]

    def changes(self) -> list[Change]:
        return sorted([*self._links(), *self._names_and_ids()], key=lambda change: change.start)

    def _links(self) -> Iterator[Change]:
        """Another antecedent in the same chain is no change."""
        new, old = self._new, self._old
        lost = (mention for mention in old.mentions.values() if new.twin(mention) is None)
        for mention in (*new.mentions.values(), *lost):
            after, before = new.antecedent(new.twin(mention)), old.antecedent(old.twin(mention))
            if (after and not old.joins(mention, after)) or (before and not new.joins(mention, before)):
                was, now = (quote(self._text, one.span) if one else None for one in (before, after))
                yield self._change(LINK, mention, was, now, self._grounds(mention, after, before))

    def _names_and_ids(self) -> Iterator[Change]:
        new, old = self._new, self._old
        for chain in new.document.chains:
            named = _naming(chain)
            other = old.chain(named)
            before, after = (one.entity.id if one and one.entity else None for one in (other, chain))
            if before != after:
                yield self._change(ID, named, before, after, self._identity(chain, named))
            if other and other.name != chain.name:
                facts = self._identity(chain, named) or self._grounds(named)
                yield self._change(NAME, named, other.name, chain.name, facts)
        for chain in old.document.chains:
            if chain.entity and new.twin(named := _naming(chain)) is None:
                yield self._change(ID, named, chain.entity.id, None, [])

    def _identity(self, chain: Chain, named: Mention) -> list[Evidence]:
        said = quote(self._text, named.span)
        return identity_of(chain.entity, said, self._knowledge) if chain.entity else []

    def _grounds(self, mention: Mention, *others: Mention | None) -> list[Evidence]:
        """The facts that its link cites, or else what knowledge newly says of the mentions concerned."""
        own = self._new.twin(mention)
        cited = own.link.evidence if own and own.link else ()
        if facts := [one for one in cited if one.source in KNOWLEDGE_SOURCES]:
            return facts
        for one in filter(None, (mention, *others)):
            now, then = self._new.twin(one), self._old.twin(one)
            known = {(a.name, a.value) for a in then.attributes} if then else set()
            facts += [
                Evidence(a.source, f"{quote(self._text, one.span)} has the {a.name} {a.value}")
                for a in (now.attributes if now else ())
                if a.source in KNOWLEDGE_SOURCES and (a.name, a.value) not in known
            ]
        return list(dict.fromkeys(facts))

    def _change(
        self, kind: str, mention: Mention, before: str | None, after: str | None, facts: list[Evidence]
    ) -> Change:
        number = bisect_right(self._sentences, mention.start, key=lambda span: span.start) - 1
        start, end = self._sentences[number] if number >= 0 else mention.span
        start = max(start, mention.start - _LONGEST_SIDE)
        end = max(mention.end, min(end, mention.end + _LONGEST_SIDE))
        place = self._new.document.id, kind, mention.start, mention.end, mention.text, self._text[start:end]
        return Change(*place, before, after, tuple(facts), start)


def _naming(chain: Chain) -> Mention:
    return next((mention for mention in chain.mentions if mention.kind == "name"), chain.mentions[0])


def changes_json(changes: list[Change]) -> dict[str, Any]:
    kinds = Counter(change.kind for change in changes)
    return {
        "counts": {kind: kinds[kind] for kind in (LINK, NAME, ID)},
        "changes": [change.as_json() for change in changes],
    }
