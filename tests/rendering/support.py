"""Results whose chains the test dictates, so that a test of the wording does not test the sieves."""

from itertools import pairwise

from kbcoref.clusters.calibration import Calibration
from kbcoref.clusters.clustering import Match
from kbcoref.clusters.scheme import FoundChain
from kbcoref.document import Chain, Document, Entity, Evidence, Link, Mention, RunnerUp, Span
from kbcoref.results import make_document
from tests.support import parse, pipeline, unmark


def dictated(marked, confidences=(), **options):
    """Each mention links to the one before it. `confidences` are those of the first chain's links."""
    text, marks = unmark(marked)
    parsed = parse(text)
    context = pipeline(**options).prepare(parsed)
    mentions = {parsed.span(mention.first, mention.last): mention for mention in context.candidates}
    chains, given = [], iter(confidences)
    for number in sorted({number for _, number in marks}):
        chain = sorted(
            (mentions[span] for span, n in marks if n == number), key=lambda mention: mention.index
        )
        matches = {b: Match(b, a, "test", confidence=next(given, 1.0)) for a, b in pairwise(chain)}
        chains.append(FoundChain(chain, matches, None))
    return make_document("test", context, chains, Calibration())


def mention(text, words, link=None):
    start = text.index(words)
    return Mention(start, start + len(words), words, "noun", Span(start, start + len(words)), link)


def sample(name="Britain", tail="", document_id="vote.txt"):
    """Two chains, one nested in the other, with every kind of reason."""
    text = f"{name} voted.\n\nThe country is calm, and its queen says she is glad.{tail}"
    first, queen = mention(text, name), mention(text, "its queen")
    fact = Evidence("wordnet", f"{name} is a country")
    country = mention(
        text, "The country", Link(first.span, "lexical-chain", "hypernym", 0.7, (fact,), RunnerUp(None, 0.2))
    )
    its = mention(text, "its", Link(country.span, "pronouns", "nearest", 0.9))
    she = mention(text, "she", Link(queen.span, "pronouns", "nearest", 0.8, (), RunnerUp(its.span, 0.1)))
    entity = Entity("wikidata:Q145", "United Kingdom", ("country",))
    chains = [
        Chain(name, [first, country, its], entity, ("Albion",), "place"),
        Chain("its queen", [queen, she], type="person"),
    ]
    return Document(document_id, text, chains)
