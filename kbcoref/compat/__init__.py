"""fastcoref's interface, so that a script written for it runs once its import is changed."""

from kbcoref.compat.predicting import CorefResult, FCoref, LingMessCoref

__all__ = ["CorefResult", "FCoref", "LingMessCoref"]
