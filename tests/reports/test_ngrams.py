"""N-grams and frames against brute force and scikit-learn, on text that runs over block edges."""

import json
import math
import random
from collections import Counter, defaultdict

import brute
import duckdb
import pytest
from helpers import EFFORT, SPEECHES, in_old_duckdb, write
from hypothesis import example, given, settings
from hypothesis import strategies as st

import colldb
from colldb.reports import ngrams

BLOCK = 128
REFRAIN = "a b c a d e a b f g h b c".split()
WORDS = [*"aaaabbbccdefgh", "A", "B"]


def _document(number, size):
    """Each token with the mark that follows it. The refrain lies across the first block's edge,
    at a different offset in each document, and the second block ends in each possible way."""
    draw = random.Random(number)
    tokens = [(draw.choice(WORDS), draw.choice([""] * 14 + [",", "!"])) for _ in range(size)]
    if size > BLOCK + len(REFRAIN):
        start = BLOCK - number
        tokens[start : start + len(REFRAIN)] = [(word, "") for word in REFRAIN]
    if size > 2 * BLOCK + 1:
        tokens[2 * BLOCK - 2 + number % 3] = ("c", ",!"[number % 2])
    return tokens


SIZES = [*[2 * BLOCK + 9] * 6, *[BLOCK + 20] * 8, BLOCK, BLOCK + 1, BLOCK - 1, 2 * BLOCK, 1, 2]
DOCUMENTS = {f"{number:02}.txt": _document(number, size) for number, size in enumerate(SIZES)}
EARLY = "document < '07'"
ENDS = {"document": "", "sentence": "!", "phrase": ",!"}


def text_of(tokens):
    return "".join(word + {"": " ", ",": ", ", "!": "!\n\n"}[mark] for word, mark in tokens)


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ngrams")
    for name, tokens in DOCUMENTS.items():
        write(folder / "texts" / name, text_of(tokens))
    colldb.load(folder / "n.duckdb", [folder / "texts"])
    return folder / "n.duckdb"


@pytest.fixture
def corpus(database):
    with colldb.open(database) as opened:
        yield opened


def units_of(within="phrase", layer="word", subcorpus=None):
    units = []
    for name, tokens in DOCUMENTS.items():
        if subcorpus is None or (name < "07") == (subcorpus == EARLY):
            units.append((name, []))
            for word, mark in tokens:
                units[-1][1].append(word if layer == "form" else word.lower())
                if mark and mark in ENDS[within]:
                    units.append((name, []))
    return units


def occurrences(units, lengths, open_slots=False):
    """For each sequence, the document and the filler of each time that it occurs."""
    found = defaultdict(list)
    for name, unit in units:
        for length in lengths:
            for start in range(len(unit) - length + 1):
                words = tuple(unit[start : start + length])
                if not open_slots:
                    found[words].append((name, None))
                    continue
                for slot in range(1, length - 1):
                    found[*words[:slot], "*", *words[slot + 1 :]].append((name, words[slot]))
    return found


def parts_of(words):
    return {words[i:j] for i in range(len(words)) for j in range(i + 1, len(words) + 1)}


def listed(
    length, min_freq=1, min_docs=1, stopwords=None, containing=None, maximal=False, open_slots=False,
    **scope,
):  # fmt: skip
    shortest, _, longest = str(length).partition("-")
    lengths = range(int(shortest), int(longest or shortest) + 1)
    rows = {}
    for words, seen in occurrences(units_of(**scope), lengths, open_slots).items():
        documents, fillers = map(set, zip(*seen, strict=True))
        if (
            len(seen) >= min_freq
            and len(documents) >= min_docs
            and len(fillers) > open_slots
            and not {words[0].lower(), words[-1].lower()} & set(stopwords or ())
            and (not containing or tuple(containing.split()) in parts_of(words))
        ):
            rows[words] = (len(words), len(seen), len(documents), *[len(fillers)] * open_slots)
    nested = {(part, rows[words][1]) for words in rows for part in parts_of(words) - {words}}
    return {
        " ".join(words): row
        for words, row in rows.items()
        if not (maximal and (words, row[1]) in nested)
    }


def counts(result):
    names = ("length", "freq", "docs", "variants")
    rows = result.to_arrow().to_pylist()
    found = {row["ngram"]: tuple(row[name] for name in names if row.get(name)) for row in rows}
    assert len(found) == len(rows)
    return found


@st.composite
def requests(draw):
    open_slots = draw(st.booleans())
    shortest = draw(st.integers(3 if open_slots else 1, 6))
    return {
        "length": f"{shortest}-{draw(st.integers(shortest, 6 if open_slots else 12))}",
        "open_slots": open_slots,
        "within": draw(st.sampled_from(list(ENDS))),
        "layer": draw(st.sampled_from(["word", "form"])),
        "subcorpus": draw(st.sampled_from([None, EARLY])),
        "min_freq": draw(st.sampled_from([1, 2, 5])),
        "min_docs": draw(st.sampled_from([1, 1, 3])),
        "stopwords": draw(st.sampled_from([None, ["a", "d"]])),
        "containing": draw(st.sampled_from([None, None, "e", "b c"])),
        "maximal": draw(st.booleans()),
    }


@pytest.mark.slow
@settings(max_examples=8 * EFFORT)
@given(asked=requests())
@example(asked={"length": "1-12"})
@example(asked={"length": "11-12", "within": "document", "open_slots": True})
@example(asked={"length": "2-12", "within": "sentence", "min_freq": 3, "maximal": True})
def test_lists_equal_brute_force(corpus, asked):
    assert counts(corpus.ngrams(**asked)) == listed(**asked)


def test_sifting_and_guessed_floors_change_nothing(corpus, monkeypatch):
    """Both are for large corpora, so their thresholds are lowered here."""
    monkeypatch.setattr(ngrams, "SAMPLE_TOKENS", 1000)
    monkeypatch.setattr("colldb.counting.ngrams._SIFTED_BELOW", 1)
    for asked, top in (({"length": "2-5"}, 10), ({"length": "3-9", "maximal": True}, 150)):
        best = sorted(listed(**asked).items(), key=lambda item: (-item[1][1], item[0]))
        assert list(counts(corpus.ngrams(top=top, **asked)).items()) == best[:top]


@pytest.mark.slow
def test_counts_equal_those_of_scikit_learn():
    text = pytest.importorskip("sklearn.feature_extraction.text")
    speeches = [" ".join(path.read_text("utf-8").split()) for path in SPEECHES.glob("179[0-3]*")]
    files = [write(f"{number}.txt", speech) for number, speech in enumerate(speeches)]
    colldb.load("s.duckdb", files, input_format="tokens")
    peer = text.CountVectorizer(ngram_range=(2, 5), token_pattern=r"\S+", lowercase=False, min_df=2)
    matrix = peer.fit_transform(speeches)
    wanted = zip(matrix.sum(axis=0).A1, matrix.getnnz(axis=0), strict=True)
    with colldb.open("s.duckdb") as corpus:
        rows = corpus.ngrams(length="2-5", layer="form", within="document", min_docs=2)
        found = {row.ngram: (row.freq, row.docs) for row in rows}
    assert found == dict(zip(peer.get_feature_names_out(), wanted, strict=True))
    assert len(found) > 500


def test_a_frame_names_its_commonest_fillers(corpus):
    seen = occurrences(units_of(), [3], open_slots=True)
    rows = corpus.ngrams(length=3, open_slots=True)
    for row in rows:
        fillers = Counter(filler for _, filler in seen[tuple(row.ngram.split())])
        ranked = sorted(fillers.items(), key=lambda item: (-item[1], item[0]))
        named = [f"{word} ({freq})" for word, freq in ranked[:5]] + ["…"] * (len(ranked) > 5)
        assert row.fillers == ", ".join(named)
    assert {row.variants > 5 for row in rows} == {True, False}


def splits(words, units):
    """f12, f1, f2 and n at each cut."""

    def freq(part):
        return sum(
            all(wanted in ("*", word) for wanted, word in zip(part, unit[i:], strict=False))
            for _, unit in units
            for i in range(len(unit) - len(part) + 1)
        )

    f12, n = freq(words), sum(len(unit) for _, unit in units)
    return [(f12, freq(words[:cut]), freq(words[cut:]), n) for cut in range(1, len(words))]


def pmi(f12, f1, f2, n):
    return math.log2(f12 * n / (f1 * f2))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("asked", "scope"),
    [
        ({"length": "2-12", "min_freq": 6}, {"subcorpus": EARLY}),
        ({"length": "3-5", "open_slots": True, "min_freq": 20}, {"within": "sentence"}),
    ],
)
def test_each_measure_is_that_of_its_weakest_split(corpus, asked, scope):
    rows, units = corpus.ngrams(by="pmi", measures="ll", **asked, **scope), units_of(**scope)
    assert counts(rows) == listed(**asked, **scope)
    assert [row.pmi for row in rows] == sorted((row.pmi for row in rows), reverse=True)
    for row in list(rows)[:: len(rows) // 12]:
        tables = splits(row.ngram.split(), units)
        assert row.pmi == pytest.approx(min(pmi(*table) for table in tables))
        assert row.ll == pytest.approx(min(brute.ll(*table) for table in tables))
        assert row.per_million == pytest.approx(1e6 * row.freq / tables[0][3])


def test_every_measure_scores_an_ngram_as_explain_does(corpus):
    names = [row.measure for row in colldb.measures() if row.measure != "f12"]
    rows = corpus.ngrams(length=4, containing="f g h b", measures=names).to_arrow().to_pylist()
    facts = corpus.explain("f g h b", measures=names)
    explained = {fact.item: fact.value for fact in facts if fact.section == "measures"}
    (row,) = rows
    assert {name: row[name] for name in names} | {"f12": row["freq"]} == pytest.approx(explained)
    assert None not in explained.values()


@pytest.mark.slow
@pytest.mark.parametrize("phrase", ["a d e a b", "a * e a"])
def test_explain_shows_the_weakest_split(cli, database, phrase):
    words = phrase.split()
    tables = splits(words, units_of())
    cut, weakest = min(enumerate(tables, 1), key=lambda split: pmi(*split[1]))
    shown = cli(["explain", str(database), phrase, "--measures", "pmi"]).out
    assert shown.startswith(f"{' '.join(words[:cut])} + {' '.join(words[cut:])}\n")
    assert "f12 = {:,}, f1 = {:,}, f2 = {:,}, n = {:,}".format(*weakest) in shown
    for _, f1, f2, _ in tables:
        assert f"  f1 = {f1:,}, f2 = {f2:,}\n" in shown


@pytest.mark.slow
@pytest.mark.parametrize(
    "asked",
    [{"min_freq": 2}, {"min_freq": 2, "stopwords": ["a"]}, {"min_freq": 0, "stopwords": ["a"]}],
)
def test_keywords_sets_two_subcorpora_against_each_other(corpus, asked):
    sides = (EARLY, f"NOT {EARLY}")
    a, b = (listed("2-3", subcorpus=side, stopwords=asked.get("stopwords")) for side in sides)
    size_a, size_b = (sum(len(unit) for _, unit in units_of(subcorpus=side)) for side in sides)
    freqs = {ngram: [side.get(ngram, (0, 0))[1] for side in (a, b)] for ngram in a | b}
    rows = corpus.keywords(a=EARLY, length="2-3", test="tokens", **asked)
    assert {row.ngram: [row.freq_a, row.freq_b] for row in rows} == {
        ngram: both for ngram, both in freqs.items() if both[0] >= asked["min_freq"]
    }
    for row in list(rows)[:20]:
        table = row.freq_a, size_a, row.freq_a + row.freq_b, size_a + size_b
        assert row.ll == pytest.approx(brute.ll(*table))


@pytest.mark.slow
def test_keywords_matches_a_reference_by_spelling(cli, database):
    write("other.txt", "h g zebra, b c b c")
    done = cli(f"keywords {database} --reference other.txt --length 2 --min-freq 3 --format json")
    rows = json.loads(done.out)
    assert {row["ngram"]: row["freq_a"] for row in rows} == {
        ngram: row[1] for ngram, row in listed(2, min_freq=3).items()
    }
    found = {row["ngram"]: row["freq_b"] for row in rows if row["freq_b"]}
    assert found == {"h g": 1, "b c": 2, "c b": 1}


IN_SQL = {
    "FROM ngrams()": {"length": 3},
    "FROM ngrams(length := 2, max_length := 12, min_freq := 3, min_docs := 2, maximal := true,"
    " stopwords := ['d'], layer := 'form', within := 'sentence')": {
        **{"length": "2-12", "min_freq": 3, "min_docs": 2, "maximal": True},
        **{"stopwords": ["d"], "layer": "form", "within": "sentence"},
    },
    f"FROM ngrams(length := 4, open_slots := true, documents := {list(DOCUMENTS)[:7]})": {
        **{"length": 4, "open_slots": True, "subcorpus": EARLY}
    },
}
BARE = """
import duckdb, json, sys
connection = duckdb.connect(sys.argv[1], read_only=True)
print(json.dumps([connection.execute(query).fetchall() for query in sys.argv[2:]]))
"""


def check_sql_rows(results):
    for rows, asked in zip(results, IN_SQL.values(), strict=True):
        found = {row[0]: tuple(filter(None, (*row[1:3], *row[4:6]))) for row in rows}
        assert found == listed(**asked) != {}


@pytest.mark.slow
def test_the_macro_gives_the_same_lists(database):
    with duckdb.connect(database, read_only=True) as bare:
        check_sql_rows([bare.execute(query).fetchall() for query in IN_SQL])


@pytest.mark.slow
def test_the_macro_gives_the_same_lists_in_duckdb_1_4(database):
    check_sql_rows(json.loads(in_old_duckdb(BARE, str(database), *IN_SQL)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("length := 13", "length is a whole number from 1 to 12"),
        ("length := 4, max_length := 3", "max_length is"),
        ("length := 2, open_slots := true", "needs a length of 3"),
        ("within := 'page'", "within"),
    ],
)
def test_the_macro_refuses_bad_arguments(database, arguments, message):
    with duckdb.connect(database, read_only=True) as bare, pytest.raises(duckdb.Error) as raised:
        bare.execute(f"SELECT count(*) FROM ngrams({arguments})").fetchall()
    assert message in str(raised.value).partition("\n")[0]


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("ngrams {} --length 13", 2, "from 1 to 12"),
        ("ngrams {} --length 5-3", 2, "such as 3-5"),
        ("ngrams {} --length 2 --open-slots", 2, "Try --length 3"),
        ("ngrams {} --length 1 --by pmi", 2, "cannot be split"),
        ("ngrams {} --containing zebra", 0, "zebra"),
        ("ngrams {} --min-freq 9999", 0, "--min-freq"),
        ("explain {} a", 2, "Give a COLLOCATE"),
        ("explain {} 'a b' --window 2", 2, "--window is for a pair"),
        ("explain {} 'a b|c'", 2, "several sequences"),
        ('keywords {} --a "tokens > 9" --length 2 --pairs', 2, "--pairs is for pairs"),
    ],
)
def test_a_refusal_or_an_empty_list_says_why(cli, database, line, code, message):
    assert message in cli(line.format(database), code=code).err


@pytest.mark.slow
def test_a_table_closes_up_elisions_and_data_keeps_the_tokens_apart(cli):
    colldb.load("f.duckdb", [write("f.txt", "Qu'il n'y a.")], lang="fr")
    assert "qu'il n'y a " in cli("ngrams f.duckdb --length 5").out
    assert "qu' il n' y a,5," in cli("ngrams f.duckdb --length 5 --format csv").out
