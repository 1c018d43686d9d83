"""Relations, patterns, sketches and merges, with each part of a match at every offset from a block's
edge. They use the public API only, and hold for any layout of the tokens.

A document is filler, a motif of a few words, and then either its end or more filler."""

import random
from collections import Counter
from itertools import groupby, pairwise

import brute
import pytest
from brute_merge import PATTERNS, applied, learnt, with_expressions
from helpers import tables, write
from treebank import Token, matches

import colldb

pytestmark = pytest.mark.slow

BLOCK = 128
# The word, its tag, the place of its head in the motif, and its relation.
MOTIFS = [
    [("a", "ADJ", 2, "amod"), ("b", "NOUN", 3, "obj"), ("c", "VERB", 0, "root")],
    [
        ("c", "VERB", 0, "root"),
        ("a", "ADJ", 4, "amod"),
        ("a", "ADJ", 4, "amod"),
        ("b", "NOUN", 1, "obj"),
    ],
    [("b", "NOUN", 0, "root"), ("a", "ADP", 3, "case"), ("c", "NOUN", 1, "nmod")],
]
NAMES = {"obj": ("objects", "object of"), "amod": ("modifiers", "modifies")}


def document(name, before, motif, after):
    """Each filler is a sentence of one word, so that a block of them has no dependency."""
    tokens = []

    def add(sentence):
        start = len(tokens) + 1
        tokens.extend(
            Token(name, start + i, start, start, w, tag, label)
            for i, (w, tag, _, label) in enumerate(sentence)
        )
        for token, (_, _, head, _) in zip(tokens[start - 1 :], sentence, strict=True):
            token.head = tokens[start + head - 2] if head else None

    draw = random.Random(name)
    for sentence in [None] * before + [motif] + [None] * after:
        add(sentence or [(draw.choice("abxxyz"), "X", 0, "root")])
    return tokens


def _documents():
    shapes = [
        (edge - back, motif, after)
        for motif in MOTIFS
        for edge in (BLOCK, 2 * BLOCK)
        for back in range(-1, len(motif) + 2)
        for after in (0, 2)
    ]
    # One sentence whose head is two blocks from its first dependents, at either end.
    dependents = [("a", "ADJ", 2 * BLOCK + 1, "amod")] * (2 * BLOCK)
    shapes.append((0, [*dependents, ("b", "NOUN", 0, "root")], 0))
    shapes.append(
        (BLOCK - 1, [("c", "VERB", 0, "root"), *[("b", "NOUN", 1, "obj")] * (BLOCK + 1)], 0)
    )
    return [document(f"e.conllu#{number}", *shape) for number, shape in enumerate(shapes)]


DOCUMENTS = _documents()
SENTENCES = [list(s) for d in DOCUMENTS for _, s in groupby(d, lambda token: token.sentence)]
UNITS = {"document": DOCUMENTS, "sentence": SENTENCES}
ARCS = [(token.head, token) for sentence in SENTENCES for token in sentence if token.head]


def conllu():
    lines = []
    for sentence in SENTENCES:
        first = sentence[0]
        if first.position == 1:
            lines.append(f"# newdoc id = {first.document.partition('#')[2]}")
        for number, t in enumerate(sentence, 1):
            head = t.head.position - first.position + 1 if t.head else 0
            lines.append(f"{number}\t{t.form}\t{t.form}\t{t.tag}\t_\t_\t{head}\t{t.relation}\t_\t_")
        lines.append("")
    return "\n".join(lines)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edges")
    colldb.load(folder / "e.duckdb", [write(folder / "e.conllu", conllu())])
    with colldb.open(folder / "e.duckdb") as opened:
        yield opened


def matched(pattern, units):
    return {(unit[m["X"]], unit[m["Y"]]) for unit in units for m in matches(pattern, unit)}


def tabled(met):
    return brute.tables(Counter((x.word, y.word) for x, y in met))


def check_pairing(corpus, met, **how):
    """The whole table, each word's row, and the place of each line behind a pair."""
    wanted = tabled(met)
    assert tables(corpus.pairs(**how)) == wanted != {}
    for word in "bc":
        row = {pair: table for pair, table in wanted.items() if pair[0] == word}
        assert tables(corpus.collocates(word, **how)) == row
    word, near = max(wanted, key=wanted.get)
    hits = Counter((x.document, x.position) for x, y in met if (x.word, y.word) == (word, near))
    lines = corpus.kwic(word, near=near, width=0, **how)
    assert {(line.document, line.position): line.hits for line in lines} == hits


@pytest.mark.parametrize("relation", ["obj", "amod", "nmod|case"])
def test_relations(corpus, relation):
    met = [(head, token) for head, token in ARCS if token.relation in relation.split("|")]
    check_pairing(corpus, met, relation=relation)


@pytest.mark.parametrize(
    ("pattern", "within"),
    [
        ("X a{0,2} Y", "document"),
        ("Y/ADJ *? X/NOUN|VERB", "sentence"),
        ("X *{2,3} Y/VERB", "document"),
        ("a Y X *", "document"),
    ],
)
def test_patterns(corpus, pattern, within):
    check_pairing(corpus, matched(pattern, UNITS[within]), pattern=pattern, within=within)


@pytest.mark.parametrize("query", ["a b c", "c a a b", "* /NOUN /ADP c"])
def test_sequences(corpus, query):
    wanted = [
        (d[0].document, m["start"] + 1, " ".join(t.form for t in d[m["start"] : m["end"]]))
        for d in DOCUMENTS
        for m in matches(query, d)
    ]
    assert [(r.document, r.position, r.match) for r in corpus.kwic(query)] == wanted != []


def related(grammar):
    """The meetings under each pair of a relation's names."""
    if grammar == "neighbours":
        return {("words after", "words before"): matched("X Y", SENTENCES)}
    if grammar == "mine.toml":
        write(grammar, '[[relation]]\nname = "r"\ninverse = "s"\npatterns = ["Y/ADJ a? X"]\n')
        return {("r", "s"): matched("Y/ADJ a? X", SENTENCES)}
    names = NAMES | {"nmod": ("~ a …", "… a ~")}
    return {both: [arc for arc in ARCS if arc[1].relation == r] for r, both in names.items()}


@pytest.mark.parametrize("grammar", ["dependencies", "neighbours", "mine.toml"])
def test_sketches(corpus, grammar):
    wanted = {}
    for (name, inverse), met in related(grammar).items():
        for relation, pairs in ((name, met), (inverse, [(y, x) for x, y in met])):
            wanted |= {(relation, c): table for (w, c), table in tabled(pairs).items() if w == "b"}
    rows = corpus.sketch("b", grammar=grammar, min_freq=1)
    assert {(r.relation, r.collocate): (r.f12, r.f1, r.f2, r.n) for r in rows} == wanted != {}


WORDS = [[[token.word for token in d]] for d in DOCUMENTS]


def check_layer(corpus, documents):
    units = [tokens for (tokens,) in documents]
    assert tables(corpus.pairs(layer="u")) == brute.tables(adjacent_counts(units))
    commonest = Counter(t for unit in units for t in unit if " " in t).most_common(1)[0][0]
    wanted = []
    for tokens, unit in zip(DOCUMENTS, units, strict=True):
        position = 1
        for token in unit:
            if token == commonest:
                wanted.append((tokens[0].document, position))
            position += len(token.split())
    assert [(r.document, r.position) for r in corpus.kwic(commonest, layer="u")] == wanted


def adjacent_counts(units):
    return Counter(pair for unit in units for pair in pairwise(unit))


@pytest.mark.parametrize("pattern", PATTERNS)
def test_merges_in_two_rounds(corpus, pattern):
    documents, find = WORDS, PATTERNS[pattern]
    for _ in range(2):
        documents = applied(documents, learnt(documents, 20, "f12", find), find)
    corpus.merge("u", pattern=pattern, within="document", by="f12", min_freq=20, rounds=2)
    check_layer(corpus, documents)


def test_merged_expressions(corpus):
    expressions = ["a b c", "c a a b", "b a c", "a b"]
    corpus.merge("u", expressions=expressions, within="document")
    check_layer(corpus, with_expressions(WORDS, [e.split() for e in expressions]))


def test_a_unit_keeps_its_heads_dependency(corpus):
    """Only `a b` is joined, and `b` is its head. So no token before it moves against the edge."""
    corpus.merge("u", expressions=["a b"], within="sentence")
    joined = {y: x for s in SENTENCES for x, y in pairwise(s) if (x.word, y.word) == ("a", "b")}
    swallowed = set(joined.values())

    def spelt(token):
        return "a b" if token in joined else token.word

    for relation in ("obj", "amod"):
        arcs = [(h, t) for h, t in ARCS if t.relation == relation and t not in swallowed]
        wanted = brute.tables(Counter((spelt(head), spelt(token)) for head, token in arcs))
        assert tables(corpus.pairs(layer="u", relation=relation)) == wanted != {}
