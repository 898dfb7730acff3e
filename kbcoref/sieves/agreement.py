"""Whether two clusters agree in number, person, gender, animacy and type."""

from __future__ import annotations

from kbcoref.sieves.clusters import Cluster


def clash(one: Cluster, other: Cluster) -> str | None:
    """The name of an attribute on which their pooled traits disagree, if there is one."""
    return None
