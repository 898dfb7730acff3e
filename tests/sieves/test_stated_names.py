"""Names that a text gives outright, places that people are named after, and the makers of products."""

import pytest

from tests.support import check, resolve


@pytest.mark.parametrize(
    "marked",
    [
        "[Rafael Ortiz|1], who goes by Chispa, runs the gym. [Tom Lee|2] helps. [Chispa|1] opens early.",
        "[Margaret Doyle|1], known among friends as Bunty, died on Monday. [Bunty|1] was 91.",
        "We met [a man who calls himself Fox|1]. [Fox|1] sells maps.",
        "[Ann|1] went by Tom. [Tom|2] waved.",
        "[Ann Hill|1] was known to the police as well. [Tom Lee|2] was not.",
    ],
)
def test_a_nickname(marked, engine):
    check(marked, exact=False, engine=engine)


@pytest.mark.parametrize(
    "marked",
    [
        "[Florence Baker|1] spent a year in [Florence|2]. [She|1] loved it.",
        "[Victoria Shaw|1] sang. The manager spoke to [Victoria|1] afterwards.",
    ],
)
def test_a_given_name_may_be_a_place(marked, engine):
    check(marked, engine=engine)


@pytest.mark.parametrize(
    "marked",
    [
        "[Samsung|2] and [Apple|1] both raised prices. [The iPhone maker|1] blamed tariffs.",
        "[Microsoft|2] outbid [Sony|1]. [The PlayStation maker|1] objected.",
        "[Google|2] was sued by [Epic Games|1]. [The Fortnite developer|1] wants damages.",
        "[Samsung|2] raised prices. [The iPhone maker|1] did not.",
    ],
)
def test_the_maker_of_a_product(marked, engine):
    check(marked, engine=engine)


def test_the_link_to_a_maker_names_its_fact():
    [chain] = resolve("Microsoft outbid Sony. The PlayStation maker objected.").chains
    assert "by Sony" in chain.mentions[1].link.evidence[0].fact
