"""Each format reads back what it wrote, and no file makes a reader do worse than refuse it."""

import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kbcoref.document import Span
from kbcoref.formats.reading import INPUT_FORMATS, InputFile, read_file
from kbcoref.formats.tokens import Word, assemble, character_chains
from kbcoref.inputs import Failure, InputDocument
from tests.formats.samples import SAMPLES, read, token_chains, words, write

seeded = settings(
    max_examples=40, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
FORMS = st.sampled_from(
    ["#", "_", "-", "*", "(1)", "(", "|", '"', "3", "é😀", "'s", ".", "dog", "Entity=e1)"]
)


@st.composite
def documents(draw):
    speakers = st.sampled_from(["", "Al", "Zoë"])
    sentences = [
        [Word(form, None, speaker) for form in forms]
        for forms, speaker in draw(st.lists(st.tuples(st.lists(FORMS, min_size=1), speakers), max_size=4))
    ]
    document = assemble(draw(st.sampled_from(["a_0", "nw/b c_12", "#1_0", "(d); e_3"])), sentences)
    count, chains = len(document.tokens), {}
    ends = st.lists(st.integers(0, max(count - 1, 0)), min_size=2, max_size=2).map(sorted).map(tuple)
    for span in sorted(draw(st.sets(ends, max_size=8 if count else 0))):
        chain = chains.setdefault(draw(st.integers(0, 2)), [])
        if not any(first < span[0] <= last < span[1] for first, last in chain):  # brackets cannot cross
            chain.append(span)
    document.gold = character_chains(document, chains.values())
    return document


@pytest.mark.parametrize("format", ["e2e", "conll", "conllu"])
@seeded
@given(document=documents())
def test_a_corpus_format_reads_back_what_it_wrote(tmp_path, format, document):
    written = write(format, document)
    if format == "conllu" and not document.tokens:
        assert written == ""
        return
    [again] = read(tmp_path, written)
    assert (again.id, again.text, again.tokens) == (document.id, document.text, document.tokens)
    assert (again.sentence_starts, again.turns) == (document.sentence_starts, document.turns)
    assert token_chains(again) == token_chains(document)
    assert write(format, again, document.gold) == written


@seeded
@given(text=st.text(min_size=1))
def test_any_text_can_be_written_and_read_back(tmp_path, text):
    document, chains = InputDocument("a", text), [[Span(0, len(text))]]
    [again] = read(tmp_path, write("json", document, chains))
    assert (again.text, again.gold) == (text, chains)
    [tokenised] = read(tmp_path, write("e2e", document, []))
    assert words(tokenised, [tokenised.tokens]) == [text.split()]


PIECES = [
    *(bytes([byte]) for byte in b'\t\n\r ()[]{}|#-_.,:"*\\019\xff\x00'),
    *(
        piece.encode()
        for piece in ("null", "[]", "{}", "1e999", "9" * 5000, "²", "\u2028", "\ufeff", "\\ud800")
    ),
    *(
        b"#end document\n",
        b"#begin document\n",
        b"# newdoc\n",
        b"# newpar\n",
        b"# speaker\n",
        b"[2/2]",
        b"true",
    ),
]


def damaged(content, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(content) + 1)
        end = start + chance.choice([0, 0, 1, 1, 2, 5, 40, 1000])
        copied = content[chance.randrange(len(content) + 1) :][: chance.randrange(60)]
        content = content[:start] + chance.choice([b"", copied, *chance.sample(PIECES, 4)]) + content[end:]
    return content


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_damaged_file_is_refused_or_gives_a_sound_document(tmp_path, sample, rounds=250):
    chance, path, kinds = random.Random(sample), tmp_path / "damaged", set()
    for _ in range(rounds):
        path.write_bytes(damaged(SAMPLES[sample].encode(), chance))
        format = chance.choice([None] * 30 + list(INPUT_FORMATS))
        for document in read_file(InputFile(str(path), "damaged"), format, labels=chance.random() < 0.7):
            kinds.add(type(document))
            if not isinstance(document, Failure):
                spans = [*(document.tokens or ()), *(span for chain in document.gold or () for span in chain)]
                assert all(0 <= start < end <= len(document.text) for start, end in spans)
                for output in ("json", "e2e", "conll", "conllu"):
                    written = write(output, document, document.gold or [])
                    assert written.endswith("\n") or (output == "conllu" and not document.text.strip())
    assert kinds == {Failure, InputDocument}
