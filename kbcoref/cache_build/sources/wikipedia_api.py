"""Ask Wikipedia's Action API, or another MediaWiki's, for many pages at a time."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import httpx
import wikipediaapi

from kbcoref.cache_build.sources import wikipedia
from kbcoref.cache_build.sources.client import (
    CARRY_ON,
    Busy,
    Client,
    Endpoint,
    Fault,
    ServiceError,
    Stalled,
    Unreachable,
    for_status,
)
from kbcoref.cache_build.sources.tidying import tidy
from kbcoref.errors import UsageError
from kbcoref.knowledge.record import Record

BATCH = 50
# Wikimedia allows 200 requests a minute.
_INTERVAL = 0.32
_QUERY = {
    "action": "query",
    "format": "json",
    "formatversion": 2,
    "maxlag": 5,
    "redirects": 1,
    "prop": "info|pageprops|categories|redirects|revisions",
    "ppprop": "wikibase_item|disambiguation",
    "cllimit": "max",
    "clshow": "!hidden",
    "rdlimit": "max",
    "rdnamespace": 0,
    "rdprop": "title|fragment",
    "rvprop": "content|timestamp",
    "rvslots": "main",
    "rvsection": 0,
}
# "|" would split a name into two titles, and "#" would cut it short.
_NOT_IN_TITLES = re.compile(r"[|#<>\[\]{}]")


class _Wiki(wikipediaapi.Wikipedia):
    """The library has no setting for the address, and hides the headers that say how long to wait."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._url = endpoint.url
        # Without a transport of the library's own, proxy settings apply.
        super().__init__(
            endpoint.user_agent,
            max_retries=0,
            timeout=endpoint.timeout,
            follow_redirects=True,
            transport=None,
        )

    def _build_url(self, language: str) -> str:  # type: ignore[override]
        return self._url

    def _process_response(self, r: httpx.Response, url: str) -> dict[str, Any]:
        retry_after = r.headers.get("Retry-After")
        if r.status_code != httpx.codes.OK:
            raise for_status(r.status_code, retry_after, url)
        answer = r.json()
        # Errors come with status 200.
        code = answer.get("error", {}).get("code")
        if code in ("maxlag", "ratelimited"):
            raise Busy(retry_after)
        if code == "readapidenied":
            raise ServiceError(f"{url} is closed to visitors who have not logged in. {CARRY_ON}")
        if code:
            raise Fault(f"API error {code}")
        return answer

    def ask(self, parameters: dict[str, Any]) -> dict[str, Any]:
        try:
            return self._get("en", parameters)
        except wikipediaapi.WikiHttpTimeoutError as error:
            raise Stalled from error
        except wikipediaapi.WikiConnectionError as error:
            unreachable = isinstance(error.__cause__, httpx.ConnectError | httpx.TooManyRedirects)
            raise (Unreachable(error.__cause__) if unreachable else Fault("the answer broke off")) from error


@dataclass
class _Answer:
    """The parts of a continued answer, put together."""

    pages: dict[str, dict[str, Any]] = field(default_factory=dict)
    # None where a title leads to no article of its own: to a section, or to another wiki.
    leads_to: dict[str, str | None] = field(default_factory=dict)

    def add(self, query: dict[str, Any]) -> None:
        for step in query.get("normalized", []) + query.get("redirects", []):
            self.leads_to[step["from"]] = None if step.get("tofragment") else step["to"]
        self.leads_to.update((other["title"], None) for other in query.get("interwiki", []))
        for part in query.get("pages", []):
            page = self.pages.setdefault(part["title"], {})
            for key, value in part.items():
                page[key] = page.get(key, []) + value if isinstance(value, list) else value

    def page(self, title: str) -> dict[str, Any] | None:
        """Raises KeyError if the answer says nothing of the title, which is no miss."""
        seen = set()
        while title in self.leads_to:
            seen.add(title)
            if (target := self.leads_to[title]) is None or target in seen:
                return None
            title = target
        return self.pages[title]


class WikipediaService:
    def __init__(self, endpoint: Endpoint, note: Callable[[str], None]) -> None:
        self.client = Client(endpoint.url, _INTERVAL, note)
        try:
            self._wiki = _Wiki(endpoint)
        except (ValueError, httpx.InvalidURL) as error:
            raise UsageError(
                "The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used. "
                "Give its address with http://, https:// or socks5://."
            ) from error

    def pages(self, titles: Sequence[str]) -> Iterator[tuple[Sequence[str], dict[str, Record]]]:
        """Each batch that was answered, with the record of every title that leads to an entity."""
        return self.client.in_batches(titles, BATCH, self._pages)

    def _pages(self, titles: Sequence[str]) -> dict[str, Record]:
        possible = [title for title in titles if not _NOT_IN_TITLES.search(title)]
        if not possible:
            return {}
        try:
            answer = self._query(possible)
            records = {title: _record(page) for title in possible if (page := answer.page(title))}
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise Fault("the answer is cut short, or is not from MediaWiki's api.php") from error
        return {title: record for title, record in records.items() if record}

    def _query(self, titles: list[str]) -> _Answer:
        answer = _Answer()
        first = parameters = _QUERY | {"titles": "|".join(titles)}
        while True:
            part = self.client.send(partial(self._wiki.ask, parameters))
            answer.add(part["query"])
            if "continue" not in part:
                return answer
            if first | part["continue"] == parameters:
                raise Fault("the answer never ends")
            parameters = first | part["continue"]


def _record(page: dict[str, Any]) -> Record | None:
    properties = page.get("pageprops", {})
    if page.get("missing") or page.get("invalid") or page["ns"] != 0 or "disambiguation" in properties:
        return None
    revision = page["revisions"][0]
    categories = [category["title"].partition(":")[2] for category in page.get("categories", [])]
    text = revision["slots"]["main"].get("content", "")
    draft = wikipedia.page_draft(page["title"], text, categories, page["length"], revision["timestamp"][:10])
    if not draft:
        return None
    whole_page = (one["title"] for one in page.get("redirects", []) if not one.get("fragment"))
    draft.facts += sorted(map(wikipedia.redirect_fact, whole_page))
    if item := properties.get("wikibase_item"):
        draft.same_as.append(f"wikidata:{item}")
    return tidy(draft)
