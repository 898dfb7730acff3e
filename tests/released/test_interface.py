"""A later release may add to the interface, but may neither remove nor change any of it."""

import importlib
import pickle

import pytest
import spacy

import kbcoref
from tests.released import observing
from tests.released.observing import RELEASES, each_promised, promised
from tests.support import medium_model

PRONOUNS = ["salience", "stanford", "hobbs", "lappin-leass", "centering"]
SIEVES = (
    "discourse,exact-string,relaxed-string,precise-constructs,strict-head-a,strict-head-b,strict-head-c,"
    "proper-head,alias,relaxed-head,lexical-chain,pronouns"
)

# The breaks that the changelog gives an upgrade step for, with their new values.
CHANGED_DEFAULTS = {"min_confidence": 0.7}


@pytest.mark.parametrize(("command", "options"), each_promised("commands"))
def test_a_command_keeps_its_options(command, options):
    now = observing.commands()[command]
    for name, option in options.items():
        # To allow more is no break.
        assert now[name]["flag"] == option["flag"], name
        assert now[name]["repeats"] >= option["repeats"], name
    required = {name for name, option in now.items() if option["required"]}
    assert required <= {name for name, option in options.items() if option["required"]}


@pytest.mark.parametrize("form", ["pretty", "json", "text", "html", "e2e", "conll", "conllu"])
def test_an_output_format_keeps_its_name(form):
    assert "Britain" in observing.run(
        "resolve", "--text", observing.STORY, "--engine", "sieves", "--to", form
    )


@pytest.mark.parametrize(
    "options",
    [
        *({"pronouns": name} for name in PRONOUNS),
        {"sieves": SIEVES},
        {"engine": "sieves", "scheme": "ontonotes"},
        {"engine": "sieves", "scheme": "full"},
    ],
    ids=lambda options: str(list(options.values())[-1])[:20],
)
def test_a_choice_keeps_its_name(options):
    result = kbcoref.resolve("Mary opened the shop. She was tired.", **options)
    assert observing.links(result) == [[[0, "Mary"], [22, "She"]]]


@pytest.mark.parametrize("release", RELEASES)
def test_the_python_names_stay(release):
    assert set(promised("names", release)) <= set(kbcoref.__all__) <= set(dir(kbcoref))
    assert issubclass(kbcoref.KbcorefError, Exception)


@pytest.mark.parametrize(("name", "parameters"), each_promised("signatures"))
def test_a_signature_stays(name, parameters):
    now = observing.signatures()[name]
    changed = {key for key in parameters if now.get(key) != parameters[key]}
    assert changed <= CHANGED_DEFAULTS.keys()
    for key in changed:
        assert now[key] == parameters[key] | {"default": repr(CHANGED_DEFAULTS[key])}
    added = [now[key] for key in now if key not in parameters]
    assert all(new["default"] is not None or new["kind"].startswith("VAR_") for new in added)


def test_a_result_keeps_its_properties():
    result = kbcoref.resolve("Mary opened the shop. She was tired.", engine="sieves")
    assert result.resolved_text == "Mary opened the shop. Mary was tired."
    assert result.chains[0].mentions[1].span == (22, 25)
    assert "Mary" in result._repr_html_()
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize(("command", "fields"), each_promised("json"))
def test_the_json_fields_stay(command, fields, tmp_path, cache):
    assert set(fields) - set(observing.json_fields(command, tmp_path, cache)) == set()


@pytest.mark.parametrize(
    ("module", "name"),
    [
        # Named in entry points, and in pickled results and resolvers.
        ("kbcoref.cli", "main"),
        ("kbcoref.component", "make_component"),
        ("kbcoref.document", "Document"),
        ("kbcoref.resolver", "Resolver"),
    ],
)
def test_a_module_path_still_imports(module, name):
    assert hasattr(importlib.import_module(module), name)


@pytest.mark.parametrize("release", RELEASES)
def test_the_spacy_component_keeps_its_config_and_attributes(release):
    nlp = spacy.load(medium_model())
    config = promised("spacy_config", release)
    component = nlp.add_pipe("kbcoref", config=config)
    defaults = nlp.get_factory_meta("kbcoref").default_config
    assert {key: defaults[key] for key in config if defaults[key] != config[key]} == CHANGED_DEFAULTS

    doc = nlp("Ann lost her hat. She cried.", component_cfg={"kbcoref": {"resolve_text": True}})
    assert [(span.text, span.label_) for span in doc.spans["coref_clusters_1"]] == [
        ("Ann", "Ann"),
        ("her", "Ann"),
        ("She", "Ann"),
    ]
    assert doc._.coref_clusters == [[(0, 3), (9, 12), (18, 21)]]
    assert doc._.coref_names == ["Ann"]
    assert doc._.resolved_text == "Ann lost Ann's hat. Ann cried."
    assert isinstance(component.resolve(doc), kbcoref.Document)
