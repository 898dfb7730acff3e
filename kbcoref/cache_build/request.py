"""What to build, checked before any file is touched or any request is sent."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from kbcoref.cache_build.sources.client import Endpoint
from kbcoref.errors import InputError, UsageError

DEFAULT_SPARQL = "https://query.wikidata.org/sparql"
DEFAULT_WIKIPEDIA = "https://en.wikipedia.org/w/api.php"
_WIKIMEDIA = (".wikidata.org", ".wikipedia.org")


@dataclass(frozen=True)
class Request:
    cache: Path
    dumps: Sequence[Path] = ()
    documents: Sequence[Path] = ()
    top: int | None = None
    min_sitelinks: int | None = None
    sparql: str | None = None
    wikipedia: str | None = None
    contact: str | None = None
    timeout: int = Endpoint.timeout
    refresh: bool = False
    parser: str | None = None
    lexicons: Sequence[Path] = ()
    # A file with the user's own query for `sparql`, which is then not taken for Wikidata's endpoint.
    query: Path | None = None

    def check(self) -> None:
        if self.query and not self.sparql:
            raise UsageError("--query needs an endpoint to answer it. Add --sparql URL.")
        is_own = bool(self.lexicons or self.query)
        if is_own and (self.documents or self.top) and not (self.dumps or any(self.endpoints())):
            raise UsageError(
                "--for and --top choose among a dump's or Wikidata's items, but your own entries are all "
                "kept. Leave them out, or build in two steps."
            )
        self._check_sources(is_own)
        for endpoint in filter(None, (*self.endpoints(), self.own_endpoint())):
            _check_endpoint(endpoint)
        for path in self.documents:
            if str(path) != "-" and not path.exists():
                raise InputError(f"{path} does not exist. Give --for a document or a folder of them.")

    def _check_sources(self, is_own: bool) -> None:
        asks = bool(self.documents or self.top)
        if self.min_sitelinks is not None and not self.dumps:
            raise UsageError(
                "--min-sitelinks filters a dump. Add --dump, or use --top to fetch well-known items."
            )
        if not asks and not self.dumps and not is_own:
            raise UsageError(
                "Say what to build from: --for PATH, --top N, --dump FILE, --lexicon FILE, "
                "or --sparql URL with --query FILE."
            )
        if not asks and any(self.endpoints()):
            raise UsageError(
                "Say what to ask the endpoint for, with --for PATH, --top N or --query FILE, or leave it out."
            )
        if self.parser and not self.documents:
            raise UsageError("--parser finds the names in your documents. Add --for PATH, or leave it out.")
        if self.timeout != Endpoint.timeout and not any(self.endpoints()) and not self.query:
            raise UsageError("--timeout is for endpoints, and a dump is read offline. Leave it out.")
        if self.top and not (self.dumps or self.endpoints()[0]):
            raise UsageError("Only Wikidata knows which items are best known. Add --sparql or --dump.")
        if list(map(str, (*self.dumps, *self.documents, *self.lexicons))).count("-") > 1:
            raise UsageError(
                "Only one dump or document can come from standard input. Name the others' files."
            )

    def endpoints(self) -> tuple[Endpoint | None, Endpoint | None]:
        """For Wikidata and for Wikipedia. Naming any source keeps the user's names from all others."""
        named = self.dumps or self.lexicons or self.sparql is not None or self.wikipedia is not None
        sparql, wikipedia = (self.sparql, self.wikipedia) if named else (DEFAULT_SPARQL, DEFAULT_WIKIPEDIA)
        return None if self.query else self._endpoint(sparql), self._endpoint(wikipedia)

    def own_endpoint(self) -> Endpoint | None:
        """The one that answers the user's own query."""
        return self._endpoint(self.sparql) if self.query else None

    def _endpoint(self, url: str | None) -> Endpoint | None:
        return None if url is None else Endpoint(url, (self.contact or "").strip() or None, self.timeout)


def _check_endpoint(endpoint: Endpoint) -> None:
    try:
        address = urlsplit(endpoint.url)
        host = address.hostname if address.scheme in ("http", "https") and address.port != 0 else None
    except ValueError:
        host = None
    if not host or not endpoint.url.isascii() or not endpoint.url.isprintable() or " " in endpoint.url:
        raise UsageError(
            f"{endpoint.url!r} is no web address. Give the whole of it, from http:// or https://."
        )
    if host.endswith(_WIKIMEDIA) and not endpoint.contact:
        raise UsageError(
            f"This would send requests to {host}, whose operators ask for a way to reach you. "
            "Add --contact with your e-mail address. To stay offline, use --dump."
        )
