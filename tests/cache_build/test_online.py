"""Against the real Oxigraph and MediaWiki. A go-between adds only the faults that they cannot produce."""

import bz2
import gzip
import json
import re
import threading
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from kbcoref.cli import main
from kbcoref.errors import KbcorefError
from tests.cache_build import servers
from tests.cache_build.support import Built, item, page, wiki, write

AWKWARD = 'Bob "}" \\u0022 O\'Hare #1'
WD, PROP = "http://www.wikidata.org/entity/", "http://www.wikidata.org/prop/"

# What the slice lacks: a default label, a former office, a link to Wikipedia, an awkward name.
EXTRA = (
    item(900000001, ("Ida Wren", "mul"), alias=[AWKWARD, ("Idchen", "de")], P31="Q5", P39="Q11696")
    + "".join(
        f"<{WD}Q900000001> <{PROP}P39> <{WD}statement/Q900000001-{rank}> .\n"
        f"<{WD}statement/Q900000001-{rank}> <{PROP}statement/P39> <{WD}{office}> .\n"
        f"<{WD}statement/Q900000001-{rank}> <http://wikiba.se/ontology#rank> "
        f"<http://wikiba.se/ontology#{rank}Rank> .\n"
        for office, rank in [("Q30185", "Normal"), ("Q116", "Deprecated")]
    )
    + f"<https://en.wikipedia.org/wiki/Ida_Wren_(pilot)> <http://schema.org/about> <{WD}Q900000001> .\n"
    "<https://en.wikipedia.org/wiki/Ida_Wren_(pilot)> <http://schema.org/isPartOf> "
    "<https://en.wikipedia.org/> .\n"
)
SAMPLE_PAGES = ["Redd Kross", "Marian Breland Bailey", "Dahlak SC"]
OWN_PAGES = [
    page("AOL", "'''AOL''' is a firm.<!--prop wikibase_item=Q27585-->[[Category:Stubby things]]"),
    page("Category:Stubby things", "__HIDDENCAT__", namespace=14),
    page("AOL LLC", redirect="AOL"),
    page("AOL Radio", redirect="AOL#Products"),
    page("Ida Wren (pilot)", "'''Ida Wren''' is a pilot."),
    page("Mercury", "Many things.<!--prop disambiguation=-->"),
    page("Crowd", "".join(f"[[Category:Kind{n:03}s]]" for n in range(510))),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("servers")


@pytest.fixture(scope="module")
def slice_file(shared):
    return shared / "knowledge/wikidata-slice/slice.nt.gz"


@pytest.fixture(scope="module")
def oxigraph(folder, slice_file):
    with servers.oxigraph(folder / "graph", slice_file, write(folder / "extra.nt", EXTRA)) as url:
        yield url


@pytest.fixture(scope="module")
def pages(shared, folder):
    sample = bz2.decompress(
        (shared / "knowledge/samples/wikipedia-xml/dbpedia-minidump-en.xml.bz2").read_bytes()
    )
    found = re.findall(r"<page>\s*<title>(.*?)</title>(.*?)</page>", sample.decode(), re.DOTALL)
    chosen = [f"<page><title>{title}</title>{rest}</page>" for title, rest in found if title in SAMPLE_PAGES]
    return write(folder / "pages.xml", wiki(*chosen, *OWN_PAGES))


@pytest.fixture(scope="module")
def mediawiki(folder, pages):
    with servers.mediawiki(folder, pages) as url:
        yield url


@pytest.fixture
def sparql(oxigraph):
    with servers.go_between(oxigraph) as server:
        yield server


@pytest.fixture
def api(mediawiki):
    with servers.go_between(mediawiki) as server:
        yield server


@pytest.fixture(params=["sparql", "wikipedia"])
def service(request, cache, names):
    """Either server, with `build` to ask it for some names."""
    server = request.getfixturevalue("sparql" if request.param == "sparql" else "api")

    def build(*asked, **settings):
        return Built(cache, **{request.param: server.url}, **names(*asked), **settings)

    server.build = build
    return server


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("kbcoref.cache_build.sources.client.sleep", taken.append)
    return taken


def once(server, fault):
    server.fault = lambda request: len(server.requests) == 1 and fault(request)


def test_sparql_and_the_dump_give_the_same_facts(oxigraph, slice_file, tmp_path, names):
    asked = names("America Online", "Angela Merkel", "Barack Obama", "Netherlands", "Ida Wren")
    fetched = Built(tmp_path / "online.db", sparql=oxigraph, **asked)
    # Reading the whole slice is slow, so keep the lines of those items, and of any that bear the names.
    text = gzip.decompress(slice_file.read_bytes()).decode()
    bearers = re.findall(
        r'/(Q\d+)> <[^>]*> "(?:America Online|Angela Merkel|Barack Obama|Netherlands)"', text
    )
    wanted = {one.removeprefix("wikidata:") for one in fetched.ids()} | set(bearers)
    wanted |= set(re.findall(r"wikidata:(Q\d+)", str(fetched.facts())))
    lines = [line for line in text.split("\n") if line[len(WD) + 1 :].partition(">")[0] in wanted]
    dump = write(tmp_path / "part.nt", "\n".join(lines) + "\n" + EXTRA)
    assert fetched.facts() == Built(tmp_path / "offline.db", dump, **asked).facts()
    assert len(fetched.ids()) > 50
    assert fetched.store.named("Ida Wren")[0].values("position") == ["wikidata:Q11696", "wikidata:Q30185"]


def test_the_api_and_the_dump_give_the_same_facts(mediawiki, pages, tmp_path, names):
    asked = names(*SAMPLE_PAGES)
    fetched = Built(tmp_path / "online.db", wikipedia=mediawiki, **asked)
    assert fetched.facts() == Built(tmp_path / "offline.db", pages, **asked).facts()
    assert len(fetched.ids()) == 3


def test_the_best_known_items_are_those_with_most_sitelinks(oxigraph, slice_file, cache):
    text = gzip.decompress(slice_file.read_bytes()).decode()
    counts = sorted((-int(n), item) for item, n in re.findall(r'(Q\d+)> <[^>]*#sitelinks> "(\d+)"', text))
    ids = Built(cache, sparql=oxigraph, top=5).ids()
    assert [f"wikidata:{item}" in ids for _, item in counts[:6]] == [True] * 5 + [False]


def test_names_are_escaped_and_their_case_is_tried(oxigraph, cache, names):
    built = Built(cache, sparql=oxigraph, **names(AWKWARD, "angela merkel", "} DROP ALL {"))
    assert built.store.named("Ida Wren") and built.store.named("Angela Merkel") and not built.errors


def test_titles_are_followed_only_to_entities(mediawiki, cache, names):
    asked = ["aOL LLC", "Mercury", "Redd Kross|Dahlak SC", "Category:Stubby things", "::", "Nobody"]
    built = Built(cache, wikipedia=mediawiki, **names(*asked))
    assert built.ids() == {"wikipedia:AOL"} and not built.errors
    record = built.store.get("wikipedia:AOL")
    assert (record.values("redirect", "category"), record.same_as) == (["AOL LLC"], ["wikidata:Q27585"])


def test_a_redirect_to_a_section_is_a_miss(mediawiki, cache, names):
    assert Built(cache, wikipedia=mediawiki, **names("AOL Radio")).ids() == set()


def test_an_items_page_is_fetched_by_its_link(oxigraph, mediawiki, cache, names):
    store = Built(cache, sparql=oxigraph, wikipedia=mediawiki, **names("Ida Wren")).store
    assert [one.source for one in store.joined(store.named("Ida Wren")[0])] == ["wikidata", "wikipedia"]


def test_requests_are_batched_continued_and_paced(api, cache, names, pauses):
    built = Built(cache, wikipedia=api.url, **names("Crowd", *(f"Nobody {n}" for n in range(70))))
    assert len(built.store.get("wikipedia:Crowd").values("category")) == 510
    assert len(api.requests) == 3 and all("maxlag=5" in request.asked for request in api.requests)
    assert pauses and max(pauses) < 1


def test_hits_and_misses_are_remembered_until_refresh(service):
    assert service.build("AOL", "Nobody Atall", contact="Zoë <z@example.org>").store.named("AOL")
    assert all(
        re.match(r"kbcoref/\S+ \(Zo.* <z@example.org>\)", r.headers["User-Agent"]) for r in service.requests
    )
    service.requests.clear()
    assert service.build("AOL", "Nobody Atall").changed == 0 and not service.requests
    service.build("AOL", "Nobody Atall", refresh=True)
    assert "Nobody Atall" in service.requests[0].asked


@pytest.mark.parametrize(("status", "header", "seconds"), [(429, "7", 7), (503, "date", 30), (429, None, 60)])
def test_retry_after_is_obeyed(service, pauses, status, header, seconds):
    if header == "date":
        header = format_datetime(datetime.now(UTC) + timedelta(seconds=600), usegmt=True)
        seconds = pytest.approx(600, abs=60)
    once(service, lambda request: request.reply(status, headers={"Retry-After": header} if header else {}))
    assert service.build("AOL").store.named("AOL") and pauses[0] == seconds


@pytest.mark.parametrize(
    ("seconds", "requests", "complaint"), [(3, 10, "still busy"), (3600, 1, "60 minutes")]
)
def test_a_service_that_stays_busy_ends_the_build(service, seconds, requests, complaint):
    service.fault = lambda request: request.reply(429, headers={"Retry-After": seconds})
    assert complaint in service.build("AOL").errors[0] and len(service.requests) == requests


def test_maxlag_is_waited_out(api, cache, names, pauses):
    once(api, lambda request: setattr(request, "path", request.path.replace("maxlag=5", "maxlag=-2")))
    assert Built(cache, wikipedia=api.url, **names("AOL")).ids() and pauses[0] == 5


def cut_short(request):
    status, body, headers = request.forward()
    return request.reply(status, body[: len(body) // 2] + b"\njava.util.concurrent.TimeoutException", headers)


FAULTS = {
    "server error": lambda request: request.reply(500, b"TimeoutException"),
    "gateway": lambda request: request.reply(504),
    "cut short": cut_short,
    "shorter than promised": lambda request: request.reply(200, b"{", {"Content-Length": 99}),
    "dropped": lambda request: True,
    "login page": lambda request: request.reply(200, b"<html>", {"Content-Type": "text/html"}),
    "says nothing": lambda request: request.reply(200, json.dumps({"query": {}, "results": {}}).encode()),
    "forbidden": lambda request: request.reply(403),
    "busy for a day": lambda request: request.reply(429, headers={"Retry-After": 86400}),
    "always busy": lambda request: request.reply(429, headers={"Retry-After": 1}),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failure_is_reported_and_never_stored_as_a_miss(service, fault):
    service.fault = FAULTS[fault]
    failed = service.build("AOL")
    assert service.url in failed.errors[0] and len(service.requests) <= 10
    service.fault = lambda request: False
    assert service.build("AOL").store.named("AOL")


@pytest.mark.parametrize("service", ["sparql"], indirect=True)
def test_a_429_that_means_a_timeout_halves_the_batch(service, pauses):
    timed_out = json.dumps({"exception": "Operation timed out. Last operation: Join"}).encode()
    once(service, lambda request: request.reply(429, timed_out))
    assert service.build("AOL", "Bad Apple").store.named("AOL") and max(pauses) < 60
    assert "Bad Apple" in service.requests[0].asked and "Bad Apple" not in service.requests[1].asked


@pytest.mark.parametrize("service", ["sparql"], indirect=True)
def test_a_password_reaches_the_service_and_nothing_else(service, cache, names):
    Built(cache, sparql=service.url.replace("://", "://ann:s3cret@"), **names("AOL"))
    assert {request.headers["Authorization"] for request in service.requests} == {"Basic YW5uOnMzY3JldA=="}
    assert all(b"s3cret" not in file.read_bytes() for file in cache.parent.glob(f"{cache.name}*"))


def test_a_batch_that_fails_is_halved_until_only_the_culprit_is_left(service):
    service.fault = lambda request: "Bad Apple" in request.asked and cut_short(request)
    built = service.build("AOL", "Bad Apple", "Nobody", "Nothing")
    assert built.store.named("AOL") and len(built.errors) == 1 and "Bad Apple" in built.errors[0]
    service.fault, service.requests = lambda request: False, []
    assert not service.build("AOL", "Bad Apple", "Nobody", "Nothing").errors
    assert len(service.requests) == 1 and "Nobody" not in service.requests[0].asked


def test_a_stalled_request_is_tried_again(service):
    tried_again = threading.Event()
    service.fault = lambda request: tried_again.wait(60) if len(service.requests) == 1 else tried_again.set()
    service.build("AOL", timeout=1)
    assert tried_again.is_set()


@pytest.mark.parametrize("status", [301, 308])
def test_an_endpoint_that_has_moved_is_followed(service, status):
    service.fault = lambda request: (
        request.path.startswith("/here")
        and request.reply(status, headers={"Location": request.path.replace("/here", "/there")})
    )
    assert service.build("AOL").store.named("AOL")


def test_a_build_that_was_cut_off_fetches_the_rest(sparql, tmp_path, cache, names):
    sparql.fault = lambda request: len(sparql.requests) > 2 and request.reply(403)
    assert Built(cache, sparql=sparql.url, **names("AOL")).errors
    sparql.fault, sparql.requests = lambda request: False, []
    built = Built(cache, sparql=sparql.url, **names("AOL"))
    assert not any('"AOL"' in request.asked for request in sparql.requests)
    assert built.facts() == Built(tmp_path / "clean.db", sparql=sparql.url, **names("AOL")).facts()


def test_a_service_that_is_down_does_not_keep_us_from_the_other(mediawiki, cache, names):
    with servers.go_between(mediawiki) as stopped:
        pass
    built = Built(cache, sparql=stopped.url, wikipedia=mediawiki, **names("AOL"))
    assert built.ids() == {"wikipedia:AOL"} and "no usable answer" in built.errors[0]


def test_a_new_user_builds_for_a_folder_and_resolves_it(sparql, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("KBCOREF_DATA", str(tmp_path / "data"))
    (folder := tmp_path / "news").mkdir()
    write(folder / "a.txt", "Ida Wren spoke at noon. Secretly, investors were wary of the president.")

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(arguments))
        assert not stop.value.code
        return capsys.readouterr()

    assert "sends the names" in run("cache", "build", "--for", str(folder), "--sparql", sparql.url).err
    assert not any("wary" in request.asked for request in sparql.requests)
    [chain] = json.loads(run("resolve", str(folder), "--to", "json", "--engine", "sieves").out)["chains"]
    assert [mention["text"] for mention in chain["mentions"]] == ["Ida Wren", "the president"]
    assert "wikidata" in [fact["source"] for fact in chain["mentions"][1]["link"]["evidence"]]


def test_sparql_answers_are_asked_for_packed_and_read_so(sparql, cache, names):
    def packed(request):
        status, body, headers = request.forward()
        assert "gzip" in request.headers["Accept-Encoding"]
        return request.reply(status, gzip.compress(body), headers | {"Content-Encoding": "gzip"})

    sparql.fault = packed
    assert Built(cache, sparql=sparql.url, **names("Ida Wren")).store.named("Ida Wren")


def test_a_slow_answer_is_followed_by_a_pause(service, pauses, monkeypatch):
    monkeypatch.setattr("kbcoref.cache_build.sources.client._SLOW_ANSWER", 60)
    service.build("AOL")
    assert max(pauses, default=0) < 2
    monkeypatch.setattr("kbcoref.cache_build.sources.client._SLOW_ANSWER", 0)
    service.build("AOL", "Crowd", refresh=True)
    assert 4 < max(pauses) <= 5


def test_an_item_that_was_merged_is_fetched_as_the_one_that_remains(tmp_path, cache, names):
    merged = f"<{WD}Q7> <http://www.w3.org/2002/07/owl#sameAs> <{WD}Q8> .\n"
    graph = write(tmp_path / "graph.nt", item(1, "Ida Wren", P106="Q7") + merged + item(8, "pilot"))
    with servers.oxigraph(tmp_path / "graph", graph) as url:
        store = Built(cache, sparql=url, **names("Ida Wren")).store
    assert [record.label for record in store.claiming("wikidata:Q7")] == ["pilot"]


def test_a_proxy_of_an_unknown_kind_is_named(cache, names, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "gopher://127.0.0.1:9")
    with pytest.raises(KbcorefError, match="proxy"):
        Built(cache, wikipedia="http://127.0.0.1:9/api.php", **names("AOL"))
