"""Our names for the parser's dependency labels. Tags are the Penn Treebank's everywhere."""

ROOT = "ROOT"
SUBJECT = "nsubj"
PASSIVE_SUBJECT = "nsubjpass"
CLAUSAL_SUBJECT = "csubj"
OBJECT = "dobj"
INDIRECT_OBJECT = "dative"
PREPOSITION = "prep"
PREPOSITION_OBJECT = "pobj"
PREPOSITION_CLAUSE = "pcomp"
AGENT = "agent"  # the "by" of a passive
PREDICATE_NOUN = "attr"
PREDICATE_ADJECTIVE = "acomp"
OBJECT_PREDICATE = "oprd"
EXPLETIVE = "expl"
COMPLEMENT_CLAUSE = "ccomp"
OPEN_CLAUSE = "xcomp"
ADVERBIAL_CLAUSE = "advcl"
RELATIVE_CLAUSE = "relcl"
NOUN_CLAUSE = "acl"  # any other clause that modifies a noun
PARATAXIS = "parataxis"
APPOSITIVE = "appos"
POSSESSOR = "poss"
POSSESSIVE_MARK = "case"
DETERMINER = "det"
PREDETERMINER = "predet"
COMPOUND = "compound"
ADJECTIVE = "amod"
NOUN_MODIFIER = "nmod"
NUMBER = "nummod"
QUANTIFIER = "quantmod"
ADVERB = "advmod"
ADVERBIAL_NOUN = "npadvmod"
CONJUNCT = "conj"
CONJUNCTION = "cc"
PRECONJUNCT = "preconj"
AUXILIARY = "aux"
PASSIVE_AUXILIARY = "auxpass"
NEGATION = "neg"
SUBORDINATOR = "mark"
PARTICLE = "prt"
INTERJECTION = "intj"
PUNCTUATION = "punct"
UNKNOWN = "dep"

SUBJECTS = frozenset({SUBJECT, PASSIVE_SUBJECT})
AUXILIARIES = frozenset({AUXILIARY, PASSIVE_AUXILIARY})
# A noun with one of these labels only modifies the noun after it.
PREMODIFIERS = frozenset({COMPOUND, NOUN_MODIFIER, ADJECTIVE})
# What has one of these labels stands where a noun phrase does, whatever its tag.
ARGUMENTS = SUBJECTS | {OBJECT, INDIRECT_OBJECT, PREPOSITION_OBJECT, PREDICATE_NOUN, POSSESSOR}

PROPER_TAGS = frozenset({"NNP", "NNPS"})
COMMON_TAGS = frozenset({"NN", "NNS"})
NOUN_TAGS = PROPER_TAGS | COMMON_TAGS
PLURAL_TAGS = frozenset({"NNS", "NNPS"})
