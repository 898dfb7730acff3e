"""Read the headers of older formats of weights as the current one."""

from __future__ import annotations

import json
from importlib.resources import files
from typing import Any


def from_format_1(header: dict[str, Any]) -> dict[str, Any]:
    """Format 1 named sieves and rules, and listed no inputs. `format_1.json` says what they were."""
    then = json.loads(files(__package__).joinpath("format_1.json").read_text(encoding="utf-8"))
    families = then["families"]

    def renamed(value: str) -> str:
        sieve, _, rule = value.partition(" ")
        return f"{families[sieve]}/{rule}" if rule else families[sieve]

    vocabulary = dict(header["vocabulary"])
    for field in ("linked by", "antecedent for"):
        vocabulary[field] = {value and renamed(value): row for value, row in vocabulary[field].items()}
    return {**header, "format": 2, "vocabulary": vocabulary, "inputs": then["inputs"]}
