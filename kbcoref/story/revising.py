from __future__ import annotations

from kbcoref.clusters.context import Context


def revised(context: Context) -> Context:
    return context
