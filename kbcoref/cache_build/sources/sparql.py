"""Put a SELECT query to any SPARQL endpoint."""

from __future__ import annotations

import gzip
import json
import re
import zlib
from collections.abc import Callable, Iterable
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.parse import unquote, urljoin, urlsplit

from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException

from kbcoref.cache_build.sources.client import (
    Client,
    Endpoint,
    Fault,
    ServiceError,
    Stalled,
    Unreachable,
    for_status,
)

# A variable's value, and its language: "" for a literal with none, and None for an IRI or a blank node.
Row = dict[str, tuple[str, str | None]]

_MOST_ERROR_BYTES = 1_000_000
_MOST_REDIRECTS = 5


class SparqlService:
    def __init__(self, endpoint: Endpoint, note: Callable[[str], None]) -> None:
        self.client = Client(endpoint.url, 0, note)
        self._endpoint = endpoint
        # urllib would take a password for a part of the host's name, and look that up.
        self._address = urlsplit(endpoint.url)
        self._url = self._address._replace(netloc=self._address.netloc.rpartition("@")[2]).geturl()
        self._origin = urlsplit(self._url)[:2]

    def select(self, query: str, required: Iterable[str] = ()) -> list[Row]:
        return read_results(self.client.send(lambda: self._post(query)), required)

    def _post(self, query: str) -> bytes:
        for _ in range(_MOST_REDIRECTS):
            asked = self._url
            body = self._post_once(query)
            if self._url == asked:
                return body
        raise ServiceError(f"{self._endpoint.url} keeps redirecting. Check the address.")

    def _post_once(self, query: str) -> bytes:
        """urllib drops the body of a redirected POST, so note where it led, and let the caller repeat."""
        request = SPARQLWrapper(self._url, returnFormat=JSON, agent=self._endpoint.user_agent)
        request.setQuery(query)
        request.setMethod(POST)
        request.addCustomHttpHeader("Accept-Encoding", "gzip")
        request.setOnlyConneg(True)
        if self._address.username and urlsplit(self._url)[:2] == self._origin:
            request.setCredentials(unquote(self._address.username), unquote(self._address.password or ""))
        request.setTimeout(self._endpoint.timeout)
        try:
            with closing(request.query().response) as response:
                self._url = response.url
                is_packed = response.headers.get("Content-Encoding") == "gzip"
                return gzip.decompress(response.read()) if is_packed else response.read()
        except (HTTPError, SPARQLWrapperException) as error:
            self._on_http_error(error if isinstance(error, HTTPError) else error.__context__)
            return b""
        except TimeoutError as error:
            raise Stalled from error
        except URLError as error:
            raise Unreachable(error.reason) from error
        except (OSError, EOFError, zlib.error, HTTPException) as error:
            raise Fault("the answer broke off") from error

    def _on_http_error(self, error: BaseException | None) -> None:
        if not isinstance(error, HTTPError):
            raise Fault("an unknown error")
        if error.code == HTTPStatus.TOO_MANY_REQUESTS and _tells_of_timeout(error):
            raise Fault("the query timed out")
        moved = urljoin(error.url, error.headers.get("Location", "")) if error.code < 400 else error.url
        if moved == self._url or not moved.startswith(("http://", "https://")):
            raise for_status(error.code, error.headers.get("Retry-After"), self._url)
        self._url = moved


def _tells_of_timeout(error: HTTPError) -> bool:
    """QLever gives a query that took too long the status that others keep for "come back later"."""
    try:
        body = error.read(_MOST_ERROR_BYTES)
        if error.headers.get("Content-Encoding") == "gzip":
            body = zlib.decompressobj(wbits=31).decompress(body, _MOST_ERROR_BYTES)
    except (OSError, zlib.error, HTTPException):
        return False
    return "Retry-After" not in error.headers and re.search(rb"(?i)timed? ?out", body) is not None


def read_results(body: bytes, required: Iterable[str] = ()) -> list[Row]:
    """A query that times out may still answer 200, with JSON that breaks off into a stack trace."""
    try:
        rows = [
            {name: (str(term["value"]), _language(term)) for name, term in binding.items()}
            for binding in json.loads(body)["results"]["bindings"]
        ]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise Fault("the answer is cut short, or is no SPARQL result") from error
    # Some servers answer an empty result with one empty row.
    rows = [row for row in rows if row]
    if any(name not in row for row in rows for name in required):
        raise Fault("the answer does not fit the query")
    return rows


def _language(term: dict[str, str]) -> str | None:
    return None if term.get("type") in ("uri", "bnode") else term.get("xml:lang", "")
