"""These only look at settings: nothing is built and nothing is sent."""

from pathlib import Path

import pytest

from kbcoref.cache_build.request import Request
from kbcoref.errors import UsageError

LOCAL = "http://127.0.0.1:1/"


def request(**settings):
    return Request(Path("cache.db"), **settings)


def test_naming_a_source_keeps_the_names_from_all_others():
    assert all(request(top=1).endpoints())
    assert request(top=1, dumps=[Path("d")]).endpoints() == (None, None)
    assert [one and one.url for one in request(top=1, sparql=LOCAL).endpoints()] == [LOCAL, None]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "what to build"),
        ({"top": 1}, "--contact"),
        ({"top": 1, "wikipedia": LOCAL}, "--sparql"),
        ({"top": 1, "sparql": "127.0.0.1/query"}, "no web address"),
        ({"top": 1, "sparql": ""}, "no web address"),
        ({"min_sitelinks": 3}, "--dump"),
        ({"dumps": [Path("d")], "sparql": LOCAL}, "what to ask"),
    ],
)
def test_a_wrong_call_is_explained(settings, message):
    with pytest.raises(UsageError, match=message):
        request(**settings).check()
