"""The JSON in the store's inner tables. It holds words and no vectors, so new models need no migration."""

from __future__ import annotations

import dataclasses
import json
from typing import Any

from kbcoref.entities.model import Occurrence
from kbcoref.entities.profiles import Profile
from kbcoref.entities.sightings import Sighting
from kbcoref.entities.tally import Tally

_encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
dump = _encoder.encode


def dump_profile(profile: Profile) -> str:
    return dump(_fields(profile))


def load_profile(text: str) -> Profile:
    return _profile(json.loads(text))


def dump_sighting(sighting: Sighting) -> str:
    """Without what its document's text and names give."""
    fields = {
        "names": sighting.names,
        "profile": _fields(sighting.profile.without_context()),
        "mentions": [mention[1:] for mention in sighting.mentions],
        "known_label": sighting.known_label,
        "likely_gender": sighting.likely_gender,
        "quotations": [(said[1:], to) for said, to in sighting.quotations],
    }
    return dump({name: value for name, value in fields.items() if value})


def load_sighting(text: str, document: str) -> Sighting:
    fields = json.loads(text)
    return Sighting(
        tuple(fields["names"]),
        _profile(fields["profile"]),
        tuple([Occurrence(document, *mention) for mention in fields["mentions"]]),
        fields.get("known_label"),
        fields.get("likely_gender"),
        tuple(
            [
                (Occurrence(document, *said), to and Occurrence(*to))
                for said, to in fields.get("quotations", ())
            ]
        ),
    )


def dump_tally(tally: Tally) -> str:
    return dump(
        {field.name: votes for field in dataclasses.fields(tally) if (votes := getattr(tally, field.name))}
    )


def load_tally(text: str) -> Tally:
    return Tally(**json.loads(text))


def load_evidence(text: str) -> Any:
    return as_tuples(json.loads(text))


def as_tuples(value: Any) -> Any:
    return tuple([as_tuples(one) for one in value]) if type(value) is list else value


def _fields(profile: Profile) -> dict[str, Any]:
    return {name: value for name, value in zip(Profile._fields, profile, strict=True) if value}


def _profile(fields: dict[str, Any]) -> Profile:
    return Profile(**{name: as_tuples(value) for name, value in fields.items()})
