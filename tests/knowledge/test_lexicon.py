import pytest

from kbcoref.errors import InputError
from kbcoref.knowledge.lexicon_files.entries import Entry
from kbcoref.knowledge.lexicon_files.gathering import read_lexicon
from tests.support import check

LEXICON = {
    "Helen Ward": {"gender": "male", "aliases": ["the Skipper"], "types": ["pilot"]},
    "Robin Oake": {"gender": "non-binary"},
    "Norway": {"types": "brewery", "aliases": "NWB"},
    "Acme Tools": {"types": ["company"], "id": "crm:17"},
    "Acme": {"types": ["charity"]},
    "zorblat": {"types": ["database"], "aliases": ["ZX9"]},
}
ENTRIES = [
    Entry("lexicon:Zoë Marsh", "Zoë Marsh", ("Zed", "Marsh, Z."), "female", ("pilot",)),
    Entry("lexicon:Tarvex", "Tarvex", (), "", ()),
]
PLAIN = 'name,aliases,gender,types\nZoë Marsh,"Zed|Marsh, Z.",female,pilot\nTarvex,,,\n'


@pytest.mark.parametrize("knowledge", [True, False])
@pytest.mark.parametrize(
    "marked",
    [
        "[Helen Ward|1] met [Mary Reed|2]. Later [he|1] flew home.",
        "[Helen Ward|1] landed at six. [Helen|1] said that [he|1] was tired.",
        "[Helen Ward|1] met [Mary Reed|2]. Everyone cheered for [the Skipper|1].",
        "[Mary Reed|2] met [Helen Ward|1]. [The pilot|1] was tired.",
        "[Robin Oake|1] lost [their|1] keys. [He|2] found a spare.",
        "[Norway|1] hired a cook. [The brewery|1] was pleased. [The country|2] was not.",
        "[Acme Tools|1] gave money to a school. [Acme|2] gave books.",
        "Our orders are kept in [zorblat|1]. Nobody likes [ZX9|1].",
    ],
)
def test_the_lexicon_wins(marked, knowledge, engine):
    check(marked, lexicon=LEXICON, knowledge=knowledge, engine=engine)


def test_a_listed_name_is_not_found_inside_another(engine):
    result = check("[Mary Norway|1] lost [her|1] keys.", lexicon=LEXICON, engine=engine)
    assert result.chains[0].entity is None


def test_chains_carry_the_lexicons_ids_and_evidence(engine):
    first, second = check(
        "[Acme Tools|1] lost [its|1] way. [Norway|2] won. We like [NWB|2].", lexicon=LEXICON, engine=engine
    ).chains
    assert (first.entity.id, second.entity.id) == ("crm:17", "lexicon:Norway")
    assert [(e.source, e.fact) for e in second.mentions[1].link.evidence] == [
        ("lexicon", "NWB is a name of Norway")
    ]


def test_an_alias_that_two_entries_share_links_neither(engine):
    lexicon = {"Ann Pike": {"aliases": ["Chief"]}, "Eve Reed": {"aliases": ["Chief"]}}
    check("[Ann Pike|1] met [Eve Reed|2]. We waited for [Chief|3].", lexicon=lexicon, engine=engine)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode(),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.encode("cp1252"),
        PLAIN.replace("\n", "\r").encode(),
        "Name\tAliases\tGender\tTypes\nZoë Marsh\tZed|Marsh, Z.\tF\tPilot\nTarvex\n".encode("utf-16"),
        'sep=;\nname;aliases;gender;types\nZoë Marsh;"Zed; Marsh, Z.";she/her;pilot\nTarvex;;;\n'.encode(),
        'Crew;;\n\nn;Type;Name;Gender;Alias\nx;pilot; Zoë Marsh;f;"Zed\nMarsh, Z."\n;;\n;;Tarvex'.encode(),
        'name,alias,gender,type\nZoë Marsh,Zed,female\nTarvex\nZoë Marsh,"Marsh, Z.|",,pilot\n'.encode(),
    ],
)
def test_however_a_spreadsheet_saves_it(tmp_path, content):
    (tmp_path / "names.csv").write_bytes(content)
    assert read_lexicon(tmp_path / "names.csv") == ENTRIES


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "is empty"),
        ("Ann,Annie,female\n", "no column is headed 'name'"),
        ("Acme,Big A,neuter,company\nBolt,B,neuter,company\n", "no column is headed 'name'"),
        ("Alias,Sex,Type\nNell,f,person\n", "no column is headed 'name'"),
        ("Who,Alias\nAnn,Annie\n", "no column is headed 'name' in 'Who,Alias'"),
        ("name,Alaises\nAnn,Annie\n", "line 1: the heading 'Alaises' is unknown, but close to 'aliases'"),
        ("name,Gendre\nAnn,f\n", "'Gendre' is unknown, but close to 'gender'"),
        ("name,alias,Known aliases\nAnn,Annie,Nan\n", "'Known aliases' is unknown"),
        ("name,CustomerID\nAnn,7\n", "'CustomerID' is unknown, but close to 'id'"),
        ("name,Sex,Gender\nAnn,f,f\n", "two columns hold the gender: 'Sex' and 'Gender'"),
        ("name,gender\nAnn,girl\n", "line 2: the gender 'girl' is unknown"),
        ("name,aliases\nAnn,Annie,Nan\n", "line 2: more cells than headings"),
        ("name,aliases\n,Annie\n", "line 2: the name is missing"),
        ("name,gender\nAnn,f\nAnn,m\n", "line 3: 'Ann' already has another gender"),
        ('name,aliases\nAnn,"Annie\nEve,Evie\n', "quotation marks"),
    ],
)
def test_a_faulty_file_is_refused_with_the_place(tmp_path, content, complaint):
    (tmp_path / "names.csv").write_text(content)
    with pytest.raises(InputError, match=rf"names\.csv.*{complaint}"):
        read_lexicon(tmp_path / "names.csv")


@pytest.mark.parametrize(
    "headings",
    [
        "name,alias1,alias2,gender,type,notes",
        "Full Name,Also known as,Nickname,Sex,Category,First name",
        "Names\nNAME*,A.K.A.,other_names,Gender (M/F),Type(s),Comment",
        "Character,Alias(es),Alt. name,Pronouns,Occupation,# blood type",
        "Name,Synonyms,Full name,M/F,EntityType,Company",
    ],
)
def test_headings_that_nearly_match_are_understood(tmp_path, headings):
    (tmp_path / "names.csv").write_text(f"{headings}\nHelen Ward,the Skipper,Nell,male,pilot,other\n")
    [entry] = read_lexicon(tmp_path / "names.csv")
    assert entry[1:] == ("Helen Ward", ("the Skipper", "Nell"), "male", ("pilot",), ())


def test_a_mapping_takes_the_same_headings():
    [entry] = read_lexicon({"Ann": {"Also known as": "Nan", "nicknames": ["Annie"], "Sex": "F"}})
    assert (entry.aliases, entry.gender) == (("Nan", "Annie"), "female")


@pytest.mark.parametrize("fields", ["female", {"colour": "red"}, {"aliases": [3]}])
def test_a_faulty_mapping_is_refused(fields):
    with pytest.raises(InputError, match="entry 'Ann'"):
        read_lexicon({"Ann": fields})
