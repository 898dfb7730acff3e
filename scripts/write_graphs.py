"""Write the graphs of the shipped encoders, and of those in the weights of earlier releases."""

from __future__ import annotations

from pathlib import Path

from shipped.graphs import ship_graph

from kbcoref.encoder.joining import joined
from kbcoref.ranker.weights import load_weights, shipped_path

RELEASED = Path(__file__).parent.parent / "tests/released/weights"


def main() -> None:
    for engine in ("hybrid", "accurate"):
        for path in (shipped_path(engine), *RELEASED.rglob(f"{engine}.npz")):
            if encoder := load_weights(engine, path).encoder:
                ship_graph(encoder.base, joined(encoder))


if __name__ == "__main__":
    main()
