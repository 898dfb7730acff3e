"""Write a file whole or not at all."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def drafted(target: str | os.PathLike[str]) -> Iterator[Path]:
    """A path to write to, which takes the target's place if the block ends well.

    The draft has the target's name, in a hidden folder that is removed with whatever else was put there.
    """
    real = Path(target).resolve()  # a symbolic link stays one
    with tempfile.TemporaryDirectory(prefix=".kbcoref-", dir=real.parent) as folder:
        draft = Path(folder, real.name)
        yield draft
        put_in_place(draft, real)


def put_in_place(draft: Path, target: Path) -> None:
    """By one rename, once the bytes are on the disk, so that a crash leaves the old file or the new."""
    with draft.open("r+b") as stream:
        os.fsync(stream.fileno())
    if target.exists():
        shutil.copymode(target, draft)
    draft.replace(target)
