"""Constituency trees for Hobbs's algorithm: the input's own, or derived from the dependencies."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from kbcoref.mentions.candidate import CandidateMention
from kbcoref.mentions.roles import PREPOSITIONS, is_noun, is_verb
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Sentence, Token

TOP, S, NP, N_BAR, VP, PP, OTHER = "TOP", "S", "NP", "N'", "VP", "PP", "X"

_BRACKET_PIECE = re.compile(r"\(\s*([^\s()]*)|(\))|[^\s()]+")
_CLAUSE_LABELS = frozenset({"S", "SQ", "SINV"})


@dataclass(slots=True, eq=False, repr=False)
class Node:
    """Tokens `first` to `last`, inclusive. Words that no search can stop at have no node."""

    label: str
    first: int
    last: int
    parent: Node | None = None
    children: list[Node] = field(default_factory=list)
    mention: CandidateMention | None = None

    def add(self, label: str, first: int, last: int) -> Node:
        self.children.append(Node(label, first, last, self))
        return self.children[-1]


@dataclass(slots=True)
class Tree:
    top: Node
    node_of: dict[CandidateMention, Node]
    is_given: bool


def tree_of(parse: Parse, sentence: Sentence, mentions: list[CandidateMention]) -> Tree:
    """A sentence's tree with its mentions in place. A given tree that misses its words is not used."""
    given = _read(parse, sentence) if sentence.tree else None
    top = given or _derive(sentence, {mention.head for mention in mentions})
    return Tree(top, _place(parse, top, mentions), given is not None)


def _derive(sentence: Sentence, mention_heads: set[Token]) -> Node:
    top = Node(TOP, sentence.first, sentence.last)
    pending = [(root, top) for root in sentence.roots]
    nodes = [top]
    for word, parent in pending:
        if word in mention_heads or (is_noun(word) and word.children):
            pending += _noun_phrase(word, parent)
        elif is_verb(word) and word.children:
            pending += _clause(word, parent)
        elif word.children:
            node = parent.add(PP if word.dep in PREPOSITIONS else OTHER, word.left_edge, word.right_edge)
            pending += [(child, node) for child in word.children]
    for node in nodes:
        node.children.sort(key=lambda child: child.first)
        nodes += node.children
    return top


def _noun_phrase(noun: Token, parent: Node) -> list[tuple[Token, Node]]:
    """NP -> determiner N' adjuncts, where N' holds the noun and its "of" mention."""
    joined = [child for child in noun.children if child.dep in (deps.CONJUNCT, deps.CONJUNCTION)]
    last = noun.right_edge
    if joined:
        if noun.dep != deps.CONJUNCT or parent.label != NP:
            parent = parent.add(NP, noun.left_edge, last)
        last = max(noun.index, joined[0].left_edge - 1)
    node = parent.add(NP, noun.left_edge, last)
    n_bar = node.add(N_BAR, noun.index, noun.index)
    places = []
    for child in noun.children:
        if child.index > last:
            places.append((child, parent))
        elif child.lower == "of" or child.dep in (deps.COMPOUND, deps.ADJECTIVE, deps.NOUN_MODIFIER):
            places.append((child, n_bar))
        else:
            places.append((child, node))
    return places


def _clause(verb: Token, parent: Node) -> list[tuple[Token, Node]]:
    """S -> what precedes the verb, VP. Coordinated clauses are sisters, and so are coordinated verbs."""
    has_subject = verb.child(deps.SUBJECT, deps.PASSIVE_SUBJECT) is not None
    sisters = [
        child
        for child in verb.children
        if child.dep == deps.CONJUNCT and child.child(deps.SUBJECT, deps.PASSIVE_SUBJECT)
    ]
    if sisters:
        parent = parent.add(S, verb.left_edge, verb.right_edge)
    shares_subject = verb.dep == deps.CONJUNCT and not has_subject
    clause = parent if shares_subject else parent.add(S, verb.left_edge, verb.right_edge)
    verb_phrase = clause.add(VP, verb.index, verb.right_edge)
    places = []
    for child in verb.children:
        if child in sisters:
            places.append((child, parent))
        else:
            in_front = child.index < verb.index or child.dep in deps.SUBJECTS
            places.append((child, clause if in_front else verb_phrase))
    return places


def _read(parse: Parse, sentence: Sentence) -> Node | None:
    """Penn Treebank brackets. They have no N', so an "of" mention inside an NP is given one."""
    node = top = Node(TOP, sentence.first, sentence.last)
    position = sentence.first
    for piece in _BRACKET_PIECE.finditer(sentence.tree or ""):
        label, closing = piece.groups()
        if label is not None:
            node = node.add(_plain_label(label), position, position)
        elif closing is None:
            position += node.label != "-NONE-"
        elif node.parent is None or position > sentence.last + 1:
            return None
        else:
            node.last = position - 1
            if node.last < node.first:
                node.parent.children.pop()
            elif node.label == PP and node.parent.label == NP and parse.tokens[node.first].lower == "of":
                node.label = N_BAR
            node = node.parent
    return top if node is top and position == sentence.last + 1 else None


def _plain_label(label: str) -> str:
    """Without function tags. A possessive pronoun is a noun phrase to Hobbs."""
    plain = re.split(r"[-=]", label)[0] or label
    return S if plain in _CLAUSE_LABELS else NP if plain == "PRP$" else plain


def _place(parse: Parse, top: Node, mentions: list[CandidateMention]) -> dict[CandidateMention, Node]:
    """Give each mention the noun phrase around its head that comes nearest to its span."""
    by_head: dict[int, list[CandidateMention]] = {}
    for mention in mentions:
        by_head.setdefault(mention.head.index, []).append(mention)
    best: dict[CandidateMention, tuple[int, Node]] = {}
    nodes = [top]
    for node in nodes:
        nodes += node.children
        if node.label == NP:
            for mention in by_head.get(_head_of(parse, node), ()):
                misfit = abs(node.first - mention.first) + abs(node.last - mention.last)
                if mention not in best or misfit < best[mention][0]:
                    best[mention] = misfit, node
    for mention, (_, node) in sorted(best.items(), key=lambda item: -item[1][0]):
        node.mention = mention
    return {mention: node for mention, (_, node) in best.items()}


def _head_of(parse: Parse, node: Node) -> int:
    """The first noun in a span whose own head is outside it."""
    outward = node.last
    for word in parse.tokens[node.first : node.last + 1]:
        if word.head is None or not node.first <= word.head.index <= node.last:
            if is_noun(word):
                return word.index
            outward = min(outward, word.index)
    return outward
