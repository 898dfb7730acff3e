"""One small document in each format, and helpers for the tests of readers and writers."""

import json
import re

from kbcoref.document import Chain, Document, Mention, Span
from kbcoref.formats import read_corpus
from kbcoref.formats.writing import Writer

TEXT = "Zoë's dog barked. She fed it."
CHAINS = [["Zoë's dog", "it"], ["Zoë's", "She"]]

JSON = json.dumps({"id": "yard", "text": TEXT, "year": 1999}, ensure_ascii=False) + "\n"

E2E_FIELDS = {
    "doc_key": "nw/yard_0",
    "sentences": [["Zoë", "'s", "dog", "barked", "."], ["She", "fed", "it", "."]],
    "speakers": [["Al"] * 5, ["-"] * 4],
    "clusters": [[[0, 2], [7, 7]], [[0, 1], [5, 5]]],
    "genre": "nw",
}
E2E = json.dumps(E2E_FIELDS, ensure_ascii=False) + "\n"

CONLL = """\
#begin document (nw/yard); part 000
nw/yard   0   0     Zoë   NNP  (TOP(S(NP(NP*   -   -  -  Al  (PERSON)  (ARG0*   (1|(2
nw/yard   0   1      's   POS             *)   -   -  -  Al         *       *   2)
nw/yard   0   2     dog    NN             *)   -   -  -  Al         *      *)   1)
nw/yard   0   3  barked   VBD          (VP*) bark 01  -  Al         *    (V*)   -
nw/yard   0   4      /.     .            *))   -   -  -  Al         *       *   -

nw/yard   0   0     She   PRP    (TOP(S(NP*)   -   -  -   -         *   (2)
nw/yard   0   1     fed   VBD           (VP*   -   -  -   -         *   -
nw/yard   0   2      it   PRP         (NP*))   -   -  -   -         *   (1)
nw/yard   0   3       .     .            *))   -   -  -   -         *   -

#end document
"""

_ROWS = list(
    zip(
        "Zoë 's dog barked . She fed it .".split(),
        ["(1(2", "2)", "1)", "", "", "(2)", "", "(1)", ""],
        strict=True,
    )
)
ONTOGUM = (
    "# begin document \n"
    + "".join(f"{n}\t{word}\t{label or '_'}\n" for n, (word, label) in enumerate(_ROWS))
    + "# end document\n"
)
LITBANK = (
    "#begin document (yard); part 0\n"
    + "".join(
        "\t".join(["yard", "0", str(n % 5), word, *"________", label.replace("1(", "1|(")])
        + "\n" * (1 + (word == "."))
        for n, (word, label) in enumerate(_ROWS)
    )
    + "#end document\n"
)

CONLLU = """\
# newdoc id = yard
# global.Entity = eid-etype-head-other
# sent_id = yard-1
# speaker = Al
1-2\tZoë's\t_\t_\t_\t_\t_\t_\t_\t_
1\tZoë\tZoë\tPROPN\tNNP\t_\t3\tnmod:poss\t_\tEntity=(e1-animal-3(e2-person-1
2\t's\t's\tPART\tPOS\t_\t1\tcase\t_\tEntity=e2)
3\tdog\tdog\tNOUN\tNN\t_\t4\tnsubj\t_\tBridge=e2<e1|Entity=e1)|Gloss=hound
4\tbarked\tbark\tVERB\tVBD\t_\t0\troot\t_\tSpaceAfter=No
5\t.\t.\tPUNCT\t.\t_\t4\tpunct\t_\t_

# sent_id = yard-2
1\tShe\tshe\tPRON\tPRP\t_\t2\tnsubj\t_\tEntity=(e2-person-1)
2\tfed\tfeed\tVERB\tVBD\t_\t0\troot\t_\t_
3\tit\tit\tPRON\tPRP\t_\t2\tobj\t_\tEntity=(e1-animal-1)|SpaceAfter=No
4\t.\t.\tPUNCT\t.\t_\t2\tpunct\t_\t_

"""

GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    'row-1\t"Hello," Zoë told Ann, and she left.\tshe\t27\tZoë\t9\tTRUE\tAnn\t18\tFALSE\t-\n'
)

PTB = """\
(ROOT (S (NP (NP (NNP Zoë) (POS 's)) (NN dog))
         (VP (VBD barked) (NP (-NONE- *T*-1))) (. .)))

( (S (NP (PRP She)) (VP (VBD fed) (NP (PRP it))) (. .)))
"""

SAMPLES = {
    "json": JSON,
    "e2e": E2E,
    "conll": CONLL,
    "ontogum": ONTOGUM,
    "litbank": LITBANK,
    "conllu": CONLLU,
    "gap": GAP,
    "ptb": PTB,
}


def read(folder, content, name="sample", **keywords):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_corpus(path, **keywords))


def words(document, chains):
    return [[document.text[start:end] for start, end in chain] for chain in chains]


def result_of(document, chains=None):
    """A result with these chains, or else the gold ones. Raw text is cut at its spaces and lines."""

    def mention(span):
        head = document.gold_heads.get(span, span)
        return Mention(*span, document.text[slice(*span)], "noun", head)

    sentences = [
        [
            Span(line.start() + word.start(), line.start() + word.end())
            for word in re.finditer(r"\S+", line[0])
        ]
        for line in re.finditer(r".+", document.text)
    ]
    if document.tokens is not None:
        sentences = [document.tokens]
    found = [Chain("", list(map(mention, chain))) for chain in (document.gold if chains is None else chains)]
    return Document(document.id, document.text, found, sentences=sentences)


def write(format, document, chains=None, number=1):
    return Writer(format).piece(document, result_of(document, chains), number)


def token_chains(document):
    """The predicted chains, or else the gold ones, in a form that can be compared between formats."""
    firsts = {token.start: number for number, token in enumerate(document.tokens)}
    lasts = {token.end: number for number, token in enumerate(document.tokens)}
    chains = document.gold if document.predicted is None else document.predicted
    return sorted(sorted((firsts[start], lasts[end]) for start, end in chain) for chain in chains)
