from kbcoref.cache_build.document_names import names_in
from tests import support


def test_names_are_found_and_other_text_is_not():
    text = "On Monday, Ida Wren's firm paid $40 to the Bank of England. Write to Ida@Wren.example today."
    names = set(names_in(support.parse(text)))
    assert {"Ida Wren", "Bank of England"} <= names
    assert not [name for name in names if any(word in name for word in ("Monday", "40", "firm", "@"))]
