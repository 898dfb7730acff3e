"""The manual's links lead somewhere, and its examples work as they are written."""

import re
import shlex
from pathlib import Path

import pytest
import spacy
import typer

import kbcoref
from kbcoref.cli import app, main
from kbcoref.spacy_model.loading import MEDIUM_MODEL
from tests.support import medium_model

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# A command that has one of these needs a server, a download or a file, so only its options are checked.
NOT_RUN = {"--scheduler", "--parser", "--cache", "--weights", "--corrections", "accurate", "call.jsonl"}

# Its examples build on each other, so they are run in order.
WALKED = ROOT / "docs" / "graph-and-index.md"

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    return [code for language, code in FENCED.findall(page.read_text("utf-8")) if language in languages]


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands(page):
    """The arguments of each call of kbcoref, and the output that is shown under it."""
    for block in blocks(page, "sh", "console"):
        block = block.replace("\\\n", " ")
        for line in re.findall(r"^kbcoref (.*)", block, re.MULTILINE):
            yield shlex.split(line, comments=True), ""
        for line, shown in re.findall(r"^\$ kbcoref (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            yield shlex.split(line, comments=True), shown


@pytest.fixture(autouse=True)
def readers_folder(tmp_path, monkeypatch):
    """The files that the examples speak of, and the spaCy model under its own name."""
    monkeypatch.chdir(tmp_path)
    Path("articles").mkdir()
    for name in ("article.txt", "story.txt", "articles/a.txt", "articles/b.txt"):
        Path(name).write_text("Ann opened the shop. She was tired.")
    Path("names.csv").write_text("name,gender\nAnn,female\n")
    load = spacy.load
    monkeypatch.setattr(
        spacy,
        "load",
        lambda name, **how: load(medium_model() if name == MEDIUM_MODEL else name, **how),
    )


@each_page
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python") and page != WALKED], ids=lambda page: page.name
)
def test_python_examples_give_the_values_in_their_comments(page):
    names = {"kbcoref": kbcoref}
    for block in blocks(page, "python"):
        run_python(block, names)


def run_python(block, names):
    exec(block, names)
    for expression, value in re.findall(
        r"^([^\s=]+)  # (\".*\"|'.*?'|\[.*\]|\w+\(.*\))", block, re.MULTILINE
    ):
        assert repr(eval(expression, names)) == value


def test_a_folder_becomes_a_store_that_is_added_to_mended_and_joined_to_an_index(capsys):
    page, names = WALKED.read_text("utf-8"), {}
    for name, text in re.findall(r"^\| `(\w+/\w\.txt)` \| (.*) \|$", page, re.MULTILINE):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    Path("decisions.json").write_text(blocks(WALKED, "json")[0])
    for language, block in FENCED.findall(page):
        if language == "python":
            run_python(block, names)
        for line in block.splitlines() if language == "sh" else ():
            with pytest.raises(SystemExit) as exit:
                main(shlex.split(line)[1:])
            assert exit.value.code == 0, capsys.readouterr().err
    with kbcoref.EntityStore("graph.db") as store:
        # The dentist was removed and came back, and his id with him.
        assert {mention.document for mention in store.entity("local:tom-reeve").mentions} == {"b.txt"}
        assert "d.txt" not in {mention.document for mention in store.entity("local:ilse-brandt").mentions}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(commands(page)) and page != WALKED], ids=lambda page: page.name
)
def test_shell_examples(page, capsys):
    for arguments, shown in commands(page):
        command, rest = typer.main.get_command(app), arguments
        while hasattr(command, "commands") and rest[0] in command.commands:
            command, rest = command.commands[rest[0]], rest[1:]
        options = {"--help", *(name for parameter in command.params for name in parameter.opts)}
        assert {word for word in rest if word.startswith("--")} <= options, arguments
        if arguments[0] in ("resolve", "entities") and NOT_RUN.isdisjoint(arguments):
            with pytest.raises(SystemExit) as exit:
                main(arguments)
            printed = capsys.readouterr()
            assert exit.value.code == 0, printed.err
            assert not shown or printed.out.split() == shown.split()
