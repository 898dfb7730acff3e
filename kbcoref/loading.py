"""Load what a set of options names, and tell when its files have changed."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kbcoref.asides import resolved_apart
from kbcoref.collector import paused_collector
from kbcoref.document import Document
from kbcoref.inputs import InputDocument
from kbcoref.options import Options, lexicon_parts

if TYPE_CHECKING:
    from kbcoref.pipeline import Pipeline


def load_pipeline(options: Options) -> Pipeline:
    """With its models loaded, so that a wrong one fails now and forked workers share them."""
    with paused_collector():
        from kbcoref.pipeline import Pipeline

        pipeline = Pipeline(options)
        _ = pipeline.ranker, pipeline.parser
    return pipeline


def load_resolving(options: Options) -> Callable[[InputDocument], Document]:
    """The pipeline for the user's own documents, which may have asides."""
    return partial(resolved_apart, load_pipeline(options))


def file_stamps(options: Options) -> dict[Path, tuple[int, int]]:
    """The size and time of each file of the user's that these options read."""
    from kbcoref.knowledge.store.location import find_user_cache

    cache = find_user_cache(options.cache) if options.knowledge else None
    named = [cache, *lexicon_parts(options.lexicon), options.weights]
    paths = [Path(name).expanduser().absolute() for name in named if isinstance(name, str | os.PathLike)]
    return {path: (path.stat().st_size, path.stat().st_mtime_ns) for path in paths if path.exists()}
