"""A base model small enough to make on the spot, in the files that the hub would give."""

import string
from importlib.util import find_spec

import numpy as np
from tokenizers import Tokenizer, models, pre_tokenizers

from kbcoref.encoder.base_files import read_file
from kbcoref.encoder.bases import PARAMETERS_FILE, TOKENIZER_FILE, Base
from kbcoref.encoder.glances import glances
from kbcoref.encoder.passage import CASE, CUE_ROWS, SPACE_AFTER, Passage, cases
from tests.support import require

WIDTH, LAYERS, MARKS = 48, 4, ("[CLS]", "[SEP]", "[UNK]")
WORDS = "ann met bo at the old mill and she gave him its key".split() * 4


def passage(words=WORDS):
    cues = np.zeros((len(words), 4), np.uint8)
    cues[:, CASE], cues[:, SPACE_AFTER] = cases(words), 1
    return Passage(list(words), cues)


def tokenizer():
    pieces = [*MARKS, *string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
    made = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(pieces)}, unk_token="[UNK]"))
    made.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    made.add_special_tokens(list(MARKS))
    return made.to_str()


def base(sha256=None):
    return Base(
        "toy/toy", sha256 or {}, LAYERS, WIDTH, 12, 4, 1e-5, "", 0, MARKS, 64, 16, ((1, 2), (3, 0)), ((3, 0),)
    )


def write_base(folder):
    require(find_spec("safetensors"), "needs the extra [accurate]")
    from safetensors.numpy import save_file

    shapes = {
        "embeddings.word_embeddings": (55, WIDTH),
        "embeddings.position_embeddings": (64, WIDTH),
        "embeddings.token_type_embeddings": (1, WIDTH),
        "embeddings.LayerNorm": (WIDTH,),
    }
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        for name in ("self.query", "self.key", "self.value", "output.dense"):
            shapes[f"{layer}.attention.{name}"] = WIDTH, WIDTH
        shapes[f"{layer}.intermediate.dense"], shapes[f"{layer}.output.dense"] = (96, WIDTH), (WIDTH, 96)
        shapes[f"{layer}.attention.output.LayerNorm"] = shapes[f"{layer}.output.LayerNorm"] = (WIDTH,)
    chance, arrays = np.random.default_rng(0), {}
    for name, shape in shapes.items():
        arrays[f"{name}.weight"] = chance.normal(len(shape) == 1, 0.1, shape).astype(np.float32)
        arrays[f"{name}.bias"] = chance.normal(0, 0.1, shape[0]).astype(np.float32)
    folder.mkdir()
    save_file(arrays, folder / PARAMETERS_FILE)
    (folder / TOKENIZER_FILE).write_text(tokenizer())
    return base({path.name: read_file(base(), path)[1] for path in folder.iterdir()})


def changes(seed=0):
    chance = np.random.default_rng(seed)
    shapes = {"3.mix.down": (WIDTH, 2), "3.mix.up": (2, WIDTH), "output": (WIDTH, 8), "output.bias": 8}
    shapes |= {"output.mean": WIDTH, "output.scale": WIDTH, "cues": (CUE_ROWS, WIDTH)}
    return {name: chance.normal(0, 0.3, shape).astype(np.float32) for name, shape in shapes.items()}


def pairs(count=len(WORDS)):  # noqa: B008
    """Each word as a mention, with the three before it."""
    anaphor = np.repeat(np.arange(3, count), 3)
    tokens = np.column_stack([np.arange(count), (np.arange(count) - 1).clip(0)])
    return glances(tokens, anaphor, anaphor - np.tile([1, 2, 3], count - 3))
