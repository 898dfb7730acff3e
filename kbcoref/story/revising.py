"""The last word on the clusters: a book's cast, and the speakers of quotations."""

from __future__ import annotations

from kbcoref.clusters.context import Context
from kbcoref.options import SIEVE_NAMES
from kbcoref.story.attributing import Attribution
from kbcoref.story.cast import Cast, is_book
from kbcoref.story.kinship import kin_links
from kbcoref.story.ranks import rank_links
from kbcoref.story.relinking import with_moves
from kbcoref.story.untangling import untangled


def revised(context: Context) -> Context:
    if context.options.sieves != SIEVE_NAMES:
        # Whoever chooses the sieves wants their links alone.
        Attribution(context).attribute()
        return context
    if is_book(context):
        cast = Cast(context)
        context = cast.clustered(context, list(rank_links(context, cast.characters)))
        # "Her father" may speak, and "my father" depends on who does.
        context = cast.clustered(context, list(kin_links(context, cast.characters)))
        attribution = Attribution(context, in_book=True)
        context = with_moves(context, attribution.attribute(), attribution.misplaced)
        context = cast.clustered(context, list(kin_links(context, cast.characters)))
        return with_moves(context, (), cast.strays(context))
    if context.dialogue.utterances:
        context = untangled(context)
        return with_moves(context, Attribution(context).attribute())
    return context
