"""Train the shipped reader, and the weights of both engines, from the public base models.

Every step keeps its result in the work folder, so a stopped run carries on. It uses a GPU if there is one.
"""

from __future__ import annotations

import argparse
import os
from pathlib import Path

import torch
from shipped.heads import HeadsRun
from shipped.run import Run
from shipped.short_run import ShortRun


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--work", type=Path, default=Path(__file__).parent.parent / "build/training")
    parser.add_argument("--parser", default="en_core_web_trf", help="the spaCy model that teaches the reader")
    parser.add_argument("--scale", type=float, default=1, help="a share of the epochs, for a shorter run")
    parser.add_argument(
        "--start-from", type=Path, help="make a short run from the hybrid.npz and accurate.npz in this folder"
    )
    parser.add_argument("--heads", action="store_true", help="train only the networks that link")
    parser.add_argument("--seed", type=int, default=0, help="of the texts that those two runs draw")
    arguments = parser.parse_args()
    # Asking in the usual way would start CUDA here, and then the workers could not.
    os.environ["PYTORCH_NVML_BASED_CUDA_CHECK"] = "1"
    device = "cuda" if torch.cuda.is_available() else "cpu"
    settings = arguments.data, arguments.work, arguments.parser, device, arguments.scale
    if arguments.heads:
        HeadsRun(*settings, seed=arguments.seed).ship()
    elif arguments.start_from is None:
        Run(*settings).ship()
    else:
        ShortRun(*settings, start=arguments.start_from, seed=arguments.seed).ship()


if __name__ == "__main__":
    main()
