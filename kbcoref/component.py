"""The spaCy component. spaCy imports this module whenever it loads any model, so it must stay light."""


def make_component() -> None: ...
