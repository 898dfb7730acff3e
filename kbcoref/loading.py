"""Load what a set of options names, and tell when its files have changed."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from kbcoref.options import Options

if TYPE_CHECKING:
    from kbcoref.pipeline import Pipeline


def load_pipeline(options: Options) -> Pipeline:
    """With its models loaded, so that a wrong one fails now and forked workers share them."""
    from kbcoref.pipeline import Pipeline

    pipeline = Pipeline(options)
    _ = pipeline.ranker, pipeline.parser
    return pipeline


def file_stamps(options: Options) -> dict[Path, tuple[int, int]]:
    """The size and time of each file of the user's that these options read."""
    from kbcoref.knowledge.store.location import find_user_cache

    named = [find_user_cache(options.cache) if options.knowledge else None, options.lexicon, options.weights]
    paths = [Path(name).expanduser().absolute() for name in named if isinstance(name, str | os.PathLike)]
    return {path: (path.stat().st_size, path.stat().st_mtime_ns) for path in paths if path.exists()}
