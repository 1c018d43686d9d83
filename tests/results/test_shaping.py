"""--select and --digits, for every result."""

import inspect
import io
import json
from decimal import ROUND_HALF_UP, Decimal

import duckdb
import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest
from helpers import write
from hypothesis import given
from hypothesis import strategies as st
from service import serving

import colldb
from colldb.results.shaping import Shape
from colldb.web.endpoints import ENDPOINTS

TEXTS = {
    "a": "strong tea and strong tea or weak coffee and hot tea",
    "b": "weak tea and strong coffee and hot coffee or strong tea again",
}
CALLS = {
    "info": ([], {}),
    "measures": ([], {}),
    "overview": ([], {}),
    "schema": ([], {}),
    "complete": (["t"], {}),
    "words": ([], {}),
    "pairs": ([], {}),
    "collocates": (["strong tea"], {}),
    "kwic": (["tea"], {}),
    "hits": (["tea"], {}),
    "context": (["a"], {"annotation": True}),
    "ngrams": ([], {"length": 2}),
    "terms": ([], {"lang": "en"}),
    "sketch": (["tea"], {"min_freq": 1}),
    "explain": (["strong", "tea"], {}),
    "compare": (["tea"], {"a": "document = 'a'", "collocates": "strong,weak"}),
    "keywords": ([], {"a": "document = 'a'"}),
    "evaluate": ([["strong tea"]], {"measures": "pmi,ll"}),
    "matrix": ([], {"weight": "ppmi"}),
    "similar": (["tea"], {}),
    "sql": (["SELECT word, freq / 7 AS part FROM words ORDER BY word; -- done;"], {}),
}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("shaping") / "c.duckdb"
    colldb.load(path, texts=TEXTS)
    return path


@pytest.fixture(scope="module")
def corpus(file):
    with colldb.open(file) as opened:
        yield opened


def text_of(result, kind):
    stream = io.BytesIO()
    result.write(stream, kind)
    return stream.getvalue().decode()


def test_every_result_takes_them():
    for name, endpoint in ENDPOINTS.items():
        keywords = inspect.signature(getattr(colldb.Corpus, name)).parameters
        for known in (keywords, endpoint.fields):
            assert ("select" in known and "digits" in known) == (name != "plot"), name


@pytest.mark.parametrize("name", CALLS)
def test_the_columns_come_in_that_order_and_rounded(corpus, name):
    arguments, options = CALLS[name]
    whole = getattr(corpus, name)(*arguments, **options)
    chosen = whole.columns[:0:-1]
    shaped = getattr(corpus, name)(*arguments, **options, select=chosen, digits=1)
    assert shaped.columns == chosen
    assert len(shaped) == len(whole) > 0
    for row, full in zip(shaped, whole, strict=True):
        for column, value in zip(chosen, row, strict=True):
            if isinstance(value, float):
                assert value == round(value, 1) == pytest.approx(full[column], abs=0.05001)
            else:
                assert value == full[column]
    assert (shaped.caption, shaped.hints) == (whole.caption, whole.hints)
    if shaped.has_sql and name != "explain":
        assert list(corpus.sql(shaped.sql)) == list(shaped)


@given(st.lists(st.floats() | st.floats(-9, 9), min_size=1), st.integers(0, 15))
def test_rounding_is_that_of_the_printed_query(numbers, digits):
    numbers = pa.table({"x": numbers})
    shape = Shape(digits=digits)
    in_sql = duckdb.sql(shape.sql("FROM numbers", numbers.schema)).fetchall()
    ours = shape.applied(numbers)["x"].to_pylist()
    assert [repr(x + 0.0) for (x,) in in_sql] == list(map(repr, ours))


def test_halves_go_away_from_zero():
    numbers = [0.125, -0.125, 0.375, 2.5]
    wanted = [Decimal(x).quantize(Decimal("0.01"), ROUND_HALF_UP) for x in numbers]
    assert Shape(digits=2).rounded(pa.array(numbers)).to_pylist() == list(map(float, wanted))


def test_each_format(corpus):
    result = corpus.sql("SELECT 1 AS n, 0.7 AS x, 'tea' AS w, -1e-9 AS z", select="w,x,z", digits=2)
    assert text_of(result, "csv") == "w,x,z\ntea,0.70,0.00\n"
    assert "| tea | 0.70 | 0.00 |" in text_of(result, "markdown")
    assert "tea & 0.70 & 0.00" in text_of(result, "latex")
    assert "<td>tea</td><td>0.70</td>" in text_of(result, "html")
    assert "<td>tea</td><td>0.70</td>" in result._repr_html_()
    assert repr(result).split()[-3:] == ["tea", "0.70", "0.00"]
    assert json.loads(text_of(result, "json")) == [{"w": "tea", "x": 0.7, "z": 0}]
    result.write("a.parquet")
    assert pyarrow.parquet.read_table("a.parquet").to_pylist() == [{"w": "tea", "x": 0.7, "z": 0}]
    result.write("a.xlsx")
    cell = openpyxl.load_workbook("a.xlsx").active["B2"]
    assert (cell.value, cell.number_format) == (0.7, "0.00")


def test_a_hidden_column_is_shown(corpus):
    assert "f1" not in repr(corpus.pairs()).split()
    assert "f1" in repr(corpus.pairs(select="word,f1")).split()
    assert "relation" in repr(corpus.sketch("tea", min_freq=1, select="collocate,relation")).split()


def test_an_unknown_column(corpus, file, cli):
    with pytest.raises(colldb.UsageError, match=r"no column named 'wrd'\. Did you mean word\?"):
        corpus.collocates("tea", select="wrd,ll")
    with pytest.raises(colldb.UsageError, match="gets its column from measures="):
        corpus.pairs(select="word,pmi")
    with pytest.raises(colldb.UsageError, match="use columns="):
        corpus.matrix(select="tea")
    with pytest.raises(colldb.UsageError, match="takes the names of columns"):
        corpus.words(select=" ,")
    assert cli(f"sql {file} 'FROM words' --select nope --format csv", code=2).out == ""


def test_an_unknown_column_undoes_a_merge():
    colldb.load("m.duckdb", texts=TEXTS)
    with pytest.raises(colldb.UsageError, match="no column named"):
        colldb.merge("m.duckdb", "units", expressions=["strong tea"], select="nope")
    assert colldb.merge("m.duckdb", "units", expressions=["hot tea"], select="unit")[0] == (
        "hot tea",
    )


def test_a_small_p_is_never_shown_as_zero():
    def result(digits=None):
        rows = [{"p": p} for p in (0.0, 0.00002, 0.003, 0.0462)]
        return colldb.Result.of_rows(rows).shaped(Shape(digits=digits))

    assert repr(result()).split()[2:] == ["<0.0001", "<0.0001", "0.0030", "0.0462"]
    assert repr(result(2)).split()[2:] == ["<0.01", "<0.01", "<0.01", "0.05"]
    assert r"\textless{}0.01" in text_of(result(2), "latex")
    assert text_of(result(2), "csv").split() == ["p", "0.00", "0.00", "0.00", "0.05"]


def test_results_with_a_layout_of_their_own(corpus):
    cell = {"rows": "strong", "columns": "tea", "weight": "probability"}
    value = corpus.matrix(**cell)[0].value
    assert text_of(corpus.matrix(**cell, digits=3), "csv") == f"word,tea\nstrong,{value:.3f}\n"
    assert text_of(corpus.matrix(**cell, select="context"), "csv") == "context\ntea\n"
    pmi = corpus.explain("strong", "tea", digits=5)
    assert f" {pmi.section('measures')['pmi']:.5f}  = " in repr(pmi)
    exact, _ = corpus.vectors(dimensions=2).to_numpy()
    vectors = corpus.vectors(dimensions=2, digits=2, select="vector")
    assert text_of(vectors, "csv").split()[:2] == ["d1,d2", "{:.2f},{:.2f}".format(*exact[0])]
    with pytest.raises(colldb.UsageError, match="columns of its own"):
        vectors.write("a.vec")


def test_a_picture_still_has_every_column(file, cli):
    write("gold.txt", "strong tea")
    done = cli(f"evaluate {file} gold.txt --measures ll --select measure --plot a.png --format csv")
    assert done.out.split()[:2] == ["measure", "ll"]
    assert "Wrote a.png" in done.err


def test_the_commands_that_need_no_corpus(cli):
    assert cli("measures --select measure --format csv").out.startswith("measure\n")
    write("scores.csv", "w,score,label\na,3,1\nb,2,0\nc,1,1\n")
    done = cli("evaluate scores.csv label --select average_precision --digits 2 --format csv")
    assert done.out.split()[:2] == ["average_precision", "0.83"]


@pytest.mark.slow
def test_the_service(file):
    with serving(file) as service:
        asked = {"select": "per_million,word", "digits": 1, "top": 1}
        assert service.get("words", **asked).json()["rows"] == [
            {"per_million": 217391.3, "word": "tea"}
        ]
        assert (
            service.get("words", **asked, format="csv").text == "per_million,word\n217391.3,tea\n"
        )
        code = service.get("words", **asked, show_sql=True).json()
        assert "--select per_million,word --digits 1" in code["cli"]
        refused = service.get("words", select="nope")
        assert refused.status_code == 400
        assert "no column named 'nope'" in refused.json()["error"]
