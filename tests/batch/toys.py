"""Tasks that need no model, in a module that workers can import."""

import os
import signal
import time
from pathlib import Path

from kbcoref.errors import InputError, ModelError
from kbcoref.inputs import InputDocument


def documents(*texts):
    return [InputDocument(f"d{number}", text) for number, text in enumerate(texts)]


def shout(options):
    return obey


def obey(document):
    """Give the text in capitals, after doing what it says."""
    order, _, argument = document.text.partition(" ")
    if order == "die" or (order == "die-once" and not Path(argument).exists()):
        if argument:
            Path(argument).touch()
        os.kill(os.getpid(), signal.SIGKILL)
    if order == "touch":
        Path(argument).touch()
    while order == "await" and not Path(argument).exists():
        time.sleep(0.01)
    if order == "refuse":
        raise InputError("it is too odd.")
    if order == "crash":
        raise KeyError("odd")
    return document.text.upper()


def no_model(options):
    raise ModelError("There is no such model.")


class Inspect:
    """Says how the worker was set up."""

    made = 0

    def __init__(self, options):
        Inspect.made += 1
        self.options = options

    def __call__(self, document):
        from threadpoolctl import threadpool_info

        threads = {library["num_threads"] for library in threadpool_info()}
        return {"pid": os.getpid(), "made": Inspect.made, "threads": threads, "options": self.options}


def read_files(options):
    """Says where the worker found the user's files, and what they hold."""
    paths = [options.cache, options.lexicon, options.weights, options.parser / "ner/model"]
    return lambda document: [(path.resolve(), path.read_bytes()) for path in paths]
