import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from kbcoref.cli import app

REFERENCE = Path(__file__).parents[2] / "docs" / "command-line.md"


def commands(group, prefix="kbcoref"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


COMMANDS = dict(commands(typer.main.get_command(app)))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_has_help_and_is_in_the_reference(name):
    sections = dict(re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", REFERENCE.read_text("utf-8"), re.MULTILINE))
    assert COMMANDS[name].help
    for parameter in COMMANDS[name].params:
        assert parameter.help, parameter.name
        for option in (option for option in parameter.opts if option.startswith("--")):
            assert re.search(rf"`{option}[ `]", sections[name] + sections["Shared options"]), option


def test_the_reference_names_no_option_that_is_gone():
    real = {
        option for command in COMMANDS.values() for parameter in command.params for option in parameter.opts
    }
    assert set(re.findall(r"`(--[a-z-]+)", REFERENCE.read_text("utf-8"))) <= real | {"--help", "--version"}


@pytest.mark.parametrize("arguments", [["--help"], ["resolve", "--help"]])
def test_help_loads_neither_spacy_nor_numpy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "kbcoref", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded and not loaded & {"spacy", "numpy"}
