"""A program that unpacks one conda package: `download.py CHANNEL SPEC FOLDER`.

Progress goes to standard error, and the reason for a failure to standard output.
"""

from __future__ import annotations

import asyncio
import hashlib
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

_TIMEOUT_SECONDS = 1500


@dataclass
class _CountingWriter:
    file: BinaryIO
    advance: Callable[[int], None]

    def write(self, data: bytes) -> int:
        self.advance(len(data))
        return self.file.write(data)


async def download(channel: str, spec: str, folder: Path) -> None:
    from rattler import Gateway
    from rattler.networking import Client
    from rattler.package_streaming import download_to_writer, extract
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress

    client = Client(timeout=_TIMEOUT_SECONDS)
    with Progress(BarColumn(), DownloadColumn(), console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=None)
        found = await Gateway(folder / "index", client=client).query(
            [channel], ["noarch"], [spec], recursive=False, channel_relations="disabled"
        )
        record = max((record for records in found for record in records), default=None)
        if record is None:
            raise LookupError(f"it has no {spec}")
        progress.update(task, total=record.size)
        archive = folder / ("archive.conda" if record.url.endswith(".conda") else "archive.tar.bz2")
        with archive.open("wb") as file:
            writer = _CountingWriter(file, lambda count: progress.advance(task, count))
            await download_to_writer(client, record.url, writer)
    with archive.open("rb") as file:
        if hashlib.file_digest(file, "sha256").digest() != record.sha256:
            raise ValueError("the download does not match its checksum")
    extract(archive, folder / "package")


def main() -> None:
    status = 1
    try:
        channel, spec, folder = sys.argv[1:]
        asyncio.run(download(channel, spec, Path(folder)))
        status = 0
    except Exception as error:  # rattler has no common base for its errors
        print(" ".join(str(error).split())[:300] or type(error).__name__)
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)  # an ordinary exit can crash in rattler's threads


if __name__ == "__main__":
    main()
