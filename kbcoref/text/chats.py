"""The lines with which chat and meeting programs begin a message in the files that they export."""

from __future__ import annotations

import re

from kbcoref.text.cleaning import INVISIBLE

_CLOCK = r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp]\.?\s?[Mm]\b\.?)?"
_MONTH = r"[^\W\d_]{3,9}\.?"
_DAY = (
    rf"(?:\d{{1,4}}[-/.] ?\d\d?(?:[-/.] ?\d{{1,4}})?\.?|\d\d?[- /]{_MONTH}(?:[- /]\d{{2,4}})?"
    rf"|{_MONTH} \d\d?(?:, \d{{4}})?|Yesterday|Today)"
)
# A telephone's language may give the part of the day in words.
_DAY_PART = (
    r"(?:in the (?:morning|afternoon|evening)|at night|noon|midnight|vorm\.|nachm\.|morgens|mittags|abends"
    r"|nachts|d[ae] (?:madrugada|manhã|tarde|noite)|de la (?:madrugada|mañana|tarde|noche)|[fe]m"
    r"|[上下中]午|[早晚]上|凌晨|清晨|傍晚|午[前後]|오[전후]|Ö[ÖS])"
)
_HOUR = rf"(?:{_DAY_PART}\s?)?{_CLOCK}(?:\s{_DAY_PART})?"
_WHEN = rf"(?:{_DAY}(?: ?,\s{{0,3}}|\s{{1,3}})(?:(?:at|à|um|kl\.?|klo)\s)?{_HOUR}|{_HOUR},\s{_DAY})"
_OFFSET = r"\d\d?:\d\d?:\d\d?[.,]\d{1,3}"
# An address book may call someone anything: "Mum ❤", "~ann", "+44 7700 900123".
_ANY_NAME = rf"[{INVISIBLE}~\s]*+(?P<name>[^:\s][^:\t]{{0,60}}?)[{INVISIBLE}\s]*"
_WORD = r"[^\W\d_a-z][\w\u0300-\u036f.'’-]{0,30}"
_ASIDE = r"(?: [(\[][^()\[\]]{1,40}[)\]])?"
_NAME = rf"(?P<name>{_WORD},?(?: (?:{_WORD}|\d\d?|[a-z]{{2,3}}(?= {_WORD}))){{0,3}}){_ASIDE}"
_HANDLE = r"(?P<name>[\w.'’-]{2,32}(?: [\w.'’-]{1,32}){0,2})(?:#\d{4})?(?: \(pinned\))?"
_NICK = r"<[ @+%&~]?(?!(?:p|br|li|td|th|tr|dd|dt|h\d)>)(?P<name>[^\s<>/]{1,40})>"
_TO_WORDS = r":(?:\s+|$)"

# A line that only a program would write. Without a name, it is a notice such as "Ann left".
STAMP = re.compile(rf"\[{_WHEN}\]\s|{_WHEN}\s{{1,3}}[-–]\s")
# The words follow in the same line, or in the next.
MESSAGE_LABELS = (
    re.compile(rf"(?:{STAMP.pattern}){_ANY_NAME}{_TO_WORDS}"),  # WhatsApp
    re.compile(
        rf"(?:{_DAY} )?{_CLOCK}\s+From {_ANY_NAME}(?:\s[Tt]o\s[^:]{{1,80}})?{_TO_WORDS}"
    ),  # Zoom's chat
    re.compile(rf"{_CLOCK}\t{_ANY_NAME}:\t\s*"),  # and that of its recordings
    re.compile(rf"(?:\[?(?:{_WHEN}|{_CLOCK})\]?\s+)?{_NICK}\s+(?!.*</)"),  # IRC
)
# A line of its own, above the words. An agenda has such lines too.
HEADERS = (
    re.compile(
        rf"{_NAME}(?:\s{{2,}}|\t|\s(?=\d+:\d\d(?::|\s?[AP]M)|\[))\[?(?:{_WHEN}|{_CLOCK})\]?$"
    ),  # Teams
    re.compile(rf"(?=\S+ \D){_NAME}\s\d\d?:\d\d$"),  # with one space, "John 3:16" is no name and time
    re.compile(rf"\[(?:{_WHEN}|{_CLOCK})\]\s{_NAME}$"),  # Teams' chat
    re.compile(rf"\[{_WHEN}\]\s{_HANDLE}$"),  # Discord's exports
    re.compile(rf"{_HANDLE}(?: — |\s{{2,}})(?:{_WHEN}|{_CLOCK})$"),  # copied from Discord or Slack
    re.compile(rf"\[{_ANY_NAME}\]\s{_CLOCK}$"),  # Zoom's captions
    re.compile(rf"\d\d:\d\d:\d\d\s{_NAME}$"),  # Word's transcripts of recordings
)
# In Teams' older transcripts, the name is on the line below this one.
CUE_TIMES = re.compile(rf"{_OFFSET} --> {_OFFSET}$")
# Copied from a meeting's window, it is on the line above this one.
CLOCK_LINE = re.compile(rf"{_CLOCK}$")
NAME_LINE = re.compile(rf"{_NAME}$")
# What stands in the place of a message. On an iPhone, a left-to-right mark begins all such notices.
PLACEHOLDER = re.compile(
    r"(?:\u200e.*|<Media omitted>|<attached: [^<>]+>|(?:image|video|audio|sticker|GIF|document) omitted"
    r"|\S+ \(file attached\)|This message was deleted\.?|You deleted this message\.?|null)$"
)
