"""SRT and WebVTT: the cues' words run together, as turns where the file names its speakers."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from kbcoref.formats.omissions import ASIDE, FLOW, SOUNDS, Part, assembled
from kbcoref.formats.records import Record, shown
from kbcoref.inputs import InputDocument

_TIMING = re.compile(r"\s*\d+:[\d:.,]+\s*--?>")
_TIME = r"(?:\d+:)?[0-5]?\d:[0-5]?\d[.,]\d+"
_SOUND_TIMING = re.compile(rf"({_TIME})\s*-->\s*({_TIME})")
_VOICE = re.compile(r"<v(?:\.[\w-]+)*\s+([^<>]{1,200})>")
_STYLE = r"(?i:[biusvc]|br|em|font|span|lang|ruby|rt)(?:\.[\w.-]+|\s[^<>=]{1,40}=[^<>]{0,200}| [\w-]+|/)?"
_TAG = re.compile(rf"</?{_STYLE}>|<\d[\d:.]+>|\{{\\[^{{}}]{{0,200}}\}}")
_SOUND = re.compile(r"\[[^\[\]]*\]|\([A-Z ]+\)|[♪♫ ]+")
_NEW_SPEAKER = re.compile(r"(?:>>+|[-–—](?!-))\s*")
_LABEL = re.compile(r"([^:!?]{1,60}): +")
_TYPED_LABEL = re.compile(r"[A-Z][\w.'’-]*(?: [A-Z\d][\w.'’-]*){0,3}:(?: |$)")
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]*$")
_ELLIPSES = ("...", "…")
# After a silence of this many seconds, a new sentence begins a new paragraph.
_PAUSE = 4


class _Line(NamedTuple):
    text: str
    # "" if it names none.
    speaker: str
    opens_cue: bool
    after_pause: bool


def parse(record: Record, *, is_srt: bool) -> InputDocument:
    others: list[Part] = []
    turns = _turns(list(_lines(_cues(record, is_srt, others), others)))
    return assembled(record.name, [*turns, *others])


def _cues(record: Record, is_srt: bool, others: list[Part]) -> list[Any]:
    """Both kinds are put in WebVTT's strict shape first, since the library drops what it cannot place."""
    import webvtt

    saved = [line.strip() for line in re.split(r"\r\n|[\r\n]", record.lines[0])]
    filled = [(offset, line) for offset, line in enumerate(saved) if line]
    shaped, in_cue = ["WEBVTT"], False
    for (offset, line), (_, following) in zip(filled, [*filled[1:], (0, "")], strict=False):
        after_blank = not saved[offset - 1] and "-->" not in shaped[-1]
        if _TIMING.match(line):
            if not (times := _SOUND_TIMING.match(line)):
                problem = f"{shown(line)} is no cue's time. Write it as 00:00:01.000 --> 00:00:02.500."
                raise record.error(problem, offset)
            shaped += "", " --> ".join(re.sub(r"[.,](\d{1,3})\d*", r".\1", time) for time in times.groups())
            in_cue = True
        elif not is_srt and not saved[offset - 1] and re.match(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)", line):
            in_cue = False
        elif in_cue and not (
            _TIMING.match(following) and _is_name_of_cue(line, after_blank, saved[offset + 1])
        ):
            shaped.append(line.replace("-->", "--&gt;"))
        elif is_srt and len(shaped) == 1 and not line.isdigit():
            others.append(Part(line, ASIDE))
    if len(shaped) == 1 and filled and not filled[0][1].startswith("WEBVTT"):
        raise record.error("there is no cue in these subtitles. To read them as prose, pass --from text.")
    try:
        return webvtt.from_string("\n".join(shaped)).captions
    except webvtt.errors.MalformedCaptionError as error:
        raise record.error(f"a cue cannot be read ({error}). Mend or remove it.") from None


def _is_name_of_cue(line: str, after_blank: bool, below: str) -> bool:
    """Of a line that is the last before a cue's time."""
    return (after_blank and bool(below)) or (line.isdigit() and (after_blank or bool(below)))


def _turns(lines: list[_Line]) -> list[Part]:
    turns: list[tuple[str, list[str]]] = []
    for line in lines if any(line.speaker for line in lines) else _with_labels_as_speakers(lines):
        speaker, words = turns[-1] if turns else ("", [])
        dash = _NEW_SPEAKER.match(line.text)
        text = line.text[dash.end() :] if dash else line.text
        finished = not words or _SENTENCE_END.search(words[-1][-9:])
        opens = line.after_pause or (not speaker and _TYPED_LABEL.match(text))
        if dash or not words or line.speaker not in ("", speaker) or (finished and opens):
            turns.append((line.speaker or ("" if dash else speaker), [text]))
        elif words[-1].endswith(_ELLIPSES) and text.startswith(_ELLIPSES):
            words[-1:] = words[-1].rstrip(".… "), text.lstrip(".… ")
        else:
            words.append(text)
    return [Part(" ".join(filter(None, words)), FLOW, speaker) for speaker, words in turns]


def _lines(cues: list[Any], others: list[Part]) -> Iterator[_Line]:
    """Rolling captions show lines again in most cues. In any others, a repeat was said twice."""
    shown = [[" ".join(_TAG.sub("", line).split()) for line in cue.lines] for cue in cues]
    repeats = [
        max(n for n in range(min(len(now), 5) + 1) if before[len(before) - n :] == now[:n])
        for before, now in pairwise([[], *shown])
    ]
    is_rolling = 2 * sum(map(bool, repeats)) >= len(cues) and any(
        0 < count < len(now) for count, now in zip(repeats, shown, strict=True)
    )
    end = 0
    for cue, count in zip(cues, repeats, strict=True):
        opens, after_pause = True, cue.start_in_seconds - end >= _PAUSE
        for saved in cue.lines[count * is_rolling :]:
            pieces = ["", *_VOICE.split(saved)]
            for voice, piece in zip(pieces[::2], pieces[1::2], strict=True):
                text = " ".join(html.unescape(_TAG.sub("", piece)).split())
                if _SOUND.fullmatch(text):
                    others.append(Part(text, SOUNDS))
                    text = ""
                if text or voice:
                    yield _Line(text, " ".join(html.unescape(voice).split()), opens, after_pause and opens)
                    opens = False
        end = cue.end_in_seconds


def _with_labels_as_speakers(lines: list[_Line]) -> list[_Line]:
    """Zoom begins nearly every cue with "Name: ". Rarer labels stay, as those of a typed transcript."""
    labels = [_LABEL.match(line.text) if line.opens_cue else None for line in lines]
    labels = [label if label and len(label[1].split()) <= 6 else None for label in labels]
    count = sum(label is not None for label in labels)
    if count < 2 or 4 * count < 3 * sum(line.opens_cue for line in lines):
        return lines
    return [
        line._replace(text=line.text[label.end() :], speaker=re.sub(r"(?<=\S) *\(.*\)", "", label[1]))
        if label
        else line
        for line, label in zip(lines, labels, strict=True)
    ]
