import csv
import io
import json
import pickle
import re
import subprocess
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest
from helpers import COLLDB, write
from rich.cells import cell_len

import colldb
from colldb.results import Result

WORDS = [
    "=1+1",
    "+a",
    "-b",
    "@c",
    '"q"',
    "a,b",
    "x|y",
    "<b>x",
    "a_b&%",
    "null",
    "007",
    "[red]x",
    "\\n1",
]


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    path = write(tmp_path_factory.mktemp("o") / "a.txt", " ".join(WORDS))
    with colldb.open(path, input_format="tokens") as corpus:
        yield corpus.pairs(measures="pmi")


def written(result, name):
    result.write(name)
    return Path(name).read_text("utf-8")


def test_json_and_parquet_are_exact_and_tsv_but_for_formulas(odd):
    rows = odd.to_arrow().to_pylist()
    assert {row["word"] for row in rows} == set(WORDS[:-1])
    assert json.loads(written(odd, "r.json")) == rows
    assert list(map(json.loads, written(odd, "r.jsonl").splitlines())) == rows
    table = csv.DictReader(
        io.StringIO(written(odd, "r.tsv")), delimiter="\t", quoting=csv.QUOTE_NONE
    )
    unguarded = ({k: re.sub("^'(?=[-=+@])", "", v) for k, v in row.items()} for row in table)
    assert [{k: type(rows[0][k])(v) for k, v in row.items()} for row in unguarded] == rows
    odd.write("r.parquet")
    assert pyarrow.parquet.read_table("r.parquet").to_pylist() == rows


def test_no_word_becomes_a_formula(odd):
    words = [row.word for row in odd]
    found = [row["word"] for row in csv.DictReader(io.StringIO(written(odd, "r.csv")))]
    assert found == ["'" + word if word[0] in "=+-@" else word for word in words]
    odd.write("r.xlsx")
    cells = list(openpyxl.load_workbook("r.xlsx").active.rows)[1:]
    assert [(row[0].value, row[0].data_type) for row in cells] == [(word, "s") for word in words]
    assert cells[0][2].value == 1


def test_documents_escape_their_own_markup(odd):
    assert "| x\\|y | \\<b\\>x | 1 |" in written(odd, "r.md")
    assert "a\\_b\\&\\% & null & 1 &" in written(odd, "r.tex")
    for page in (written(odd, "r.html"), odd._repr_html_()):
        assert "<td>&lt;b&gt;x</td>" in page
        assert "<b>" not in page
    assert "[red]x" in repr(odd)


def test_a_table_fits_80_columns_and_hides_no_score(cli):
    write("a.txt", "北京 " + "donau" * 30 + " \x1b[2Jx tea " + "y" * 40)
    shown = cli("pairs a.txt --input-format tokens --measures all").out
    assert max(map(cell_len, shown.splitlines())) <= 80
    assert "\x1b" not in shown
    assert {"ll", "pmi", "ppmi", "expected"} <= set(shown.split())
    assert not {"f1", "f2", "n"} & set(shown.split())


def test_only_a_table_stops_at_25_rows(cli):
    write("a.txt", " ".join(f"w{i}" for i in range(40)))
    table = cli("words a.txt")
    assert (table.out.count("\nw"), "25" in table.err) == (26, True)
    assert cli("words a.txt --format csv").out.count("\n") == 41


def test_empty_results_keep_their_shape(cli):
    write("a.txt", "alone")
    assert json.loads(cli("pairs a.txt --format json").out) == []
    assert cli("pairs a.txt --format csv").out.startswith("word,collocate,f12,f1,f2,n,expected,")
    cli("pairs a.txt -o r.parquet")
    assert pyarrow.parquet.read_table("r.parquet").num_rows == 0


def test_any_sql_value_can_be_written():
    query = "SELECT 1.5 a, [1, 2] b, DATE '2020-01-02' c, 'nan'::DOUBLE d, true e, NULL f, sum(2) g"
    with colldb.open(write("a.txt", "a")) as corpus:
        result = corpus.sql(query)
        row = json.loads(written(result, "r.jsonl"))
    assert row == {
        "a": 1.5,
        "b": [1, 2],
        "c": "2020-01-02",
        "d": None,
        "e": True,
        "f": None,
        "g": 2,
    }
    for name in ("r.txt", "r.csv", "r.md", "r.tex", "r.html", "r.xlsx", "r.parquet"):
        result.write(name)
        assert Path(name).stat().st_size > 0


@pytest.mark.slow
def test_a_failed_export_leaves_the_old_file(cli):
    write("a.txt", "a")
    write("r.csv", "old")
    query = "SELECT CASE WHEN range < 900000 THEN 1 ELSE error('late') END FROM range(1000000)"
    assert "late" in cli(["sql", "a.txt", query, "-o", "r.csv"], code=2).err
    assert "1,048,575" in cli("sql a.txt 'FROM range(2000000)' -o r.xlsx", code=2).err
    assert Path("r.csv").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["a.txt", "r.csv"]


@pytest.mark.slow
@pytest.mark.parametrize("options", ["--format csv", "--top 20000"])
def test_a_closed_pipe_is_no_error(demo_file, options):
    command = [*COLLDB, "words", demo_file, *options.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.slow
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's /dev/full")
@pytest.mark.parametrize("options", ["", "--format csv"])
def test_a_full_disk_is_one_line(demo_file, options):
    with Path("/dev/full").open("w") as full:
        command = [*COLLDB, "words", demo_file, *options.split()]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert re.fullmatch(r"Error: The output cannot be written: No space left.*\n", done.stderr)


def test_results_in_python():
    colldb.load("c.duckdb", write("a.txt", "strong tea strong tea"))
    with colldb.open("c.duckdb") as corpus:
        result = corpus.pairs(by="pmi")
    # The corpus is closed, and the result still answers.
    assert (result[0].word, result[0]["f12"], result[-1][1]) == ("tea", 1, "tea")
    assert pickle.loads(pickle.dumps(result[0])).pmi == result[0].pmi
    assert result.to_pandas()["f12"].tolist() == result.to_polars()["f12"].to_list() == [1, 2]


@pytest.mark.parametrize(
    "kind", ["table", "csv", "tsv", "json", "jsonl", "markdown", "latex", "html", "ds"]
)
def test_no_text_format_passes_a_control_character(kind):
    odd = "a\x1b[2J\x07\x08\x7f\x9bz"
    row = {"word": odd, "collocate": "x", "f12": 1, "f1": 1, "f2": 1, "n": 2, odd: odd}
    for as_records in (False, True):
        result = Result.of_rows([row], caption=odd, as_records=as_records)
        result.write(stream := io.BytesIO(), kind)
        assert "2J" in (text := stream.getvalue().decode())
        assert not set(text) & set("\x1b\x07\x08\x7f\x9b")
    if kind == "jsonl":
        assert json.loads(text) == row


@pytest.mark.parametrize("kind", ["csv", "tsv"])
@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1+1", "@A1", " =1", "\n=1", '"=1+1"'])
def test_no_cell_or_header_is_a_formula(kind, cell):
    Result.of_rows([{cell: cell}]).write(stream := io.BytesIO(), kind)
    rows = csv.reader(io.StringIO(stream.getvalue().decode()), delimiter=",\t"[kind == "tsv"])
    assert [row[0][0] for row in rows] == ["'", "'"]
