"""The accurate engine's view of a text: a frozen RoBERTa's states, and where some of its heads look."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np

from kbcoref.errors import ModelError
from kbcoref.options import StrPath

DEFAULT_ENCODER = "FacebookAI/roberta-base"
LAYERS = 9
WIDTH = 768
# How many words back attention is kept.
REACH = 128

# The (layer, head) pairs that most often look from a mention to its antecedent in OntoGUM train, and back.
_LOOKING_BACK = (
    (2, 4), (3, 4), (4, 9), (4, 11), (5, 4), (5, 6), (6, 2), (6, 7), (6, 9), (6, 10), (7, 9), (8, 6),
)  # fmt: skip
_LOOKING_AHEAD = ((1, 6), (3, 8), (4, 8), (4, 9), (5, 0), (5, 6), (6, 8), (7, 4))
HEADS = len(_LOOKING_BACK) + len(_LOOKING_AHEAD)

_WINDOW = 510
_LEFT_CONTEXT = 110
_PIECES_PER_WORD = 12
_FAINTEST = 10.0  # attention below e**-10 counts as none
_NO_SPACE_BEFORE = frozenset(". , ; : ! ? ) ] % - / n't ' 's 'm 're 've 'll 'd".split())
_NO_SPACE_AFTER = frozenset("( [ $ - /".split())


@dataclass(slots=True)
class Encoding:
    # One row of WIDTH for each word.
    states: np.ndarray
    # [word, distance - 1, head]: log attention between a word and an earlier one, scaled to a byte.
    attention: np.ndarray


class Encoder:
    def __init__(self, name: StrPath | None = None) -> None:
        self._tokenizer, self._model = _load(str(name or DEFAULT_ENCODER))

    def __call__(self, words: list[str]) -> Encoding:
        encoding = Encoding(
            np.zeros((len(words), WIDTH), np.float16), np.zeros((len(words), REACH, HEADS), np.uint8)
        )
        if words:
            encoded = self._tokenizer(list(_spaced(words)), add_special_tokens=False, verbose=False)
            pieces = [ids[:_PIECES_PER_WORD] or [self._tokenizer.unk_token_id] for ids in encoded.input_ids]
            for first, new, stop in _windows([len(ids) for ids in pieces]):
                self._encode_window(pieces[first:stop], first, new, encoding)
        return encoding

    def _encode_window(self, pieces: list[list[int]], first: int, new: int, encoding: Encoding) -> None:
        import torch

        ids = [
            self._tokenizer.cls_token_id,
            *(i for word in pieces for i in word),
            self._tokenizer.sep_token_id,
        ]
        with torch.inference_mode():
            output = self._model(torch.tensor([ids]), output_attentions=True)
        sizes = np.array([len(word) for word in pieces])
        starts = np.cumsum(sizes) - sizes
        states = np.add.reduceat(output.last_hidden_state[0, 1:-1].numpy(), starts) / sizes[:, None]
        skip, stop = new - first, first + len(pieces)
        encoding.states[new:stop] = states[skip:]

        later = np.arange(skip, len(pieces))[:, None]
        earlier = later - np.arange(1, REACH + 1)
        for column, (layer, head) in enumerate(_LOOKING_BACK + _LOOKING_AHEAD):
            weights = output.attentions[layer][0, head, 1:-1, 1:-1].numpy()
            weights = np.add.reduceat(np.add.reduceat(weights, starts, axis=1), starts) / sizes[:, None]
            if column >= len(_LOOKING_BACK):
                weights = weights.T
            band = np.where(earlier >= 0, weights[later, earlier.clip(0)], 0)
            scaled = 1 + np.log(band + 1e-9) / _FAINTEST
            encoding.attention[new:stop, :, column] = scaled.clip(0, 1) * 255


def _load(name: str) -> tuple[Any, Any]:
    if find_spec("torch") is None or find_spec("transformers") is None:
        raise ModelError(
            "The accurate engine needs PyTorch and Transformers. Install kbcoref with its extra [accurate]."
        )
    try:
        try:
            # Once it has been fetched, resolving must not touch the network.
            return _from_pretrained(name, fetch=False)
        except (OSError, ValueError):
            return _from_pretrained(name, fetch=True)
    except (OSError, ValueError) as error:
        raise ModelError(
            f"Cannot load the encoder {name}: {str(error).splitlines()[0]} "
            f"Offline, download {DEFAULT_ENCODER} elsewhere and name its folder with --encoder."
        ) from error


def _from_pretrained(name: str, fetch: bool) -> tuple[Any, Any]:
    from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

    with ExitStack() as restore:
        # It would report each layer that we leave out, and draw a bar when there is nothing to wait for.
        restore.callback(logging.set_verbosity, logging.get_verbosity())
        logging.set_verbosity_error()
        if not fetch and logging.is_progress_bar_enabled():
            restore.callback(logging.enable_progress_bar)
            logging.disable_progress_bar()
        config = AutoConfig.from_pretrained(name, local_files_only=not fetch)
        if config.model_type != "roberta" or config.hidden_size != WIDTH:
            raise ModelError(f"{name} is not a copy of {DEFAULT_ENCODER}. Name one as the encoder.")
        config.num_hidden_layers = LAYERS
        model = AutoModel.from_pretrained(
            name,
            config=config,
            local_files_only=not fetch,
            attn_implementation="eager",
            add_pooling_layer=False,
        )
        return AutoTokenizer.from_pretrained(name, local_files_only=not fetch), model.eval()


def _spaced(words: list[str]) -> Iterator[str]:
    """Each word with the space that print would put before it, however the input was spaced."""
    glued = quoted = False
    for word in words:
        closing = word == '"' and quoted
        yield word if glued or closing or word.lower() in _NO_SPACE_BEFORE else " " + word
        quoted ^= word == '"'
        glued = word in _NO_SPACE_AFTER or (word == '"' and quoted)


def _windows(sizes: list[int]) -> Iterator[tuple[int, int, int]]:
    """Word numbers (first, first new, stop) of windows that each repeat the end of the one before."""
    ends = np.cumsum([0, *sizes])
    new = 0
    while new < len(sizes):
        # The last window takes all the context that fits.
        context = max(_LEFT_CONTEXT, _WINDOW - (ends[-1] - ends[new]))
        first = int(np.searchsorted(ends, ends[new] - context))
        stop = int(np.searchsorted(ends, ends[first] + _WINDOW, side="right")) - 1
        yield first, new, stop
        new = stop
