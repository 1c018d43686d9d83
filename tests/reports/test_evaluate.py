"""`evaluate`, held against scikit-learn and against the rows of `pairs`."""

import json
from itertools import permutations
from pathlib import Path

import duckdb
import numpy as np
import openpyxl
import pandas
import polars
import pytest
from helpers import SPEECHES, in_old_duckdb, shared, write
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

import colldb
from colldb.readers.gold import scored_table, true_pairs
from colldb.runtime.resources import folder

GOLD = ["United States", ("free", "world"), "FREE World", "strong tea"]
TRUE = {("united", "states"), ("free", "world")}
TABLE = {
    "id": [1, 2, 3, 4],
    "pair": ["a b", "c d", "e f", "g h"],
    "good": [True, False, True, False],
    "idiom": [0, 0, 1, 0],
    "mi": [1234.5, 2.25, -1.0, None],
    "freq": [1, 1, 1, 7],
}


def oracle(labels, scores):
    ranks = {score: rank for rank, score in enumerate(sorted({*scores} - {None}), 1)}
    return average_precision_score(labels, [ranks.get(score, 0) for score in scores])


def averages(result):
    return {row.measure: row.average_precision for row in result}


@pytest.fixture(scope="module")
def speech(tmp_path_factory):
    path = tmp_path_factory.mktemp("evaluate") / "c.duckdb"
    colldb.load(path, texts=[min(SPEECHES.glob("1962*")).read_text("utf-8")])
    return path


@pytest.fixture(scope="module")
def formulas():
    with duckdb.connect() as connection:
        connection.execute("CREATE SCHEMA _internal")
        for path in (folder("sql") / "internal" / "evaluation").iterdir():
            if path.stem in ("true_ties", "average_precisions", "n_best"):
                connection.execute(path.read_text("utf-8"))
        yield connection


def figures(connection, rows):
    labels, scores = map(list, zip(*rows, strict=True))
    return connection.execute(
        """
        WITH j AS (SELECT 'm' AS measure, unnest($1::BOOL[]) AS is_true, unnest($2::DOUBLE[]) AS score),
            t AS (FROM _internal.true_ties('j')), c AS (SELECT row_number() OVER () AS n FROM j)
        SELECT any_value(average_precision), list(precision ORDER BY n), max(recall)
        FROM _internal.average_precisions('t'), _internal.n_best('t', 'c')
        """,
        [labels, scores],
    ).fetchone()


SCORES = st.sampled_from([None, -1.0, 0.0, -0.0, 2.0]) | st.floats(allow_nan=False)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.booleans(), SCORES), max_size=40), SCORES)
def test_average_precision_is_scikit_learns(formulas, rows, score):
    rows = [*rows, (True, score)]
    average, _, recall = figures(formulas, rows)
    assert (average, recall) == pytest.approx((oracle(*zip(*rows, strict=True)), 1))


def test_precision_at_n_is_the_mean_over_the_orders_of_ties(formulas):
    rows = [(False, 5), (True, 3), (False, 3), (True, 3), (False, 1), (True, None), (False, None)]
    orders = [sorted(order, key=lambda row: -(row[1] or 0)) for order in permutations(rows)]
    found = np.cumsum([[label for label, _ in order] for order in orders], axis=1).mean(axis=0)
    rows[-1] = (False, float("nan"))
    assert figures(formulas, rows)[1] == pytest.approx(found / np.arange(1, 8))


def test_krenns_pairs(cli):
    table = shared("reference/krenn-pp-verb.tsv")
    rows = json.loads(cli(f"evaluate {table} is.colloc --format json").out)
    found = {row["measure"]: round(row["average_precision"], 4) for row in rows}
    published = {"log.like": 0.2891, "t.score": 0.2862, "MI": 0.2102, "freq": 0.1880}
    assert published.items() <= found.items()
    assert (len(rows), rows[0]["measure"], rows[0]["candidates"]) == (10, "log.like", 5102)


def test_the_candidates_are_the_rows_of_pairs(speech, caplog):
    options = {"measures": "pmi,f12,my=f12 / (f1 + 1)", "min_word_freq": 2}
    with colldb.open(speech) as corpus:
        pairs = list(corpus.pairs(**options))
        result = corpus.evaluate(GOLD, at=[1, 10**6], **options)
        found = averages(result)
    labels = [row[:2] in TRUE for row in pairs]
    wanted = {name: oracle(labels, [row[name] for row in pairs]) for name in ("pmi", "f12", "my")}
    assert found == pytest.approx(wanted | {"baseline": np.mean(labels)})
    assert list(found.values()) == sorted(found.values(), reverse=True)
    assert {row[3:] for row in result} == {(None, len(pairs), sum(labels))}
    assert "strong tea" in caplog.text
    assert "FREE" not in caplog.text


def test_a_symmetric_window_has_each_pair_once(speech):
    with colldb.open(speech) as corpus:
        pairs = list(corpus.pairs(window=2))
        both = {row[:2]: row.ppmi_alpha for row in corpus.pairs(window=2, by="ppmi_alpha")}
        found = averages(corpus.evaluate(GOLD, window=2, measures="ll,ppmi_alpha"))
    labels = [row[:2] in TRUE or row[1::-1] in TRUE for row in pairs]
    better = [max(both[row[:2]], both[row[1::-1]]) for row in pairs]
    assert sum(labels) == 2
    assert found["ll"] == pytest.approx(oracle(labels, [row.ll for row in pairs]))
    assert found["ppmi_alpha"] == pytest.approx(oracle(labels, better))


def test_imported_counts_keep_their_spelling_and_may_bring_labels(cli):
    write("t.csv", "word,collocate,f12,ok\nNew York,city,9,yes\nnew york,city,5,no\na,b,7,no\n")
    line = (
        "evaluate t.csv t.csv --input-format counts --label ok --measures f12 --at 2 --format csv"
    )
    assert cli(line).out.splitlines()[1] == "f12,1.0,0.5,3,1"


@pytest.mark.slow
def test_the_shown_query_runs_in_duckdb_1_4(speech, cli):
    line = f"evaluate {speech} {write('g.txt', 'free world')} --window 2 --format json"
    rows = {row["measure"]: list(row.values()) for row in json.loads(cli(line).out)}
    assert {"ll", "pmi", "baseline"} <= rows.keys()
    assert "fisher" not in rows
    write("q.sql", cli(f"{line} --show-sql").out)
    script = (
        "import duckdb, json, sys; bare = duckdb.connect(sys.argv[1], read_only=True);"
        "print(json.dumps(bare.execute(open('q.sql').read()).fetchall()))"
    )
    old = {row[0]: row for row in json.loads(in_old_duckdb(script, str(speech)))}
    assert old == {name: pytest.approx(row) for name, row in rows.items()}


@pytest.mark.slow
def test_a_table_in_memory_is_rated_and_drawn():
    result = colldb.evaluate(pandas.DataFrame(TABLE), "good", at=2)
    assert [row[:3] for row in result] == [
        pytest.approx(row)
        for row in [("mi", 5 / 6, 1 / 2), ("freq", 1 / 2, 1 / 3), ("baseline", 1 / 2, 1 / 2)]
    ]
    assert "2 true pairs among 4 candidates" in repr(result)
    by_length, by_recall = result.plot("curves.svg").axes
    assert list(by_length.lines[0].get_ydata()) == pytest.approx([1, 1 / 2, 2 / 3, 1 / 2])
    assert list(by_recall.lines[0].get_xdata()) == [0.5, 0.5, 1, 1]
    assert "baseline" in Path("curves.svg").read_text("utf-8")


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save("t.xlsx")
    return "t.xlsx"


@pytest.mark.parametrize(
    "made",
    [
        lambda: polars.DataFrame(TABLE),
        lambda: pandas.DataFrame(TABLE).to_parquet("t.parquet") or "t.parquet",
        lambda: pandas.DataFrame(TABLE).to_csv("t.csv") or "t.csv",
        lambda: pandas.DataFrame(TABLE).to_csv("t.csv", sep=";", decimal=",") or "t.csv",
        lambda: workbook([["Scores"], [], list(TABLE), *zip(*TABLE.values(), strict=True)]),
        lambda: write(
            "t.tsv",
            "Good\tmi\tfreq\n1\tYes\t1,234.5\t1\n2\tno\t2.25\t1\n3\t1\t−1\t1\n4\t0\tNA\t7\n",
        ),
    ],
)
def test_tables_of_scores(made):
    scored = scored_table(made(), "good", [], None, "utf-8")
    assert scored.is_true.to_pylist() == TABLE["good"]
    assert {k: v.to_pylist() for k, v in scored.scores.items()} == {
        name: TABLE[name] for name in ("mi", "freq")
    }


@pytest.mark.parametrize(
    ("name", "text", "label"),
    [
        (
            "g.txt",
            "\ufeff# Mine\r\nstrong  tea\r\n\r\n10,000 men # a remark\r\nstrong tea\r\n",
            None,
        ),
        ("g.txt", "word\tcollocate\nstrong\ttea\n10,000\tmen\n", None),
        ("g.csv", 'strong,tea\n"10,000",men\n', None),
        ("g.csv", "My list\n\nnote;Collocate;Word\nx;tea;strong\ny;men;10,000\n", None),
        ("g.tsv", "adj\tnoun\tf\tok\nstrong\ttea\t2\t1\nbig\ttea\t3\t0\n10,000\tmen\t4\t1\n", "ok"),
    ],
)
def test_gold_lists(name, text, label):
    assert true_pairs(write(name, text), label) == [(("strong", "tea"),), (("10,000", "men"),)]


def test_gold_lists_of_other_kinds(caplog):
    assert true_pairs(workbook([["strong", "tea"]]), None) == [(("strong", "tea"),)]
    assert true_pairs(["new york city"], None) == [(("new", "york city"), ("new york", "city"))]
    assert len(true_pairs(pandas.DataFrame(TABLE), "good")) == 2
    assert len(true_pairs(pandas.DataFrame(TABLE).drop(columns="idiom"), None)) == 2
    assert "marked so in good" in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "arguments", "code", "message"),
    [
        ("ok,mi\n1,2\nmaybe,3\n", "t.csv ok", 1, 't.csv, line 3: "maybe" in column ok'),
        ("ok,mi\n1,2\n,3\n", "t.csv --label ok", 1, "line 3: an empty cell"),
        ("ok,mi\n1,2\n0,3\n0,x\n", "t.csv ok", 1, 'line 4: "x" in column mi'),
        ("ok;mi\n1;1,234\n0;3\n", "t.csv ok", 1, "thousands or three decimals"),
        ("ok,mi\n0,2\n", "t.csv ok", 1, "no true pair"),
        ("ok,word\n1,a\n", "t.csv ok", 1, "no column of scores"),
        ("ok,mi\n1,2\n", "t.csv okk", 2, "Did you mean ok?"),
        ("ok,mi\n1,2\n", "t.csv ok --measures ll", 2, "Choose from: ok, mi"),
        ("ok,mi\n1,2\n", "t.csv ok --window 2", 2, "--window is for a corpus"),
        ("ok,mi\n1,2\n", "t.csv ok --at 0", 2, "--at takes"),
        ("ok,mi\n1,2\n", "t.csv ok -o t.csv", 2, "overwrite"),
        ("ok,baseline\n1,2\n", "t.csv ok", 2, "Rename"),
        ("", "DB", 2, "GOLD"),
        ("", "DB none.txt", 2, "no file named none.txt"),
        ("", "DB t.csv", 1, "no pairs"),
        ("free world\ntea\n", "DB t.csv", 1, 'line 2: "tea" is not a pair'),
        (b"caf\xe9 noir\n", "DB t.csv", 1, "Save it as UTF-8"),
        ("strong tea\n", "DB t.csv --measures f12", 1, "No gold pair"),
    ],
)
def test_mistakes(speech, cli, text, arguments, code, message):
    write("t.csv", text)
    assert message in cli("evaluate " + arguments.replace("DB", str(speech)), code=code).err
