import pytest

from kbcoref.text.language import NOT_ENGLISH, language_warnings
from tests.support import parse


@pytest.mark.parametrize(
    "text",
    [
        "Die Fähre kam gestern spät an, weil der Wind sehr stark war und sie nicht anlegen konnte.",
        "Le bateau est arrivé en retard hier, parce que le vent était trop fort pour lui.",
        "El barco llegó tarde ayer porque el viento era muy fuerte.",
        "De veerboot kwam gisteren laat aan, omdat het hard waaide.",
        "Вчера паром пришёл поздно.",
        "昨天渡轮因为风大而晚点了。",
    ],
)
def test_other_languages(text):
    assert parse(text).warnings == (NOT_ENGLISH,)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Ines left.",
        "Ines Duarte, Jürgen Groß, Li Wen, Olu Okafor, Pierre Roux, Anna Nowak",
        "flour, butter, sugar, eggs, salt, lemons, almonds, cream",
        "FERRY ARRIVES LATE, STRONG WINDS BLAMED, PASSENGERS ANGRY",
        "She said “je ne sais pas” and then she left for Москва with her dog.",
    ],
)
def test_english(text):
    assert language_warnings(text) == ()
