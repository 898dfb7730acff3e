"""Train the table of subwords' meanings: a kind of thing should lie near what is said of it.

It starts from the small encoder's own table, and learns from WordNet's definitions and relations, from the
sentences of Wikipedia, and from half of examples/kinds.tsv. The other half measures it, and shows the
ranker how it does on words that it was not taught.
"""

from __future__ import annotations

import argparse
import random
import re
from collections.abc import Iterator
from itertools import accumulate, chain
from pathlib import Path

import numpy as np
import torch
from shipped.corpora import read_lines
from shipped.kinds import Kind, read_kinds
from tokenizers import Tokenizer
from torch.nn import functional

from kbcoref.archives import save_arrays
from kbcoref.cache_build.sources.wordnet import open_wordnet
from kbcoref.encoder.base_files import TOKENIZER, read_base
from kbcoref.encoder.bases import E5_SMALL
from kbcoref.english.lemmas import lemma
from kbcoref.english.words import FUNCTION_WORDS
from kbcoref.knowledge.meanings import TABLE

Pair = tuple[str, str]

WIDTH, STEPS, BATCH, SHARPNESS = 128, 600, 768, 12
# Of the narrowing, and of each row's own change.
RATES = (1e-3, 1.5e-2)
# Of the pairs in a step.
SHARES = {"agents": 0.22, "senses": 0.33, "sentences": 0.35, "articles": 0.06, "kinds": 0.04}
_DEFINITION = re.compile(
    r"\b(?:is|was) an? ((?:[\w-]+,? ){0,6}?[a-z-]+)(?= (?:in|of|from|who|that|based|by|for)\b|\.)"
)


def content(text: str) -> list[str]:
    """Its common words, in the forms that a parse would give."""
    words = (word for word in re.findall(r"\b[a-z][a-z]+", text) if word not in FUNCTION_WORDS)
    return [
        lemma(word, "VBD" if word.endswith(("ed", "ing")) else "NNS" if word[-1] == "s" else "")
        for word in words
    ]


def wordnet_pairs() -> Iterator[tuple[str, Pair]]:
    for sense in open_wordnet().all_synsets():
        words = [name.replace("_", " ") for name in sense.lemma_names() if name.islower()]
        if not words or (sense.lexname() in ("noun.plant", "noun.animal") and " " in words[0]):
            continue
        group = "agents" if sense.lexname() in ("noun.person", "noun.group") else "senses"
        related = [*sense.hypernyms(), *sense.topic_domains()]
        related += [form.synset() for word in sense.lemmas() for form in word.derivationally_related_forms()]
        others = [*words, *(other.lemma_names()[0].replace("_", " ") for other in related)]
        definition = " ".join(content(sense.definition()))
        for word in words[:3]:
            yield from [(group, (word, definition))] * 2
            yield from ((group, (word, other)) for other in others[:6] if other != word)


def wikipedia_pairs(folder: Path, chance: random.Random) -> Iterator[tuple[str, Pair]]:
    for path in sorted(folder.glob("wikipedia-*.jsonl.gz")):
        for article in read_lines(path):
            sentences = re.split(r"(?<=[a-z]\.)\s+", article["text"])
            defined = _DEFINITION.search(sentences[0])
            for number, words in enumerate(map(content, sentences)):
                if defined and 0 < number < 15 and words:
                    yield "articles", (defined[1], " ".join(words))
                for word in chance.sample(words, min(len(words) // 3, 4)):
                    yield "sentences", (word, " ".join([other for other in words if other != word][:16]))


def kind_pairs(kinds: list[Kind]) -> Iterator[Pair]:
    for kind in kinds:
        said = [*kind.descriptions, *(" ".join(content(f"{a.base} {a.rest}")) for a in kind.activities)]
        yield from ((kind.noun, words) for words in said)


class Table:
    def __init__(self) -> None:
        arrays = read_base(E5_SMALL)
        self.tokenizer = Tokenizer.from_str(arrays[TOKENIZER].tobytes().decode())
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True
        base = torch.tensor(arrays["pieces"] - arrays["pieces"].mean(axis=0))
        self._base = base / base.std()
        narrowing = torch.linalg.svd(self._base, full_matrices=False).Vh[:WIDTH].T
        # What the narrowing learns helps every subword, also those that the pairs hold seldom.
        self.narrowing = (narrowing / (self._base @ narrowing).std()).contiguous().requires_grad_()
        self.changes = torch.zeros(len(base), WIDTH, requires_grad=True)

    def of(self, texts: list[str]) -> torch.Tensor:
        ids = [found.ids for found in self.tokenizer.encode_batch_fast(texts, add_special_tokens=False)]
        rows, offsets = (
            torch.tensor(list(chain(*ids))),
            torch.tensor(list(accumulate(map(len, ids[:-1]), initial=0))),
        )
        base, changes = (
            functional.embedding_bag(rows, t, offsets, mode="sum") for t in (self._base, self.changes)
        )
        return functional.normalize(base @ self.narrowing + changes)

    def cosines(self, pairs: list[Pair]) -> torch.Tensor:
        one, other = (self.of(list(side)) for side in zip(*pairs, strict=True))
        return one @ other.T

    def save(self) -> None:
        rows = (self._base @ self.narrowing + self.changes).detach().numpy()
        steps = np.abs(rows).max(axis=1) / 63
        tokenizer = np.frombuffer(self.tokenizer.to_str().encode(), np.uint8)
        table = np.rint(rows / steps[:, None]).astype(np.int8)
        save_arrays(TABLE, {"table": table, "steps": steps, "tokenizer": tokenizer})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    chance, kinds = random.Random(0), read_kinds()
    groups: dict[str, list[Pair]] = {name: [] for name in SHARES}
    for group, pair in chain(
        wordnet_pairs(), wikipedia_pairs(parser.parse_args().data / "corpora/text", chance)
    ):
        groups[group].append(pair)
    groups["kinds"], unseen = list(kind_pairs(kinds[::2])), list(kind_pairs(kinds[1::2]))
    table = Table()
    optimizer = torch.optim.Adam([{"params": [table.narrowing]}, {"params": [table.changes]}], fused=True)
    for step in range(STEPS + 1):
        if step % 100 == 0:
            cosines = table.cosines(unseen).detach()
            right = (cosines.diagonal() > cosines).float().mean()
            print(f"Step {step}: the right kind beats another {right:.1%} of the time.", flush=True)
        for own, rate in zip(optimizer.param_groups, RATES, strict=True):
            own["lr"] = rate * (1 - step / STEPS)
        pairs = [p for name, share in SHARES.items() for p in chance.sample(groups[name], int(share * BATCH))]
        scores, right = SHARPNESS * table.cosines(pairs), torch.arange(len(pairs))
        optimizer.zero_grad()
        (functional.cross_entropy(scores, right) + functional.cross_entropy(scores.T, right)).backward()
        optimizer.step()
    table.save()


if __name__ == "__main__":
    main()
