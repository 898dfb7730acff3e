"""Small dumps written for the tests, and short ways to build from them."""

from xml.sax.saxutils import escape, quoteattr

from kbcoref.cache_build.build import build
from kbcoref.cache_build.progress import Observer
from kbcoref.cache_build.request import Request
from kbcoref.knowledge.store import Store

PREDICATES = {
    "label": "http://www.w3.org/2000/01/rdf-schema#label",
    "alias": "http://www.w3.org/2004/02/skos/core#altLabel",
    "description": "http://schema.org/description",
    "sitelinks": "http://wikiba.se/ontology#sitelinks",
}


def item(number, label, **facts):
    """N-Triples. A value is an item ("Q5"), a count, English text, or (text, language)."""
    lines = []
    for name, values in {"label": label, **facts}.items():
        predicate = PREDICATES.get(name, f"http://www.wikidata.org/prop/direct/{name}")
        for value in values if isinstance(values, list) else [values]:
            lines.append(f"<http://www.wikidata.org/entity/Q{number}> <{predicate}> {_term(value)} .\n")
    return "".join(lines)


def _term(value):
    if isinstance(value, int):
        return f'"{value}"^^<http://www.w3.org/2001/XMLSchema#integer>'
    text, language = value if isinstance(value, tuple) else (value, "en")
    if text[0] == "Q" and text[1:].isdigit():
        return f"<http://www.wikidata.org/entity/{text}>"
    quoted = text.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{quoted}"@{language}' if language else f'"{quoted}"'


def page(title, text="", redirect=None, namespace=0):
    mark = f"<redirect title={quoteattr(redirect.partition('#')[0])}/>" if redirect else ""
    text = f"#REDIRECT [[{redirect}]]" if redirect else text
    return (
        f"<page>\n<title>{escape(title)}</title><ns>{namespace}</ns>{mark}<revision>"
        "<timestamp>2024-05-06T07:08:09Z</timestamp><contributor><ip>127.0.0.1</ip></contributor>"
        f"<text>{escape(text)}</text></revision></page>\n"
    )


def wiki(*pages):
    start = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">'
    return f"{start}\n{''.join(pages)}</mediawiki>\n"


class Listener(Observer):
    def __init__(self):
        self.notes, self.warnings = [], []

    def note(self, message):
        self.notes.append(message)

    def warn(self, message):
        self.warnings.append(message)


class Built:
    """The result of one build."""

    def __init__(self, cache, *dumps, observer=None, **settings):
        assert dumps or settings.get("sparql") or settings.get("wikipedia"), "would go to the live services"
        self.heard = observer or Listener()
        outcome = build(Request(cache, dumps, **settings), self.heard)
        self.errors, self.changed = outcome.errors, outcome.changed.total()
        self.store = Store(cache)

    def ids(self):
        return {row[0] for row in self.store.query("SELECT id FROM records")}

    def facts(self):
        return self.store.query("SELECT id, popularity, facts FROM records ORDER BY id")


def write(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
