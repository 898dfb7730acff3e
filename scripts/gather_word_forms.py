"""Write the dictionary that lemmas are looked up in, from WordNet's files."""

from __future__ import annotations

import argparse
import gzip
import json
from pathlib import Path
from typing import Any

from kbcoref.cache_build.sources.wordnet import DEBIAN_FOLDER
from kbcoref.english.lemmas import WORD_FORMS


def forms_of(folder: Path, part: str) -> dict[str, Any]:
    def rows(name: str) -> list[list[str]]:
        """Those of single words. The licence's lines begin with a space."""
        lines = (folder / name).read_text(encoding="utf-8").splitlines()
        return [row for line in lines if line[0] != " " and "_" not in (row := line.split())[0]]

    return {
        "words": " ".join(row[0] for row in rows(f"index.{part}")),
        "exceptions": {form: lemmas for form, *lemmas in rows(f"{part}.exc")},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", nargs="?", type=Path, default=DEBIAN_FOLDER)
    folder = parser.parse_args().wordnet
    forms = {part: forms_of(folder, part) for part in ("noun", "verb", "adj", "adv")}
    WORD_FORMS.write_bytes(gzip.compress(json.dumps(forms).encode(), mtime=0))


if __name__ == "__main__":
    main()
