import csv
import json
import math
import random
import re
import subprocess
import sys
from itertools import product

import association_measures.measures
import brute
import duckdb
import exact
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from helpers import DATA, in_old_duckdb, shared, write
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from nltk.metrics import BigramAssocMeasures
from scipy import special, stats

import colldb
from colldb.options import Resources
from colldb.store import definitions
from colldb.store.database import Database

MEASURES = definitions.measures()
COUNTS = ("f12", "f1", "f2", "n")
FIFTH = {"p": 0.01, "candidates": 599}


def call(name, counts=COUNTS):
    fifth = [FIFTH[parameter] for parameter in MEASURES[name].parameters if parameter in FIFTH]
    return f"{name}({', '.join(map(str, [*counts, *fifth]))})"


def exactly(name, table):
    fifth = [FIFTH[parameter] for parameter in MEASURES[name].parameters if parameter in FIFTH]
    return exact.MEASURES[name](*table, *fifth)


def noted(note):
    return [name for name, measure in MEASURES.items() if note in measure.notes]


def from_cells(o11, o12, o21, o22):
    return o11, o11 + o12, o11 + o21, o11 + o12 + o21 + o22


def close_to(wanted, tolerance=1e-6):
    if isinstance(wanted, list):
        return [close_to(value, tolerance) for value in wanted]
    return None if wanted is None else pytest.approx(wanted, rel=tolerance, abs=tolerance)


@pytest.fixture(scope="module")
def database():
    database = Database.temporary()
    yield database
    database.close()


@pytest.fixture(scope="module")
def scores(database):
    """Scores many tables in one query, and gives a list for each measure."""

    def run(tables, names=MEASURES, kind="DOUBLE"):
        columns = [[float(count) for count in counts] for counts in zip(*tables, strict=True)]
        with database.session() as session, session.showing("t", pa.table(columns, names=COUNTS)):
            calls = ", ".join(f"{call(name)} AS {name}" for name in names)
            return session.table(
                f"SELECT {calls} FROM (SELECT COLUMNS(*)::{kind} FROM t)"
            ).to_pydict()

    return run


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("stored") / "c.duckdb"
    colldb.load(path, texts=["strong tea"])
    return path


@pytest.fixture(scope="module")
def score(database):
    return lambda name, *counts: database.value(f"SELECT {call(name, counts)}")


def published(name):
    with (DATA / name).open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            yield [int(row[key]) for key in ("f12", "f1", "f2", "n")], float(list(row.values())[-1])


def test_the_65_europarl_rows(score):
    # Baroni 2004, "Cercare collocazioni e altre parole associate". It prints MI in log10.
    mi = list(published("europarl-it-mi.tsv"))
    ll = [*published("europarl-it-ll.tsv"), *published("europarl-it-ll-under-10000.tsv")]
    assert len(mi) + len(ll) == 65
    for counts, printed in mi:
        assert score("pmi", *counts) * math.log10(2) == pytest.approx(printed, abs=0.01)
    for counts, printed in ll:
        assert score("ll", *counts) == pytest.approx(printed, abs=0.1)


def test_local_mi_grows_with_frequency(score):
    found = [round(score("local_mi", f, f, f, 100_000), 1) for f in (1, 2, 10, 100, 1000)]
    assert found == [16.6, 31.2, 132.9, 996.6, 6643.9]


def test_a_score_with_no_meaning_is_null(score):
    assert [score(name, 0, 0, 0, 0) for name in ("pmi", "ppmi", "local_mi", "ll")] == [None] * 4
    assert score("ppmi", 0, 5, 5, 100) is None
    assert score("ll", 6, 5, 9, 100) is None


def test_ppmi_alpha_by_its_definition():
    words = ["a", "b", "a", "c", "a", "b", "d", "b", "a", "b", "c", "c", "a", "d"]
    wanted = brute.tables(brute.window_counts([words], 2, 2))
    raised = sum(f2**0.6 for f2 in {c: t[2] for (_, c), t in wanted.items()}.values())
    with colldb.open(write("a.txt", " ".join(words))) as corpus:
        rows = corpus.pairs(window=2, by="ppmi_alpha", alpha=0.6, self_pairs=True)
        assert {row[:2]: row.ppmi_alpha for row in rows} == pytest.approx(
            {
                k: max(0, math.log2(o / f1 / (f2**0.6 / raised)))
                for k, (o, f1, f2, _) in wanted.items()
            }
        )


# Each example is a batch of tables, and a failure names its table, so nothing is shrunk.
CELL = (
    st.integers(0, 3) | st.integers(0, 3000) | st.integers(0, 10**8) | st.integers(0, 25 * 10**13)
)
TABLE = st.builds(from_cells, CELL, CELL, CELL, CELL)
SMALL = [from_cells(*cells) for cells in product((0, 1, 7), repeat=4)]
IMPOSSIBLE = [(6, 5, 9, 100), (6, 9, 5, 100), (2, 60, 60, 100), (9, 2, 2, 5), (3, 0, 0, 0)]


def near_chance(count, most):
    """Tables whose first cell is from a fraction of a standard deviation to hundreds away from E."""
    chosen = random.Random(most)
    for _ in range(count):
        n = round(most ** chosen.uniform(0.6, 1))
        f1, f2 = (round(n ** chosen.uniform(0.6, 0.999)) for _ in range(2))
        deviation = math.sqrt(f1 * f2 * (n - f1) * (n - f2) / n**3)
        away = chosen.gauss(0, chosen.choice([0.05, 1, 5, 200])) * deviation
        yield min(max(round(f1 * f2 / n + away), f1 + f2 - n, 0), f1, f2), f1, f2, n


def assert_exact(found, tables):
    for name, values in found.items():
        for table, value in zip(tables, values, strict=True):
            # These two divide or multiply by a logarithm near 0 when O is almost all of a huge n.
            if table[3] <= 10**9 or name not in ("npmi", "local_mi"):
                assert value == close_to(exactly(name, table)), (name, table)


def assert_finite(found):
    for name, values in found.items():
        assert all(value is None or math.isfinite(value) for value in values), name


def test_every_measure_has_a_reference():
    assert set(exact.MEASURES) == set(MEASURES)


@pytest.mark.slow
@settings(max_examples=6, phases=[Phase.generate])
@given(st.lists(TABLE, min_size=20, max_size=20))
def test_scores_are_finite_and_exact_up_to_huge_counts(scores, tables):
    found = scores(tables, kind="BIGINT")
    assert_finite(found)
    assert_exact({"lrc": found.pop("lrc")[:3]}, tables[:3])  # its reference is slow
    assert_exact(found, tables)


@pytest.mark.slow
@settings(max_examples=5, phases=[Phase.generate])
@given(st.lists(st.tuples(*[CELL | st.floats(1e-9, 50) | st.integers(-2, 0)] * 4), min_size=40))
def test_any_numbers_give_a_finite_score_or_null_and_symmetry_holds_to_the_bit(scores, numbers):
    tables = [*numbers, *(from_cells(*cells) for cells in numbers)]
    found = scores([*tables, *((f12, f2, f1, n) for f12, f1, f2, n in tables)])
    assert_finite(found)
    for name in set(MEASURES) - set(noted("Directional")):
        for table, one, other in zip(tables, found[name], found[name][len(tables) :], strict=False):
            # Rounding decides whether a fractional table's empty last cell counts as negative.
            is_fractional = any(count % 1 for count in table)
            assert one == other or (is_fractional and None in (one, other)), (name, table)


def test_empty_negative_and_fractional_cells(scores):
    smoothed = [from_cells(*(cell + k for cell in (0, 9, 0, 900))) for k in (0.125, 0.5, 2.25)]
    tables = [*SMALL, *IMPOSSIBLE[:3], *smoothed, (40.25, 50.5, 60.75, 1000.5)]
    assert_exact(scores(tables), tables)
    assert_finite(scores(IMPOSSIBLE))


def test_the_type_of_the_counts_makes_no_difference(scores, database):
    tables = [(2 * 10**9, 2 * 10**9 + 5, 2 * 10**9 + 9, 2**31 - 1), *SMALL, *IMPOSSIBLE]
    wanted = scores(tables)
    assert scores(tables, kind="INTEGER") == wanted
    for table in (tables[0], (0, 0, 0, 0), (0.5, 3.25, 10**12, 10**15)):
        row = database.rows(f"SELECT {', '.join(call(name, table) for name in MEASURES)}")[0]
        assert list(map(float, filter(None, row))) == [v for (v,) in scores([table]).values() if v]


def test_a_missing_count_gives_no_score(database):
    for counts in ((3, "NULL", 9, 100), (3, 9, "NULL", 100), ("NULL", 9, 9, 100)):
        names = [name for name in MEASURES if name not in ("f12", "ppmi_alpha")]
        row = database.rows(f"SELECT {', '.join(call(name, counts) for name in names)}")[0]
        assert set(row) == {None}


@pytest.mark.slow
@pytest.mark.parametrize("most", [10**5, 10**9, 10**15])
def test_fisher_near_chance_and_far_into_the_tail(scores, most):
    tables = [*near_chance(60, most), (78_782, 320_198, 599_288, 10_208_094)]
    # On both sides of the change from the sum to the saddlepoint.
    tables += [(f12, 10**4, most // 5, most) for f12 in range(1990, 2010)]
    assert_exact(scores(tables, ["fisher", "ll", "chi2"]), tables)


@pytest.mark.slow
def test_lrc_where_scipys_inverse_fails_and_where_p_is_almost_1(scores):
    tables = [
        (1000, 2000, 10**9, 10**13),
        (10**9, 10**13, 10**9 + 1000, 10**13 + 2000),
        (10**14, 10**14, 10**14, 10**15),
        (10**12, 10**13, 3 * 10**12, 10**15),
    ]
    assert_exact(scores(tables, ["lrc"]), tables)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lrc", "lrc_normal"])
def test_the_level_of_lrc(database, name):
    levels = [(1, 0.05), (10**12, 0.001), (0, 0.05), ("NULL", 0.05), (5, 0), (5, 1)]
    calls = [f"{name}(90, 200, 300, 100000, {m}, significance := {a})" for m, a in levels]
    wanted = [exact.MEASURES[name](90, 200, 300, 100_000, *level) for level in levels[:2]]
    assert list(database.rows(f"SELECT {', '.join(calls)}")[0]) == close_to(wanted + [None] * 4)


def test_capped_measures_are_highest_for_words_that_never_occur_apart(scores):
    for k, n in product((0, 0.3), (12, 10**6)):
        apart = product((1, 2, 5, 11), (0, 1, 3, 900), (0, 2, 7, 9000))
        apart = [(o, a, b) for o, a, b in apart if o + a + b <= n]
        tables = [(o + k, o + a + 3 * k, o + b + 4 * k, n + 12 * k) for o, a, b in apart]
        for name, values in scores(tables, noted("Capped")).items():
            found = dict(zip(apart, values, strict=True))
            assert all(value <= found[o, 0, 0] for (o, _, _), value in found.items()), name


def test_the_formulas_that_users_see_are_the_ones_computed(scores):
    functions = {"log2": math.log2, "ln": math.log, "sqrt": math.sqrt, "sign": np.sign}
    tables = [(30, 200, 500, 10_000), (3, 200, 500, 10_000), (5, 20, 5, 100)]
    names = set(MEASURES) - {"fisher", "lrc", "lrc_normal", "ll", "ppmi_alpha"}
    for name, values in scores(tables, names).items():
        formula = MEASURES[name].notes["Formula"].partition(";")[0].replace("^", "**")
        for (f12, f1, f2, n), value in zip(tables, values, strict=True):
            numbers = {"O": f12, "E": f1 * f2 / n, "f1": f1, "f2": f2, "n": n}
            numbers |= zip(("O11", "O12", "O21", "O22"), exact.cells(f12, f1, f2, n), strict=True)
            assert eval(formula, functions | numbers) == close_to(value), name


ORDINARY = [table for table in near_chance(60, 10**6) if min(exact.cells(*table)) > 0]


def test_against_scipy(scores):
    found = scores(ORDINARY)
    for i, table in enumerate(ORDINARY):
        cells = np.reshape(exact.cells(*table), (2, 2))
        for name, power in (("chi2", "pearson"), ("ll", "log-likelihood")):
            test = stats.chi2_contingency(cells, correction=False, lambda_=power)
            assert abs(found[name][i]) == close_to(test.statistic)
        if p := stats.fisher_exact(cells, alternative="greater").pvalue:
            assert found["fisher"][i] == close_to(-math.log10(p))
        risk = stats.contingency.relative_risk(table[0], table[1], cells[1, 0], table[3] - table[1])
        assert found["log_ratio"][i] == close_to(math.log2(risk.relative_risk))


def test_against_nltk(scores):
    theirs = {"pmi": "pmi", "t_score": "student_t", "dice": "dice", "jaccard": "jaccard"}
    theirs |= {"chi2": "chi_sq", "ll": "likelihood_ratio"}
    for name, values in scores(ORDINARY, theirs).items():
        measure = getattr(BigramAssocMeasures, theirs[name])
        wanted = [measure(f12, (f1, f2), n) for f12, f1, f2, n in ORDINARY]
        assert (list(map(abs, values)) if name in ("chi2", "ll") else values) == close_to(wanted)


def test_against_association_measures(scores):
    found = scores(ORDINARY)
    frame = pd.DataFrame(ORDINARY, columns=["f", "f1", "f2", "N"])
    options = {"alpha": 0.05, "vocab": 599, "discounting": "Hardie2014", "digits": None}
    theirs = association_measures.measures.score(frame, **options)
    names = {name: name for name in ("z_score", "t_score", "dice", "min_sensitivity", "log_ratio")}
    names |= {"ll": "log_likelihood", "delta_p_reverse": "liddell", "lrc": "conservative_log_ratio"}
    for name, column in names.items():
        assert found[name] == close_to(list(theirs[column])), name
    theirs = association_measures.measures.score(frame, boundary="normal", **options)
    assert found["lrc_normal"] == close_to(list(theirs["conservative_log_ratio"]))


def gold(name):
    lines = shared(f"reference/{name}").read_text("utf-8").splitlines()
    header, *rows = (line.split("\t") for line in lines if not line.startswith("#"))
    columns = dict(zip(header, zip(*rows, strict=True), strict=True))
    counts = (map(int, columns[key]) for key in ("f", "f1", "f2", "N"))
    return list(zip(*counts, strict=True)), columns


def test_every_row_scored_by_ucs(scores):
    tables, columns = gold("ucs-gold-100.ds")
    assert len(tables) == 94
    found = scores(tables)
    same = {"dice": "Dice", "fisher": "Fisher.pv", "jaccard": "Jaccard", "min_sensitivity": "MS"}
    same |= {"chi2": "chi.squared", "ll": "log.likelihood", "f12": "frequency"}
    same |= {"t_score": "t.score", "z_score": "z.score"}
    in_log10 = {"pmi": "MI", "mi3": "MI3", "local_mi": "local.MI", "log_odds": "odds.ratio.disc"}
    for name, column in (same | in_log10).items():
        scale = math.log2(10) if name in in_log10 else 1
        wanted = [float(value) * scale for value in columns[f"am.{column}"]]
        assert found[name] == pytest.approx(wanted, abs=1e-6), name


def test_every_log_ratio_scored_by_r(scores):
    tables, columns = gold("log-ratio-gold.tsv")
    assert len(tables) == 599
    theirs = {"log_ratio": "lr", "lrc": "lrc", "lrc_normal": "lrc.normal"}
    for name, values in scores(tables, theirs).items():
        assert values == pytest.approx(list(map(float, columns[theirs[name]])), abs=1e-6), name


def test_the_normal_quantile(database):
    tails = np.logspace(-300, -0.31, 500)
    chances = [*tails, *(1 - np.logspace(-16, -0.31, 200)), 0.5]
    query = "SELECT normal_quantile(p) FROM unnest($p::DOUBLE[]) AS given(p)"
    found = [z for (z,) in database.rows(query, p=[*map(float, chances), 0, 1, -1, 2, None])]
    assert found == close_to([*special.ndtri(chances), *[None] * 5], 2e-10)


@pytest.mark.slow
def test_the_stored_measures_in_duckdb_1_4(scores, stored):
    tables = [*SMALL, *IMPOSSIBLE, *near_chance(40, 10**12), (0.5, 1.25, 3.5, 90)]
    names = [name for name in MEASURES if name not in noted("Needs")]
    query = f"""
        SELECT {", ".join(f"list({call(name)} ORDER BY place)" for name in names)}
        FROM (VALUES {", ".join(str((*table, i)) for i, table in enumerate(tables))})
            AS t(f12, f1, f2, n, place)
    """
    script = (
        "import duckdb, json, sys\n"
        "connection = duckdb.connect(sys.argv[1], read_only=True)\n"
        "print(json.dumps(connection.execute(sys.argv[2]).fetchone(), default=float))"
    )
    found = json.loads(in_old_duckdb(script, str(stored), query))
    assert found == close_to(list(scores(tables, names).values()), 1e-9)


LRC = "SELECT lrc(90, 200, 300, 100000, 599)"


@pytest.mark.slow
def test_lrc_works_on_each_of_colldbs_connections_and_on_no_other(stored):
    wanted = close_to(exactly("lrc", (90, 200, 300, 100_000)))
    first, second = Database.open(stored), Database.open(stored, Resources())
    with duckdb.connect(stored, read_only=True) as bare:
        assert first.value(LRC) == wanted
        first.close()
        assert second.value(LRC) == wanted
        assert second.value("SELECT beta_quantile(0.25, 2, 1)") == close_to(0.5)
        second.close()
        with pytest.raises(duckdb.Error, match="use lrc_normal"):
            bare.execute(LRC).fetchall()
        left = "SELECT function_name FROM duckdb_functions() WHERE function_name LIKE 'beta%'"
        assert bare.execute(left).fetchall() == [("beta_quantile",)]


@pytest.mark.slow
def test_lrc_works_on_a_file_with_older_stored_sql(stored, monkeypatch):
    monkeypatch.setattr(definitions, "package_hash", lambda: "newer")
    database = Database.open(stored)
    assert database.value(LRC) > 0
    database.close()


@pytest.mark.slow
def test_only_lrc_needs_scipy(stored):
    script = f"""
import sys, colldb
with colldb.open(sys.argv[1]) as corpus:
    corpus.sql("SELECT fisher(3, 9, 9, 99), lrc_normal(3, 9, 9, 99, 5)")[0]
    assert not {{"scipy", "pandas"}} & set(sys.modules)
    sys.modules["scipy"] = None
    try:
        corpus.sql("{LRC}")[0]
    except colldb.UsageError as error:
        print(error)
"""
    done = subprocess.run([sys.executable, "-c", script, stored], capture_output=True, text=True)
    assert re.search("This needs scipy.*--extra scipy", done.stdout), done.stderr
