"""The coarse types of things, shared by the parser, the knowledge and the sieves."""

PERSON = "person"
ORGANIZATION = "organization"
PLACE = "place"
FACILITY = "facility"
EVENT = "event"
WORK = "work"  # books, films, laws
PRODUCT = "product"
LANGUAGE = "language"
NATIONALITY = "nationality"  # also religious and political groups
TIME = "time"
QUANTITY = "quantity"  # numbers, money, percentages, measures


ALL = (PERSON, ORGANIZATION, PLACE, FACILITY, EVENT, WORK, PRODUCT, LANGUAGE, NATIONALITY, TIME, QUANTITY)
# The reader marks these as it does names, but they name nothing.
NUMERIC = (TIME, QUANTITY)
