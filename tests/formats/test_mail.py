import random
from email.message import EmailMessage

import pytest

from tests.formats.documents import as_mail, read_all, said
from tests.formats.samples import read
from tests.support import pipeline

HEADERS = "From: Ann Lee <ann@example.org>\nTo: tom@example.org\nMessage-ID: <1@a>\nSubject: Boats\n"
WORDS = "Wałęsa sold the boat, and it sank. " * 4 + "So I hear."


@pytest.mark.parametrize("encoding", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-2"])
@pytest.mark.parametrize("line_end", [b"\r\n", b"\r", b"  \n"])
def test_every_encoding_gives_the_senders_words(tmp_path, encoding, charset, line_end):
    [document] = read(tmp_path, as_mail([WORDS], encoding, charset).replace(b"\n", line_end))
    assert said(document) == [("Zoë Lee", WORDS)]


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ('"Lee, Ann" <a@example.org>', "Ann Lee"),
        ("Lee, Ann (Sales) <a@example.org>", "Ann Lee"),
        ("a@example.org (Ann Lee)", "Ann Lee"),
        ("Zoë Lee <a@example.org>", "Zoë Lee"),
        ("<ann.lee@example.org>", "ann.lee@example.org"),
    ],
)
def test_the_senders_name(tmp_path, header, name):
    assert said(read(tmp_path, f"From: {header}\nTo: t@example.org\n\nI left.", "a.eml")[0]) == [
        (name, "I left.")
    ]


@pytest.mark.parametrize(
    "quoted",
    [
        "On Tue, Mar 12, 2024 at 10:01\u202fAM Tom Baker <tom@example.org> wrote:\n> I sold it.",
        "On Tue, 12 Mar 2024 at 10:01, Tom Baker <\ntom1999@example.org> wrote:\n\n> I sold it.\n>",
        "> On 12 Mar 2024, at 10:01, Tom Baker <tom@example.org> wrote:\n> \n> I sold it.",
        "On 3/12/24 10:01 AM, Tom Baker wrote:\nI sold it.",
        "Tom Baker <tom@example.org> writes:\n\n> I sold it.",
        "-----Original Message-----\nFrom: Baker, Tom [mailto:tom@example.org]\nSent: Tuesday\n"
        "To: Ann Lee;\n Eve <eve@example.org>\nSubject: It\n\nI sold it.",
        "________________________________\n*From:* Tom Baker\n*Sent:* Tuesday\n\nI sold it.",
        "---------- Forwarded message ---------\nFrom: Tom Baker <tom@example.org>\nDate: Tue\n\nI sold it.",
    ],
)
def test_a_quoted_message_is_its_writers_turn(tmp_path, quoted):
    [document] = read(tmp_path, f"{HEADERS}\nI know.\n\n{quoted}\n")
    assert said(document) == [("Ann Lee", "I know."), ("Tom Baker", "I sold it.")]


def test_replies_may_be_nested_and_interleaved(tmp_path):
    body = "Tom wrote:\n> Eve wrote:\n>> One.\n> Two.\n\nThree.\n> Four.\n>>> Five."
    assert said(read(tmp_path, f"{HEADERS}\n{body}")[0]) == [
        ("Eve", "One."),
        ("Tom", "Two."),
        ("Ann Lee", "Three."),
        ("Tom", "Four."),
        ("Writer 4", "Five."),
    ]


@pytest.mark.parametrize(
    "body", ["This is what she wrote:\n\nNothing.", "From: Paris\nTo: Rome", "On page 3 she wrote:\nNothing."]
)
def test_the_senders_own_lines_stay(tmp_path, body):
    assert said(read(tmp_path, f"{HEADERS}\n{body}")[0]) == [("Ann Lee", body)]


def test_html_mail_has_quotations_too(tmp_path):
    body = "I know.<div>On 3/12/24 10:01, Tom &lt;t@example.org&gt; wrote:<br></div><blockquote>I sold it."
    [document] = read(tmp_path, f"{HEADERS}Content-Type: text/html\n\n{body}")
    assert said(document) == [("Ann Lee", "I know."), ("Tom", "I sold it.")]


def test_flowed_lines_are_joined(tmp_path):
    [document] = read(tmp_path, f"{HEADERS}Content-Type: text/plain; format=flowed\n\nI met \nTom.\nBye.")
    assert document.text == "I met Tom.\nBye."


def test_one_form_of_the_body_is_read_and_no_attachment_but_a_message(tmp_path):
    message, inner = EmailMessage(), EmailMessage()
    message["From"], inner["From"] = "Ann <a@example.org>", "Tom <t@example.org>"
    inner.set_content("Inner.")
    message.set_content("Plain.")
    message.add_alternative("<p>Rich.</p>", subtype="html")
    message.add_attachment("Attached.", filename="a.txt")
    message.add_attachment(inner)
    assert said(read(tmp_path, message.as_bytes())[0]) == [("Ann", "Plain."), ("Tom", "Inner.")]


def test_a_mailbox_goes_on_after_a_bad_message(tmp_path):
    start = f"From ann@example.org Tue Mar 12 10:01:00 2024\n{HEADERS}"
    bodies = ["\n>From here I left.", "Content-Type: multipart/mixed; boundary=x\n\nLost.", "\n"]
    first, bad, last = read_all(tmp_path, "".join(f"{start}{body}\n\n" for body in bodies))
    assert [(d.id, d.text) for d in (first, last)] == [
        ("sample:1", "From here I left."),
        ("sample:3", "Boats"),
    ]
    assert "line 9: this message lacks the parts" in bad.message


def test_each_writer_has_their_own_i(tmp_path, engine):
    [document] = read(tmp_path, f"{HEADERS}\nI sold my boat.\n\nTom Baker wrote:\n> I lost my keys.")
    chains = pipeline(engine=engine)(document).chains
    assert [(chain.name, len(chain.mentions)) for chain in chains] == [("Ann Lee", 2), ("Tom Baker", 2)]


def test_one_bad_byte_costs_only_itself(tmp_path):
    saved = f"{HEADERS}Content-Type: text/plain; charset=shift_jis\n\n山田 left.".encode("shift_jis")
    assert read(tmp_path, saved + b"\x81")[0].text == "山田 left.\ufffd"


@pytest.mark.parametrize("seed", range(20))
def test_any_thread_is_read_back(tmp_path, seed):
    chance = random.Random(seed)
    names = chance.sample(["Ann Lee", "Zoë Müller", "Tom O'Neil", "Bo Hill"], chance.randint(1, 4))
    sentences = ["I sold it.", "On Monday we left.", "From here, 3>2.", "Did you?", "It is 10:30 = late."]
    thread = [(name, " ".join(chance.sample(sentences, 3))) for name in names]
    body, is_marked = thread[-1][1], chance.random() < 0.5
    for (_, words), (quoted, _) in zip(thread[-2::-1], thread[::-1], strict=False):
        if is_marked:
            marked = "".join(f"> {line}\n" for line in body.splitlines())
            body = f"{words}\n\nOn 3 May 2024, at 10:01, {quoted} <a@example.org> wrote:\n{marked}"
        else:
            body = f"{words}\n\nFrom: {quoted}\nSent: 3 May 2024 10:01\nSubject: Boats\n\n{body}"
    message = EmailMessage()
    message["From"] = f"{names[0]} <a@example.org>"
    message.set_content(body, cte=chance.choice(["quoted-printable", "base64", "8bit"]))
    assert said(read(tmp_path, message.as_bytes())[0]) == thread


@pytest.mark.parametrize(
    "separator",
    [
        "From ann at example.org  Mon Mar  3 10:00:00 2025",
        "From ",
        "From\xa0- ",
        "From - Mon, 3 Mar 2025 10:00:00 +0000",
    ],
)
def test_any_separator_parts_a_mailbox(tmp_path, separator):
    message = f"{separator}\nFrom: ann at example.org (Ann Lee)\n\nFrom 10:00 I left.\nNote: late.\n\n"
    turn = ("Ann Lee", "From 10:00 I left.\nNote: late.")
    assert [said(document) for document in read(tmp_path, message * 2)] == [[turn]] * 2


def test_a_padded_line_of_flowed_text_is_no_quotation(tmp_path):
    [document] = read(tmp_path, f"{HEADERS}Content-Type: text/plain; format=flowed\n\n >5 came.\n> No.")
    assert said(document) == [("Ann Lee", ">5 came."), ("Writer 2", "No.")]


def test_any_space_may_stand_in_an_attribution(tmp_path):
    [document] = read(tmp_path, f"{HEADERS}\nOn\xa03 May 2024, Tom\xa0Baker\xa0wrote:\n> I sold it.")
    assert said(document) == [("Tom Baker", "I sold it.")]


def test_a_sentence_that_introduces_a_quotation_stays(tmp_path):
    [document] = read(tmp_path, f"{HEADERS}\nI was angry when Tom wrote:\n> I sold it.")
    assert said(document) == [("Ann Lee", "I was angry when Tom wrote:"), ("Writer 2", "I sold it.")]


def test_apple_mails_wrapping_is_taken_off(tmp_path):
    [document] = read(tmp_path, f'99  \n{HEADERS}\nI left.\n<?xml version="1.0"?>\n<plist></plist>\n')
    assert said(document) == [("Ann Lee", "I left.")]
