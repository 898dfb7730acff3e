import csv
import io
import json
from dataclasses import replace

import pytest

from kbcoref.errors import InputError, UsageError
from kbcoref.formats import read_corpus
from kbcoref.formats.reading import InputFile, read_file
from kbcoref.formats.tokens import Word, assemble
from kbcoref.inputs import Failure
from tests.formats import samples
from tests.formats.samples import CHAINS, SAMPLES, TEXT, read, token_chains, words


@pytest.mark.parametrize(
    ("sample", "format", "document_id"),
    [
        ("e2e", "e2e", "nw/yard_0"),
        ("conll", "conll", "nw/yard_0"),
        ("ontogum", "conll", "sample"),
        ("litbank", "conll", "yard_0"),
        ("conllu", "conllu", "yard"),
    ],
)
def test_corpus_formats_are_known_by_content_and_agree(tmp_path, sample, format, document_id):
    [document] = read(tmp_path, SAMPLES[sample])
    assert (document.format, document.id, document.text) == (format, document_id, TEXT)
    assert words(document, document.gold) == CHAINS
    assert document.sentence_starts == (None if sample == "ontogum" else [0, 5])


@pytest.mark.parametrize("sample", ["e2e", "conll", "conllu"])
def test_speakers_become_turns(tmp_path, sample):
    [document] = read(tmp_path, SAMPLES[sample])
    assert [(turn.speaker, turn.span) for turn in document.turns] == [("Al", (0, 17))]


@pytest.mark.parametrize(
    "text",
    [
        "# A heading\n\nAnn left.",
        "[Ann enters.] She sits.",
        "{Braces} are not JSON.",
        "(See (A) above.) Ann left.",
        "1\tAnn left.\n2\tShe ran.",
        "That is true false modesty.",
    ],
)
def test_prose_is_not_taken_for_a_corpus(tmp_path, text):
    [document] = read(tmp_path, text)
    assert (document.format, document.text) == ("text", text)


def test_a_named_format_overrides_detection(tmp_path):
    assert read(tmp_path, samples.JSON, format="text")[0].text == samples.JSON
    with pytest.raises(UsageError, match="Choose from"):
        read(tmp_path, "", format="xml")


SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "utf-16": lambda text: text.encode("utf-16"),
    "mark": lambda text: text.encode("utf-8-sig"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "blank rows": lambda text: "\n \n" + text.replace("\n\n", "\n\n\n") + "\n\n",
    "no last line end": str.rstrip,
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_however_it_was_saved_it_reads_the_same(tmp_path, sample, saving):
    [clean], [saved] = read(tmp_path, SAMPLES[sample]), read(tmp_path, SAVINGS[saving](SAMPLES[sample]))
    assert replace(saved, original=None) == replace(clean, original=None)


@pytest.mark.parametrize("sample", ["ontogum", "litbank", "conllu"])
@pytest.mark.parametrize("separator", ["  ", "\t\t", " \t"])
def test_other_white_space_may_stand_for_tabs(tmp_path, sample, separator):
    [document] = read(tmp_path, SAMPLES[sample].replace("\t", separator))
    assert words(document, document.gold) == CHAINS


@pytest.mark.parametrize("sample", [name for name in SAMPLES if name != "ptb"])
def test_files_joined_with_their_marks_give_each_document(tmp_path, sample):
    first, second = read(tmp_path, SAMPLES[sample].encode("utf-8-sig") * 2)
    assert (first.text, first.gold, first.question) == (second.text, second.gold, second.question)


def test_a_folder_is_read_in_order_of_name_without_hidden_files(tmp_path):
    for name in ("b.txt", "a/z.txt", ".hidden", ".git/config", "Thumbs.db", "c.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Hello.")
    assert [document.id for document in read_corpus(tmp_path)] == ["a/z.txt", "b.txt", "c.txt"]


def test_turns_are_joined_by_line_breaks(tmp_path):
    turns = [{"speaker": "Al", "text": "Hello."}, {"text": "(A pause.)"}, {"speaker": 2, "text": "Hi."}]
    [document] = read(tmp_path, json.dumps({"turns": turns}), "talk.jsonl")
    assert (document.id, document.text) == ("talk.jsonl:1", "Hello.\n(A pause.)\nHi.")
    assert [(turn.speaker, turn.span) for turn in document.turns] == [("Al", (0, 6)), ("2", (18, 21))]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_list_and_an_indented_object_are_read(tmp_path, indent):
    objects = [{"id": 1, "text": "a"}, {"id": 2, "text": "b"}]
    assert [document.id for document in read(tmp_path, json.dumps(objects, indent=indent))] == ["1", "2"]
    assert [document.text for document in read(tmp_path, json.dumps(objects[0], indent=indent))] == ["a"]


@pytest.mark.parametrize(
    "lines",
    [
        ['{"id": 1,', '{"text": "b"}'],
        ['{"text": "a"}', '{"text": ', '{"text": "c"}'],
        ["[1]", '{"text": "a"}'],
    ],
)
def test_a_bad_line_spoils_no_other(tmp_path, lines):
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    found = list(read_file(InputFile(str(tmp_path / "a.jsonl"), "a.jsonl")))
    assert [isinstance(document, Failure) for document in found] == [not line.endswith("}") for line in lines]


@pytest.mark.parametrize(
    ("sample", "old", "new", "message"),
    [
        ("json", "1999}", "1999", "line 1: this is not valid JSON"),
        ("json", '"text"', '"note"', "line 1: document 'yard'.*needs \"text\""),
        ("json", '"year": 1999', '"turns": ["Hello."]', "turn 1 must be"),
        ("json", "1999", "[" * 100_000, "nested too deeply"),
        ("e2e", '"dog"', "7", "lists of words"),
        ("e2e", '"dog", ', "", '"speakers" must have the shape'),
        ("e2e", "[7, 7]", "[7, 9]", "from 0 to 8"),
        ("conll", "   2)\n", "   -\n", "line 2: a mention of chain 2 begins here and never ends"),
        ("conll", "(1|(2", "(1", "line 3: a mention of chain 2 ends here"),
        ("conll", "(1|(2", "one", "line 2: the last column holds 'one'"),
        ("litbank", "\t3\tbarked" + "\t_" * 8, "", "line 5: expected a word in column 4"),
        ("conllu", "\tfeed\t", "\t", "line 14: expected ten columns"),
        ("conllu", "Entity=e2)", "Entity=e2", "line 7: cannot read Entity"),
        ("conllu", "Entity=e2)", "Entity=" + "e" * 1_000_000, "cannot read Entity"),
        ("gap", "\t27\t", "\t28\t", "line 2: the text does not have 'she' at offset '28'"),
        ("gap", "\t27\t", "\tNaN\t", "offset of Pronoun must be a number"),
        ("gap", "\tText\t", "\tWords\t", "has no 'text'"),
        ("gap", "TRUE", "maybe", "TRUE or FALSE"),
        ("ptb", "(PRP it)", "(PRP it", "line 4: the tree that begins here lacks"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_file_is_told_where_and_why(tmp_path, sample, old, new, message):
    assert old in SAMPLES[sample]
    with pytest.raises(InputError, match=f"sample, .*{message}"):
        read(tmp_path, SAMPLES[sample].replace(old, new))


@pytest.mark.parametrize(
    ("sample", "old", "new"),
    [
        ("e2e", "[7, 7]", "[7, 99]"),
        ("conll", "(1|(2", "(1"),
        ("conllu", "=e2)", "=e9)"),
        ("gap", "TRUE", "?"),
    ],
)
def test_resolving_does_not_read_the_labels(tmp_path, sample, old, new):
    [document] = read(tmp_path, SAMPLES[sample].replace(old, new), labels=False)
    assert document.gold is None
    assert document.question is None or document.question.answers is None


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("I ca n't pay $ 5 -LRB- 10 % -RRB- .", "I can't pay $5 (10%)."),
        ("The boys ' dog said ' no ' .", "The boys' dog said 'no'."),
        ('" Go . | Now , " said he , " please . "', '"Go. Now," said he, "please."'),
        ("`` Yes , '' she said .", '"Yes," she said.'),
    ],
)
def test_words_are_spaced_as_one_would_type_them(tokens, text):
    assert assemble("a", [list(map(Word, sentence.split())) for sentence in tokens.split("|")]).text == text


def test_given_spaces_and_paragraphs_are_kept(tmp_path):
    fields = {"sentences": [["a", "-", "b", "."], [], ["C"]], "paragraph_starts": [0, 2]}
    [document] = read(tmp_path, json.dumps({**fields, "spaces": [[0, 0, 1, 1], [], [1]]}))
    assert (document.text, document.paragraph_starts) == ("a-b .\nC", [0, 1])


def test_corefud_heads_parts_and_zeros(tmp_path):
    rows = [
        ("1", "a", "Entity=(e1[1/2]--2)"),
        ("2", "b", "_"),
        ("3", "c", "Entity=(e1[2/2]--2)"),
        ("3.1", "_", "Entity=(e2--2(e1--1)"),
        ("4", "d", "Entity=e2)"),
    ]
    content = "".join("\t".join([n, form, *"_______", misc]) + "\n" for n, form, misc in rows)
    [document] = read(tmp_path, content)
    assert words(document, document.gold) == [["a b c"], ["d"]]
    assert words(document, [document.gold_heads.values()]) == [["c", "d"]]


def test_a_declaration_holds_for_later_documents_and_syntax_gives_missing_heads(tmp_path):
    first = samples.CONLLU.replace("eid-etype-head-other", "GRP-etype-minspan").replace(
        "animal-3", "animal-2"
    )
    second = first.replace("# global.Entity = GRP-etype-minspan\n", "")
    for document in read(tmp_path, first + second):
        assert words(document, [document.gold_heads.values()]) == [["dog", "it", "Zoë", "She"]]


@pytest.mark.parametrize("separator", ",;\t")
def test_gap_as_a_spreadsheet_saves_it(tmp_path, separator):
    saved = io.StringIO()
    rows = [["My rows"], *(line.split("\t") for line in samples.GAP.splitlines()), [""] * 11]
    csv.writer(saved, delimiter=separator).writerows(rows)
    assert read(tmp_path, saved.getvalue()) == read(tmp_path, samples.GAP)


@pytest.mark.parametrize(
    ("sample", "old", "new"),
    [
        ("gap", "\t", " \t "),
        ("gap", "\t27", "\t2.7E+01"),
        ("e2e", "[7, 7]", "[7.0, 7.0]"),
        ("e2e", '["Al"', '[" Al"'),
    ],
)
def test_padded_cells_and_numbers_with_points(tmp_path, sample, old, new):
    [clean], [saved] = read(tmp_path, SAMPLES[sample]), read(tmp_path, SAMPLES[sample].replace(old, new))
    assert replace(saved, original=None) == replace(clean, original=None)


def test_trees_come_from_parse_columns_tree_files_and_folders(tmp_path):
    second = "(S (NP (PRP She)) (VP (VBD fed) (NP (PRP it))) (. .)))"
    assert read(tmp_path, samples.CONLL)[0].trees[1] == f"(TOP {second}"
    [document] = read(tmp_path, samples.PTB, "sample.ptb")
    assert (document.text, document.trees[1]) == (TEXT, f"({second}")
    [given] = read(tmp_path, samples.ONTOGUM, trees=tmp_path)
    assert (given.trees, given.sentence_starts) == (document.trees, [0, 5])


def test_missing_and_mismatched_trees_are_refused(tmp_path):
    with pytest.raises(InputError, match="no trees for document 'yard'"):
        read(tmp_path, samples.CONLLU, trees=tmp_path)
    (tmp_path / "yard.ptb").write_text("(ROOT (NP (NN dog)))")
    with pytest.raises(InputError, match="do not match"):
        read(tmp_path, samples.CONLLU, trees=tmp_path)


def test_a_text_beyond_the_limit_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"sample: .* at most 20,000,000 characters"):
        read(tmp_path, ("word " * 2000 + "\n") * 2001)


def test_published_files_agree_across_formats(shared):
    corpora = shared / "corpora"
    dev = {d.id: d for d in read_corpus(corpora / "ontogum/dev.jsonl", trees=corpora / "ontogum/dev-trees")}
    for name in ("GUM_bio_byron", "GUM_conversation_risk", "GUM_fiction_beast"):
        [conll] = read_corpus(corpora / f"native/{name}.conll")
        [conllu] = read_corpus(corpora / f"native/{name}.ontogum.conllu")
        assert token_chains(conll) == token_chains(conllu) != []
        assert (conllu.text, conllu.turns) == (dev[name].text, dev[name].turns)
