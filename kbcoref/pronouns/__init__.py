"""The classic pronoun algorithms, behind one interface."""
