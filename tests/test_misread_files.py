"""Files that lie beside a developer's checkout, and that were once misread."""

import json

import pytest

from kbcoref.cli import main

# What must be in the JSON or the messages, and after "|" what must not.
EXPECTED = {
    "chat-discord.txt": '"name": "osric99"',
    "chat-irc.log": '"name": "osric"',
    "chat-messenger.json": "Mona Quill is ill",
    "csv-one-column-no-header.csv": "'Tilda won'",
    "csv-open-quote.csv": "1 of 4 documents failed",
    "csv-own-name-columns.csv": '"input_chains": "Quorvex Stores"',
    "csv-two-text-columns.csv": "Tilda Varn smiled",
    "csv-unquoted-comma.csv": "seems to go on",
    "docx-hidden-text.docx": "Tilda Varn smiled|Mona",
    "docx-macro.docm": "Tilda Varn smiled",
    "docx-strict.docx": "Tilda Varn smiled",
    "docx-superscript.docx": "Tilda Varn smiled|Varn1",
    "html-aside-steals-pronoun.html": "Tilda Varn said|Mona Quill said",
    "html-script-only.html": "no text was found",
    "html-streamed-hidden.html": "Tilda Varn smiled",
    "html-sup-footnote.html": "Tilda Varn was glad|Varn1",
    "mail-emlx.emlx": "Hugo Brandreth leaves|plist",
    "mail-no-blank-after-headers.txt": "notes\\nOsric: I sold my boat.",
    "mail-stub-plain-part.eml": "Hugo Brandreth leaves",
    "mailman-archive.mbox": "mailman-archive.mbox:2|Message-ID",
    "memo-with-address.txt": "Hugo Brandreth retires",
    "parquet-nan.parquet": "Tilda smiled|NaN",
    "pdf-chapter-heads.pdf": "boat.\\nChapter 2",
    "pdf-footnote-mid-sentence.pdf": "Osric Pell bought a farm",
    "pdf-hyphen.pdf": "Tilda Varnhagen was glad|Varn- hagen",
    "pdf-letters-lose-first-lines.pdf": "Yours,\\nOsric Pell\\nDear Tilda Varn,\\nYou owe 90 pounds",
    "pdf-mostly-scanned.pdf": "4 of its 5 pages",
    "source-code.py": "this is a .py file|iter",
    "sub-rolling-no-tags.srt": '"Tilda Varn sold her boat and she bought a farm near the sea"',
    "text-cp1250.txt --encoding cp1250": "Łucja Żak sold",
    "text-hyphenated-name.txt": "Tilda Varnhagen was glad|Varn- hagen",
    "text-macroman.txt --encoding mac-roman": "Renée Varn said, “I’m glad.”",
    "tsv-open-quote.tsv": '"text": "Mona Quill came. She sat."',
    "tsv-quotation-over-rows.tsv": '"text": "Osric Pell lost. He wept."',
}


@pytest.mark.parametrize("call", EXPECTED)
def test_file(shared, capsys, call):
    name, *options = call.split()
    with pytest.raises(SystemExit):
        main(["resolve", str(shared / "cases" / "misread" / name), "--to", "json", *options])
    printed = capsys.readouterr()
    assert all(json.loads(line, parse_constant=pytest.fail) for line in printed.out.splitlines())
    wanted, *unwanted = EXPECTED[call].split("|")
    assert wanted in printed.out + printed.err and not any(one in printed.out for one in unwanted)
