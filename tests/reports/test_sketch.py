"""`sketch`, against triples that are written out by hand."""

import json
import shutil
from collections import Counter
from math import log2

import duckdb
import pytest
from helpers import column, in_old_duckdb, write

import colldb
from colldb.query import batches, grammar

# How often, the tokens in Universal Dependencies, and their arcs as spaCy's English gives them.
SENTENCES = [
    (
        3,
        "We/PRON/2/nsubj drink/VERB/0/root strong/ADJ/4/amod tea/NOUN/2/obj",
        "2/nsubj 0/ROOT 4/amod 2/dobj",
    ),
    (1, "drink/VERB/0/root strong/ADJ/3/amod coffee/NOUN/1/obj", "0/ROOT 3/amod 1/dobj"),
    (
        2,
        "tea/NOUN/0/root with/ADP/4/case cold/ADJ/4/amod milk/NOUN/1/nmod",
        "0/ROOT 1/prep 4/amod 2/pobj",
    ),
    (1, "coffee/NOUN/0/root with/ADP/3/case milk/NOUN/1/nmod", "0/ROOT 1/prep 2/pobj"),
    (1, "cups/NOUN/0/root of/ADP/3/case tea/NOUN/1/nmod", "0/ROOT 1/prep 2/pobj"),
    (2, "tea/NOUN/0/root and/CCONJ/3/cc coffee/NOUN/1/conj", "0/ROOT 1/cc 1/conj"),
    (
        1,
        "cold/ADJ/2/amod tea/NOUN/4/nsubj is/AUX/4/cop nice/ADJ/0/root",
        "2/amod 3/nsubj 0/ROOT 3/acomp",
    ),
]
TRIPLES = [
    ("objects", "object of", "drink", "tea", 3),
    ("objects", "object of", "drink", "coffee", 1),
    ("modifiers", "modifies", "tea", "strong", 3),
    ("modifiers", "modifies", "coffee", "strong", 1),
    ("modifiers", "modifies", "milk", "cold", 2),
    ("modifiers", "modifies", "tea", "cold", 1),
    ("~ with …", "… with ~", "tea", "milk", 2),
    ("~ with …", "… with ~", "coffee", "milk", 1),
    ("~ of …", "… of ~", "cups", "tea", 1),
    ("and/or", "and/or", "tea", "coffee", 2),
    ("subjects", "subject of", "nice", "tea", 1),
]
PARSED = [*TRIPLES, ("subjects", "subject of", "drink", "we", 3)]
WORDS = [[t.split("/")[0] for t in text.split()] for n, text, _ in SENTENCES for _ in range(n)]
FREQUENCIES = Counter(word.lower() for sentence in WORDS for word in sentence)


def conllu(scheme):
    lines = []
    for times, text, arcs in SENTENCES:
        rows = []
        for place, (token, arc) in enumerate(zip(text.split(), arcs.split(), strict=True), 1):
            word, tag, *own = token.split("/")
            head, label = {"ud": own, "spacy": arc.split("/"), "tags": "__"}[scheme]
            rows.append(f"{place}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{label}\t_\t_\n")
        lines += [*rows, "\n"] * times
    return "".join(lines)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sketch")
    for scheme in ("ud", "spacy", "tags"):
        colldb.load(folder / f"{scheme}.duckdb", [write(folder / "a.conllu", conllu(scheme))])
    colldb.load(folder / "plain.duckdb", texts=["".join(" ".join(s) + ".\n" for s in WORDS)])
    return {path.stem: path for path in folder.glob("*.duckdb")}


@pytest.fixture
def ud(files):
    with colldb.open(files["ud"]) as corpus:
        yield corpus


def expected(triples, word):
    """f12, f1, f2, n and logDice for each relation and collocate."""
    counts, rows = Counter(), {}
    for name, inverse, head, dependent, times in triples:
        counts[name, head, dependent] += times
        if inverse:
            counts[inverse, dependent, head] += times
    for (relation, node, collocate), f12 in counts.items():
        table = {(w, c): f for (r, w, c), f in counts.items() if r == relation}
        f1 = sum(f for (w, _), f in table.items() if w == node)
        f2 = sum(f for (_, c), f in table.items() if c == collocate)
        if node == word:
            score = pytest.approx(14 + log2(2 * f12 / (f1 + f2)))
            rows[relation, collocate] = (f12, f1, f2, sum(table.values()), score)
    return rows


def found(result):
    rows = {(r.relation, r.collocate): (r.f12, r.f1, r.f2, r.n, r.log_dice) for r in result}
    assert len(rows) == len(result)
    return rows


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scheme", "triples", "source"),
    [
        ("ud", PARSED, "dependencies"),
        ("spacy", PARSED, "dependencies"),
        ("tags", TRIPLES, "part-of-speech patterns"),
    ],
)
def test_each_relation_is_a_table_of_its_own(files, scheme, triples, source):
    with colldb.open(files[scheme]) as corpus:
        result = corpus.sketch("Tea", min_freq=1)
        assert found(result) == expected(triples, "tea")
        assert f"from {source}" in result.caption
        if scheme != "tags":
            assert found(corpus.sketch("milk", min_freq=1)) == expected(triples, "milk")


@pytest.mark.slow
def test_the_printed_query_gives_the_same_rows_in_old_duckdb(files):
    script = (
        "import duckdb, json, sys\n"
        "c = duckdb.connect(sys.argv[1], read_only=True)\n"
        "print(json.dumps(c.sql(sys.argv[2]).select('relation, collocate, f12, n').fetchall()))"
    )
    with colldb.open(files["spacy"]) as corpus:
        query = corpus.sketch("tea", min_freq=1).sql
    rows = json.loads(in_old_duckdb(script, str(files["spacy"]), query))
    wanted = [[*key, row[0], row[3]] for key, row in expected(PARSED, "tea").items()]
    assert sorted(rows) == sorted(wanted)


def test_plain_text_has_neighbours_within_a_phrase(files):
    pairs = [(s[i].lower(), s[i + 1]) for s in WORDS for i in range(len(s) - 1)]
    triples = [("words after", "words before", *pair, 1) for pair in pairs]
    with colldb.open(files["plain"]) as corpus:
        result = corpus.sketch("tea", min_freq=1)
        assert found(result) == expected(triples, "tea")
        assert "from left and right neighbours" in result.caption


@pytest.mark.slow
@pytest.mark.parametrize(("relation", "pattern"), [("words before", "Y X"), ("words after", "X Y")])
def test_the_caption_names_the_collocates_call_with_the_same_scores(sotu, relation, pattern):
    def numbers(rows):
        return {r.collocate: (r.f12, r.f1, r.f2, r.n, round(r.log_dice, 9)) for r in rows}

    sketched = sotu.sketch("war", min_freq=1)
    assert """collocates with within='phrase' and pattern="Y X" or "X Y\"""" in sketched.caption
    wanted = numbers(row for row in sketched if row.relation == relation)
    assert (
        numbers(sotu.collocates("war", by="log_dice", within="phrase", pattern=pattern)) == wanted
    )


def test_the_commonest_relation_comes_first_and_each_row_has_an_example(ud):
    assert [(r.relation, r.collocate, r.example) for r in ud.sketch("tea")] == [
        ("modifiers", "strong", "We drink strong tea"),
        ("object of", "drink", "We drink strong tea"),
    ]
    best = {r.relation: r for r in ud.sketch("tea", min_freq=1, top=1)}
    assert best["modifiers"].collocate == "strong"
    assert best["~ with …"].example == "tea with cold milk"
    assert {(r.word_freq, r.collocate_freq) for r in best.values()} == {
        (FREQUENCIES["tea"], FREQUENCIES[r.collocate]) for r in best.values()
    }


def test_filters_choose_rows_and_change_no_score(ud):
    every = expected(PARSED, "tea")
    kept = ud.sketch("tea/NOUN", min_freq=1, pos="ADJ", stopwords=["strong"])
    assert found(kept) == {key: row for key, row in every.items() if key[1] in ("cold", "nice")}


def test_versus_leans_to_the_word_that_takes_the_collocate_more_often(ud):
    tea, coffee, nothing = expected(PARSED, "tea"), expected(PARSED, "coffee"), (0, None)
    rows = list(ud.sketch("tea", versus="coffee", min_freq=1, measures="pmi"))
    assert sorted((r.relation, r.collocate) for r in rows) == sorted(tea | coffee)
    shared = 1 / (FREQUENCIES["tea"] + FREQUENCIES["coffee"])
    for row in rows:
        own, other = (side.get((row.relation, row.collocate), nothing) for side in (tea, coffee))
        assert (row.word, row.f12, row.log_dice) == ("tea", own[0], own[-1])
        assert (row.versus, row.versus_f12, row.versus_log_dice) == ("coffee", other[0], other[-1])
        rates = own[0] / FREQUENCIES["tea"], other[0] / FREQUENCIES["coffee"]
        assert row.leaning == pytest.approx(log2((rates[0] + shared) / (rates[1] + shared)))
        assert (row.leaning > 0) == (rates[0] > rates[1])
        assert (row.versus_pmi is None) == (other is nothing)


def test_versus_keeps_to_top_and_names_a_word_that_has_no_rows(ud):
    relations = Counter(column(ud.sketch("tea", versus="coffee", min_freq=1, top=1), "relation"))
    assert set(relations.values()) == {1}
    rows = ud.sketch("tea", versus="nice", by="f12")
    assert {(r.versus, r.versus_f12, r.leaning > 0) for r in rows} == {("nice", 0, True)}


def test_an_unknown_word_gets_a_hint(files, cli):
    assert "coffee" in cli(["sketch", str(files["ud"]), "tea", "--versus", "cofee"]).err


GRAMMAR = """
[tags]
N = "NOUN|PROPN"
[[relation]]
name = "{} what"
patterns = ["X/N Z/ADP /ADJ? Y/N", "X Z/ADP Y"]
[[relation]]
name = "only in French"
patterns = ["X Y"]
languages = ["fr"]
"""


def test_a_users_grammar_replaces_the_relations(ud):
    triples = [
        ("with what", None, "tea", "milk", 2),
        ("with what", None, "tea", "cold", 2),
        ("with what", None, "coffee", "milk", 1),
    ]
    result = ud.sketch("tea", grammar=write("mine.toml", GRAMMAR), min_freq=1)
    assert found(result) == expected(triples, "tea")
    assert "mine.toml" in result.caption


@pytest.mark.slow
@pytest.mark.parametrize("name", grammar.BUILT_IN)
def test_a_copy_of_a_built_in_grammar_gives_its_rows(ud, name):
    copy = write("copy.toml", (grammar.FOLDER / f"{name}.toml").read_text("utf-8"))
    own, copied = (found(ud.sketch("tea", grammar=g, min_freq=1)) for g in (name, copy))
    assert own == copied != {}


def test_the_last_preposition_and_the_first_complement_count():
    sentences = [
        "ran/0/root out/4/case of/4/case town/1/obl",
        "town/2/nsubj is/0/ROOT big/2/acomp old/2/acomp",
    ]
    row = "{0}\t{1}\t_\t_\t_\t_\t{2}\t{3}\t_\t_\n".format
    text = "".join(
        "".join(row(place, *token.split("/")) for place, token in enumerate(s.split(), 1)) + "\n"
        for s in sentences
    )
    with colldb.open(write("a.conllu", text)) as corpus:
        rows = found(corpus.sketch("town", min_freq=1))
    assert rows.keys() == {("… of ~", "ran"), ("subject of", "big")}


def test_a_phrase_takes_the_pairs_that_lead_out_of_it(ud):
    rows = list(ud.sketch("strong tea", min_freq=1))
    assert [(r.relation, r.word, r.collocate, r.f12, r.f1, r.f2, r.word_freq) for r in rows] == [
        ("object of", "strong tea", "drink", 3, 3, 4, 3)
    ]
    rows = ud.sketch('"strong" "tea"', versus='[pos="ADJ"] "coffee"', cql=True, min_freq=1)
    assert [(r.collocate, r.f12, r.versus_f12) for r in rows] == [("drink", 3, 1)]
    assert "no hits" in " ".join(ud.sketch('"tea" "strong"', cql=True).hints)


@pytest.mark.slow
def test_neighbours_in_a_subcorpus_of_several_batches(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_TOKENS", 10)
    colldb.load("c.duckdb", texts=[" ".join(sentence) for sentence in WORDS])
    kept = [sentence for sentence in WORDS if len(sentence) == 4]
    pairs = [(s[i].lower(), s[i + 1]) for s in kept for i in range(len(s) - 1)]
    triples = [("words after", "words before", *pair, 1) for pair in pairs]
    with colldb.open("c.duckdb") as corpus:
        assert corpus.sketch("tea", min_freq=1)
        result = corpus.sketch("tea", subcorpus="tokens = 4", min_freq=1)
        assert found(result) == expected(triples, "tea")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scheme", "word", "options"),
    [
        ("ud", "tea", {}),
        ("spacy", "cold milk", {}),
        ("tags", '"coffee"', {"cql": True, "layer": "lemma"}),
        ("ud", "coffee", {"grammar": "neighbours"}),
        ("plain", "strong tea", {}),
        ("ud", "tea", {"grammar": "mine.toml"}),
    ],
)
def test_each_row_leads_to_its_numbers_and_its_lines(files, scheme, word, options):
    write("mine.toml", GRAMMAR)
    with colldb.open(files[scheme]) as corpus:
        rows = found(corpus.sketch(word, min_freq=1, **options))
        assert rows
        again = {}
        for relation in {relation for relation, _ in rows}:
            for r in corpus.collocates(word, relation=relation, by="log_dice", **options):
                again[relation, r.collocate] = r.f12, r.f1, r.f2, r.n, pytest.approx(r.log_dice)
        assert rows == again
        for (relation, collocate), (f12, *_) in rows.items():
            near = f'"{collocate}"' if "cql" in options else collocate
            lines = corpus.kwic(word, near=near, relation=relation, **options)
            assert sum(column(lines, "hits")) == f12


@pytest.mark.slow
def test_pairs_and_explain_take_a_relation_by_its_name(ud):
    pairs = {(r.word, r.collocate): r.f12 for r in ud.pairs(relation="~ with ...")}
    assert pairs == {("tea", "milk"): 2, ("coffee", "milk"): 1}
    facts = {r.item: r.value for r in ud.explain("tea", "drink", relation="object of")}
    assert [facts[name] for name in ("f12", "f1", "f2", "n")] == [3, 3, 4, 4]


@pytest.mark.slow
def test_a_dependency_label_goes_first_unless_a_grammar_is_given(ud):
    write("mine.toml", '[[relation]]\nname = "obj"\npatterns = ["X of Y"]')
    assert set(column(ud.pairs(relation="obj"), "word")) == {"drink"}
    assert column(ud.pairs(relation="obj", grammar="mine.toml"), "word") == ["cups"]
    for options, message in [
        ({"relation": "objet of"}, "object of"),
        ({"relation": "obj", "grammar": "dependencies"}, "Did you mean objects"),
        ({"relation": "objects", "within": "phrase"}, "may span phrases"),
        ({"grammar": "patterns"}, "relation"),
    ]:
        with pytest.raises(colldb.ColldbError, match=message):
            ud.pairs(**options)


@pytest.mark.slow
def test_a_stored_count_keeps_its_grammar_when_the_default_changes():
    colldb.load("c.duckdb", texts=["strong tea"])
    with colldb.open("c.duckdb") as corpus:
        corpus.count("after", relation="words after")
        with pytest.raises(colldb.ColldbError, match="cannot depend on a file"):
            corpus.count("mine", relation="of what", grammar=write("mine.toml", GRAMMAR))
    colldb.load("c.duckdb", [write("a.conllu", conllu("ud"))])
    with colldb.open("c.duckdb") as corpus:
        pairs = {(r.word, r.collocate): r.f12 for r in corpus.pairs(counts="after")}
    assert pairs["strong", "tea"] == 4


@pytest.mark.slow
def test_the_printed_query_gives_the_same_rows_in_a_bare_duckdb(files):
    with colldb.open(files["ud"]) as corpus:
        result = corpus.sketch("strong tea", versus="coffee", min_freq=1)
        rows, query = [tuple(row) for row in result], result.sql
    with duckdb.connect(shutil.copy(files["ud"], "copy.duckdb")) as bare:
        assert bare.sql(query).fetchall() == rows != []


RELATION = '[[relation]]\nname = "a"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", r"\[\[relation\]\]"),
        ("[[relation]]\nname = = 1", "line 2"),
        (b"\xff\xfa", "mine.toml"),
        ("relation = [1]", "needs a name"),
        (RELATION + "patterns = []", "0 patterns"),
        (RELATION + 'patterns = ["X:[] []"]\ncql = true', "Y: is missing"),
        (RELATION + 'patterns = ["X Y"]\ncql = "yes"', "true or false"),
        (RELATION + """patterns = ['X:[] Y:[colour="red"]']\ncql = true""", "colour"),
        (RELATION + 'patterns = ["X Y"]\nlast = "Z"', "one of X, Y"),
        ('within = "p"\n' + RELATION + 'patterns = ["X Y"]', "sentence"),
        (RELATION + 'patterns = "X Y"', "a list of texts"),
        (RELATION + 'patterns = ["X of"]', "Y is missing"),
        (RELATION + 'patterns = ["X Z Y"]', "both or neither"),
        (RELATION + 'patterns = ["X Y"]\ninverse = "{}"', "both or neither"),
        (RELATION + 'patterns = ["X Y"]\nlanguages = [1]', "a list of texts"),
        (RELATION + 'patterns = ["X Y"]\ninvers = "b"', "inverse"),
        (RELATION + 'patterns = ["X Y"]\n[tag]', "tags"),
        (RELATION + 'patterns = ["X Y"]\n[tags]\nN = ["NOUN"]', "takes text"),
    ],
)
def test_a_broken_grammar_is_named(ud, text, message):
    with pytest.raises(colldb.ColldbError, match=message) as raised:
        ud.sketch("tea", grammar=write("mine.toml", text))
    assert "mine.toml" in str(raised.value)


def test_a_bad_call_is_explained(files):
    write("mine.toml", GRAMMAR)
    with colldb.open(files["plain"]) as corpus:
        for options, message in [
            ({"grammar": "dependencies"}, "It has neighbours"),
            ({"grammar": "mine.toml"}, "no tags"),
            ({"grammar": "missing.toml"}, "missing.toml"),
            ({"by": "ll,pmi"}, "one measure"),
            ({"versus": ""}, "versus: "),
            ({"pos": "NOUN"}, "no tags"),
        ]:
            with pytest.raises(colldb.ColldbError, match=message):
                corpus.sketch("tea", **options)
