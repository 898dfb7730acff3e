"""What import-linter cannot check of the layout."""

import ast
import inspect
from pathlib import Path

import kbcoref
from kbcoref.cli import common
from kbcoref.component import FASTCOREF_KEYS, make_component
from kbcoref.options import USER_OPTIONS

ROOT = Path(kbcoref.__file__).parent
SOURCES = {path.relative_to(ROOT): path.read_text(encoding="utf-8") for path in ROOT.rglob("*.py")}
ATTRIBUTES = {
    "number",
    "person",
    "gender",
    "animacy",
    "entity_type",
    "categories",
    "collective",
    "name_group",
}


def test_only_linking_writes_a_mentions_attributes():
    writers = {
        path.parts[0]
        for path, source in SOURCES.items()
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if node.attr in ATTRIBUTES and ast.unparse(node.value) != "self"
    }
    assert writers == {"linking"}


def test_the_three_interfaces_offer_the_same_options():
    keywords = inspect.signature(kbcoref.Resolver).parameters
    assert {
        name: keywords[name].default for name in keywords.keys() - {"workers", "scheduler", "corrections"}
    } == USER_OPTIONS
    assert {
        name: default for name, (_, default, _) in common._OPTIONS.items()
    }.items() <= USER_OPTIONS.items()
    assert inspect.signature(make_component).parameters.keys() ^ USER_OPTIONS.keys() == {
        "nlp",
        "name",
        "parser",
        "store",
        *FASTCOREF_KEYS,
    }
