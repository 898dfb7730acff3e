"""Mend the kinds of mistake that the parser makes again and again."""

from kbcoref.parsing.tree import Parse


def repair(parse: Parse) -> None:
    """Change the parse in place."""
