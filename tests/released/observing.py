"""What a user can see of the interface, as plain data.

Each JSON file here holds what they returned for its release. It is a promise: never record it again.
"""

import inspect
import json
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import pytest
import typer

import kbcoref
from kbcoref.cli import app, main

HERE = Path(__file__).parent
RELEASES = ("0.1.0", "0.2.0")
STORY = "Britain raised taxes. The country says that it has a surplus. Ann Lee said that she agreed."
CORPUS = [
    {
        "doc_key": "taxes",
        "sentences": [["Britain", "raised", "taxes", "."], ["The", "country", "is", "calm", "."]],
        "clusters": [[[0, 0], [4, 5]]],
    },
    {
        "doc_key": "shop",
        "sentences": [["Mary", "opened", "the", "shop", "."], ["She", "liked", "it", "."]],
        "clusters": [[[0, 0], [7, 7]], [[2, 3], [5, 5]]],
    },
]
JSON_COMMANDS = {
    "resolve": ["resolve", "--text", STORY, "--to", "json"],
    "score": ["score", "{corpus}", "{corpus}", "--json"],
    "evaluate": ["evaluate", "{corpus}", "--by-sieve", "--errors", "--json"],
    "compare": ["compare", "{corpus}", "--cache", "{cache}", "--engine", "sieves", "--json"],
    "cache lookup": ["cache", "lookup", "Brightvat", "--cache", "{cache}", "--json"],
    "cache info": ["cache", "info", "--cache", "{cache}", "--json"],
}


def promised(topic, release="0.1.0"):
    return json.loads((HERE / f"{release}.json").read_text(encoding="utf-8"))[topic]


def each_promised(topic):
    """For `parametrize`: the name and the value of each of a topic's items, in each release."""
    return [
        pytest.param(name, value, id=f"{release} {name}")
        for release in RELEASES
        for name, value in promised(topic, release).items()
    ]


def run(*arguments):
    """The output of a command that succeeds."""
    with redirect_stdout(StringIO()) as output:
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as end:
            assert not end.code, arguments
    return output.getvalue()


def commands(command=None, name="kbcoref"):
    """For each command, how each option is spelled and used. Arguments go by their position."""
    command = command or typer.main.get_command(app)
    found = {name: {}}
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    for parameter in command.params:
        spellings = [f"argument {arguments.index(parameter)}"] if parameter in arguments else parameter.opts
        for spelling in spellings:
            found[name][spelling] = {
                "flag": getattr(parameter, "is_flag", False),
                "repeats": parameter.multiple or parameter.nargs == -1,
                "required": parameter.required,
            }
    for word, inner in getattr(command, "commands", {}).items():
        found |= commands(inner, f"{name} {word}")
    return found


def signatures():
    """The parameters of everything public that can be called: a result's fields are among them."""
    public = {name: getattr(kbcoref, name) for name in kbcoref.__all__ if name != "KbcorefError"}
    public |= {
        f"Resolver.{name}": getattr(kbcoref.Resolver, name) for name in ("resolve", "pipe", "__call__")
    }
    return {
        name: {
            parameter.name: {
                "kind": parameter.kind.name,
                "position": position if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else None,
                "default": None if parameter.default is parameter.empty else repr(parameter.default),
            }
            for position, parameter in enumerate(inspect.signature(value).parameters.values())
        }
        for name, value in public.items()
    }


def json_fields(command, folder, cache):
    """The path to every field of a command's JSON, such as "chains[].mentions[].start"."""
    corpus = folder / "corpus.jsonl"
    corpus.write_text("".join(f"{json.dumps(document)}\n" for document in CORPUS))
    output = run(*(word.format(corpus=corpus, cache=cache) for word in JSON_COMMANDS[command]))
    return sorted(set(_paths(json.loads(output))))


def _paths(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}".lstrip(".")
            yield from _paths(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from _paths(inner, f"{path}[]")


def links(result):
    """Each chain of two or more mentions, as [start, text] pairs."""
    return [
        [[mention.start, mention.text] for mention in chain.mentions]
        for chain in result.chains
        if len(chain.mentions) > 1
    ]
