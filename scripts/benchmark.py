"""Measure kbcoref's CPU time and peak memory from raw text, beside bare en_core_web_md on the same text.

Every figure comes from a fresh process. docs/speed.md describes the method.
It needs Linux or macOS.
"""

from __future__ import annotations

import argparse
import bz2
import gzip
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path

from kbcoref.options import DEFAULT_ENGINE, ENGINES
from kbcoref.spacy_model.loading import MEDIUM_MODEL, find_model

SENTENCES = "Britain voted on Thursday. The country is calm, and its leaders are pleased."
KBCOREF = ["-c", "from kbcoref.cli import main; main()"]
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Over the same engine of release 0.2.0.
SPEED_TARGETS = {"hybrid": 0.75, "accurate": 1.1}
START_TARGETS = {"sieves": 0.7, "hybrid": 0.7}
GIGABYTE_TARGETS = {"sieves": 0.9, "hybrid": 0.9, "accurate": 2}
SPACY_LIMIT = 1_000_000
DOCUMENT_WORDS = 500
MENTIONS = 1_000_000
DUMP_BYTES = 600_000_000
# One item in so many has this many sitelinks.
WANTED, SITELINKS = 30, 5

# These programs print the CPU seconds that a text takes once the models are loaded and warm.
# Another release may know nothing of threads, and then uses one.
BARE = """
import re, sys, time, spacy
nlp = spacy.load(sys.argv[2])
nlp(sys.argv[3])
text = open(sys.argv[1], encoding="utf-8").read()
paragraphs = [" ".join(paragraph.split()) for paragraph in re.split(r"\\n\\s*\\n", text)]
start = time.process_time()
for doc in nlp.pipe(paragraphs, batch_size=32):
    pass
print(time.process_time() - start)
"""
RESOLVE = """
import inspect, sys, time, kbcoref
threads = {"threads": 1} if "threads" in inspect.signature(kbcoref.Resolver).parameters else {}
resolver = kbcoref.Resolver(engine=sys.argv[2], **threads)
resolver.resolve(sys.argv[3])
text = open(sys.argv[1], encoding="utf-8").read()
start = time.process_time()
resolver.resolve(text)
print(time.process_time() - start)
"""
BARE_DUMP = """
import gzip, json, sys
for line in gzip.open(sys.argv[1]):
    if len(line) > 2:
        json.loads(line.rstrip(b",\\n"))
"""
PARSE = """
import sys, time
from kbcoref.inputs import InputDocument
from kbcoref.parsing.parser import Parser
from kbcoref.threads import share_cores, usable_cores
share_cores(usable_cores())
parser = Parser(states=False)
parser.parse(InputDocument("warm-up", sys.argv[2]))
text = open(sys.argv[1], encoding="utf-8").read()
start = time.process_time()
parser.parse(InputDocument("text", text))
print(time.process_time() - start)
"""


class RunError(Exception):
    """A measured process failed."""


@dataclass(frozen=True)
class Run:
    cpu: float
    wall: float
    megabytes: float
    output: str
    errors: str


@dataclass(frozen=True)
class Row:
    """One line of the report. `figure` is what the target is about."""

    measure: str
    seconds: float | None = None
    megabytes: float | None = None
    figure: str = ""
    target: str = ""
    met: bool | None = None


def run(*arguments: object) -> Run:
    """Run Python, and count the resources of that process and its children."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        command = [sys.executable, *map(str, arguments)]
        child = subprocess.Popen(command, stdout=output, stderr=errors, env=os.environ | ONE_THREAD)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        wall = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if child.returncode:
            raise RunError((errors.read().strip() or f"status {child.returncode}").splitlines()[-1])
        megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        return Run(usage.ru_utime + usage.ru_stime, wall, megabytes, output.read(), errors.read())


def warm(program: str, *arguments: object) -> Run:
    result = run("-c", program, *arguments, SENTENCES)
    return replace(result, cpu=float(result.output))


def ratio_row(measure: str, result: Run, baseline: Run, most: float | None = None) -> Row:
    ratio = result.cpu / baseline.cpu
    target, met = (f"at most {most}", ratio <= most) if most else ("", None)
    return Row(measure, result.cpu, result.megabytes, f"{ratio:.2f} times", target, met)


def memory_row(measure: str, result: Run, most: float) -> Row:
    size = result.megabytes / 1000
    return Row(measure, result.cpu, result.megabytes, f"{size:.2f} GB", f"at most {most} GB", size <= most)


@dataclass
class Benchmark:
    text: str
    engines: list[str]
    words: int
    documents: int
    repeat: int
    model: str | Path
    folder: Path
    entities: Path | None
    against: Path | None

    def speed(self) -> Iterator[Row]:
        sample = self._save("sample.txt", first_words(self.text, self.words))
        bare = self._least(lambda: warm(BARE, sample, self.model))
        words = min(self.words, word_count(self.text))
        yield Row(f"bare en_core_web_md, {words:,} words", bare.cpu, bare.megabytes)
        yield ratio_row("kbcoref's own parse", self._least(lambda: warm(PARSE, sample)), bare)
        for engine in self.engines:
            result = self._least(partial(warm, RESOLVE, sample, engine))
            yield ratio_row(f"{engine}, over the bare parse", result, bare)
            if self.against:
                program = f"import sys; sys.path.insert(0, {str(self.against)!r})\n{RESOLVE}"
                before = self._least(partial(warm, program, sample, engine))
                yield ratio_row(
                    f"{engine}, over {self.against.name}", result, before, SPEED_TARGETS.get(engine)
                )

    def start(self) -> Iterator[Row]:
        bare = self._least(lambda: run("-c", "import sys, spacy; spacy.load(sys.argv[1])", self.model))
        yield Row("loading spaCy and its model", bare.cpu, bare.megabytes)
        for engine in self.engines:
            command = [*KBCOREF, "resolve", "--engine", engine, "--text", SENTENCES]
            result = self._least(partial(run, *command))
            yield ratio_row(f"{engine}, first result", result, bare, START_TARGETS.get(engine))

    def help(self) -> Iterator[Row]:
        result = run("-X", "importtime", *KBCOREF, "--help")
        heavy = sorted(set(re.findall(r"\| +(spacy|numpy)$", result.errors, re.MULTILINE)))
        figure = f"loads {' and '.join(heavy) or 'neither'}"
        yield Row("kbcoref --help", result.cpu, result.megabytes, figure, "no spaCy or NumPy", not heavy)

    def book(self) -> Iterator[Row]:
        book = self._save("book.txt", self.text)
        tenth = self._save("tenth.txt", first_words(self.text, word_count(self.text) // 10))
        for engine in self.engines:
            whole = warm(RESOLVE, book, engine)
            yield memory_row(
                f"{engine}, {word_count(self.text):,} words in one call", whole, GIGABYTE_TARGETS[engine]
            )
            part = self._least(partial(warm, RESOLVE, tenth, engine))
            yield ratio_row(f"{engine}, over a tenth of that", whole, part, 12)

    def million(self) -> Iterator[Row]:
        length = SPACY_LIMIT + SPACY_LIMIT // 10
        long = self._save("long.txt", "\n\n".join([self.text] * (length // len(self.text) + 1))[:length])
        for engine in self.engines:
            most = max(1.5, GIGABYTE_TARGETS[engine])
            yield memory_row(
                f"{engine}, {length:,} characters in one call", warm(RESOLVE, long, engine), most
            )

    def threads(self) -> Iterator[Row]:
        """By the clock, from the command's start to its end, so the machine must be idle."""
        book = self._save("book.txt", self.text)
        for engine in self.engines:
            command = [*KBCOREF, "resolve", book, "--engine", engine, "--to", "json", "--threads"]
            one, two = run(*command, 1), run(*command, 2)
            if one.output != two.output:
                raise RunError("two threads gave other results than one")
            ratio = two.wall / one.wall
            yield Row(f"{engine}, the book on one thread (by the clock)", one.wall, one.megabytes)
            yield Row("on two", two.wall, two.megabytes, f"{ratio:.2f} times", "at most 0.62", ratio <= 0.62)

    def workers(self) -> Iterator[Row]:
        """By the clock, from the command's start to its end, so the machine must be idle."""
        words = self.text.split()
        starts = (number * DOCUMENT_WORDS % len(words) for number in range(self.documents))
        texts = (" ".join(words[start : start + DOCUMENT_WORDS]) for start in starts)
        lines = (json.dumps({"id": str(number), "text": text}) for number, text in enumerate(texts))
        path = self._save("documents.jsonl", "\n".join(lines))
        engine = DEFAULT_ENGINE if DEFAULT_ENGINE in self.engines else self.engines[0]
        command = [*KBCOREF, "resolve", path, "--engine", engine, "--to", "json", "--threads", 1, "--workers"]
        one, two = run(*command, 1), run(*command, 2)
        if one.output != two.output:
            raise RunError("two workers gave other results than one")
        gain = one.wall / two.wall
        yield Row(f"{engine}, {self.documents} documents, one worker (by the clock)", one.wall, one.megabytes)
        figure = f"{gain:.2f} times the rate"
        yield Row("two workers (by the clock)", two.wall, two.megabytes, figure, "at least 1.7", gain >= 1.7)

    def dump(self) -> Iterator[Row]:
        # A line at a time, because a child's peak memory is at least its parent's.
        with gzip.open(packed := self.folder / "dump.json.gz", "wb", 6) as file:
            file.writelines(wikidata_dump(self.entities, DUMP_BYTES))
        bare = self._least(partial(run, "-c", BARE_DUMP, packed))
        yield Row(
            f"unpacking and json.loads, {DUMP_BYTES / 1e6:,.0f} MB of Wikidata", bare.cpu, bare.megabytes
        )
        built = self._least(partial(self._build, packed))
        yield ratio_row("a cache from that gzip file", built, bare, 0.6)
        yield memory_row("the same build", built, 0.5)
        with bz2.open(packed := self.folder / "dump.json.bz2", "wb") as quarter:
            quarter.writelines(wikidata_dump(self.entities, DUMP_BYTES // 4))
        built = self._build(packed)
        cores = f"{built.cpu / built.wall:.1f} of {os.cpu_count()} cores busy"
        yield Row("a quarter of it as bzip2", built.cpu, built.megabytes, cores)

    def merging(self) -> Iterator[Row]:
        runs = []
        for mentions in (MENTIONS // 10, MENTIONS):
            with (path := self.folder / "chains.jsonl").open("w", encoding="utf-8") as file:
                file.writelines(json.dumps(result) + "\n" for result in made_up_results(mentions))
            runs.append(run(*KBCOREF, "entities", path, "-o", self.folder / "entities.jsonl"))
        yield memory_row(f"entities from the JSON of {MENTIONS:,} mentions", runs[1], 1)
        yield ratio_row("over a tenth of that", runs[1], runs[0], 12)

    def store(self) -> Iterator[Row]:
        """The ten are saved results too, so that resolving them does not hide the store's own time."""
        results = map(json.dumps, made_up_results(MENTIONS + 400))
        ten = self._save("ten.jsonl", "\n".join(islice(results, 10)))
        with (path := self.folder / "chains.jsonl").open("w", encoding="utf-8") as file:
            file.writelines(line + "\n" for line in results)
        large = self.folder / "large.db"
        built = run(*KBCOREF, "entities", path, "--store", large)
        yield memory_row(f"a store of {MENTIONS:,} mentions ({large.stat().st_size / 1e6:,.0f} MB)", built, 1)
        empty = run(*KBCOREF, "entities", ten, "--store", self.folder / "empty.db")
        added = run(*KBCOREF, "entities", ten, "--store", large)
        yield ratio_row("ten more documents, over the same into an empty store", added, empty, 2)
        yield memory_row("the same addition", added, 1)

    def _build(self, dump: Path) -> Run:
        cache = self.folder / "cache.db"
        cache.unlink(missing_ok=True)
        return run(*KBCOREF, "cache", "build", "--dump", dump, "--cache", cache, "--min-sitelinks", SITELINKS)

    def _least(self, measure: Callable[[], Run]) -> Run:
        """Other work on the machine can only add time, so the fastest run is the truest."""
        return min((measure() for _ in range(self.repeat)), key=lambda result: result.cpu)

    def _save(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.write_text(text, encoding="utf-8")
        return path


MEASURES = {
    "speed": Benchmark.speed,
    "start": Benchmark.start,
    "help": Benchmark.help,
    "book": Benchmark.book,
    "million": Benchmark.million,
    "threads": Benchmark.threads,
    "workers": Benchmark.workers,
    "dump": Benchmark.dump,
    "entities": Benchmark.merging,
    "store": Benchmark.store,
}


def wikidata_dump(sample: Path | None, size: int) -> Iterator[bytes]:
    """Real items over and over under new ids. The unwanted ones keep too few sitelinks."""
    if sample is None or not sample.is_file():
        raise RunError("give --entities a bzip2 file of Wikidata's JSON")
    lines = bz2.decompress(sample.read_bytes()).splitlines()
    items = [json.loads(line.rstrip(b",")) for line in lines if line.startswith(b'{"type":"item"')]
    wanted = cycle([item for item in items if len(item["sitelinks"]) >= SITELINKS])
    others = cycle(
        [item | {"sitelinks": dict(list(item["sitelinks"].items())[: SITELINKS - 1])} for item in items]
    )
    yield b"[\n"
    number = 0
    while size > 0:
        number += 1
        item = next(others if number % WANTED else wanted) | {"id": f"Q{number}"}
        size -= len(line := json.dumps(item, separators=(",", ":")).encode())
        yield line + (b",\n" if size > 0 else b"\n]\n")


def made_up_results(mentions: int) -> Iterator[dict]:
    """Twenty people a document, with two mentions each. A few are in many documents, and most in one."""
    chance, letters = random.Random(0), str.maketrans("0123456789", "abdeiklmno")
    for number in range(mentions // 40):
        text, chains = "", []
        for person in (int(mentions ** chance.random()) for _ in range(20)):
            surname = f"S{person // 3}".translate(letters)
            name = surname if chance.random() < 0.2 else f"G{person % 499} {surname}".translate(letters)
            gender = {"name": "gender", "value": ("male", "female")[person % 2], "source": "grammar"}
            found = []
            for words, kind in ((name, "name"), (("he", "she")[person % 2], "pronoun")):
                found.append(
                    {"start": len(text), "end": len(text + words), "kind": kind, "attributes": [gender]}
                )
                text += words + " said so. "
            chains.append({"name": name, "type": "person", "mentions": found})
        yield {"id": str(number), "text": text, "chains": chains}


def word_count(text: str) -> int:
    return len(text.split())


def first_words(text: str, words: int) -> str:
    return text[: len(text) - len("".join(text.split(maxsplit=words)[words:]))]


def table_line(row: Row) -> str:
    seconds = "" if row.seconds is None else f"{row.seconds:.2f}"
    megabytes = "" if row.megabytes is None else f"{row.megabytes:.0f}"
    verdict = {True: ": met", False: ": MISSED" if row.target else "FAILED", None: ""}[row.met]
    return f"| {row.measure} | {seconds} | {megabytes} | {row.figure} | {row.target}{verdict} |"


def rows(benchmark: Benchmark, measures: list[str]) -> Iterator[Row]:
    for name in measures:
        try:
            yield from MEASURES[name](benchmark)
        except RunError as error:
            yield Row(name, figure=str(error), met=False)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="a novel, as plain UTF-8 text")
    parser.add_argument("--engines", nargs="+", choices=ENGINES, help="(all that are installed)")
    parser.add_argument("--measures", nargs="+", choices=MEASURES)
    parser.add_argument("--words", type=int, help="for the measure 'speed' (30,000)")
    parser.add_argument("--documents", type=int, default=1000, help="for the measure 'workers' (1,000)")
    parser.add_argument("--entities", type=Path, help="Wikidata's JSON in bzip2, for the measure 'dump'")
    parser.add_argument("--repeat", type=int, help="runs of each short measure, of which the best counts (3)")
    parser.add_argument("--quick", action="store_true", help="speed, start and help, once, on 8,000 words")
    parser.add_argument(
        "--against", type=Path, metavar="CHECKOUT", help="another version, to compare speed with"
    )
    parser.add_argument("--json", action="store_true", help="one JSON object a line instead of a table")
    given = parser.parse_args()
    if not given.text.is_file() or not given.text.read_text("utf-8").strip():
        parser.error(f"There is no text in {given.text}. Name a novel in plain text, such as Austen's Emma.")
    has_extra = find_spec("safetensors") is not None
    given.engines = given.engines or [engine for engine in ENGINES if has_extra or engine != "accurate"]
    given.measures = given.measures or (["speed", "start", "help"] if given.quick else list(MEASURES))
    given.words = given.words or (8_000 if given.quick else 30_000)
    given.repeat = given.repeat or (1 if given.quick else 3)
    return given


def main() -> None:
    given = arguments()
    text, model = given.text.read_text("utf-8"), find_model(MEDIUM_MODEL)
    if not given.json:
        print("| measure | CPU seconds | peak MB | result | target |\n|---|--:|--:|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(
            text,
            given.engines,
            given.words,
            given.documents,
            given.repeat,
            model,
            Path(folder),
            given.entities,
            given.against and given.against.resolve(),
        )
        for row in rows(benchmark, given.measures):
            print(json.dumps(asdict(row)) if given.json else table_line(row), flush=True)


if __name__ == "__main__":
    main()
