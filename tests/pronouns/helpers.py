"""Ways to reach the mentions and links of a short text."""

from kbcoref.pronouns.search import Search
from kbcoref.sieves.table import run_sieve
from tests import support


def prepare(text, *sieves):
    context = support.pipeline().prepare(support.parse(text))
    for sieve in sieves:
        run_sieve(context, sieve)
    return context


def search(text, *sieves):
    return Search(prepare(text, *sieves))


def find(context, words, occurrence=0):
    return [mention for mention in context.candidates if mention.text == words][occurrence]


def link(text, words, occurrence=-1, **options):
    """The antecedent's text, the rule and the evidence of a mention's link."""
    result = support.resolve(text, **options)
    mentions = sorted(
        (m for c in result.chains for m in c.mentions if m.text == words), key=lambda m: m.start
    )
    found = mentions[occurrence].link
    return text[slice(*found.antecedent)], found.rule, [evidence.fact for evidence in found.evidence]
