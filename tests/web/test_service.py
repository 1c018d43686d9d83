"""The HTTP API and its guards, against a real server on loopback."""

import codecs
import csv
import io
import re
import shlex
from pathlib import Path

import duckdb
import httpx
import hypothesis
import openpyxl
import pyarrow as pa
import pytest
from helpers import EFFORT, write
from service import refusal, serving

import colldb
from colldb.cli.application import app
from colldb.store.confinement import leaves_no_trace
from colldb.web.endpoints import ENDPOINTS

pytestmark = pytest.mark.xdist_group("service")

TEXTS = {
    "a": "Strong tea and strong coffee. Strong tea, =sum tea.",
    "b": "Weak tea and powerful cars. Strong tea again.",
}


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    file = tmp_path_factory.mktemp("served") / "c.duckdb"
    colldb.load(file, pa.table({"text": list(TEXTS.values()), "year": [1900, 1950]}))
    return file


@pytest.fixture(scope="module")
def service(database):
    with serving(
        database, "--max-rows", 2000, "--memory-limit", "200MB", "--threads", 4
    ) as running:
        yield running


def test_every_command_that_only_reads_is_served():
    commands = {command.name for command in app.registered_commands}
    served = {name for name, endpoint in ENDPOINTS.items() if endpoint.is_command}
    served |= {"annotate", "subcorpus"}  # which write, and have routes of their own
    assert commands - served == {"demo", "load", "remove", "count", "merge", "upgrade", "serve"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "given"),
    [
        ("info", {}),
        ("words", {"across": "year", "bin": 10, "top": 2}),
        ("pairs", {"window": 2, "by": "my=f12 / f1", "min": ["ll=0", "pmi=0"], "self_pairs": True}),
        ("collocates", {"word": "tea", "stopwords": "en", "subcorpus": "year < 1920", "top": 3}),
        ("kwic", {"query": "strong", "near": "tea"}),
        ("explain", {"word": "strong", "collocate": "tea", "measures": "ll"}),
        ("sketch", {"word": "tea", "min_freq": 1, "top": 1}),
        ("compare", {"word": "tea", "a": "year < 1920", "significance": 1.0, "min_freq": 1}),
        ("keywords", {"a": "length(document) > 0 AND year < 1920"}),
        ("matrix", {"rows": "tea,strong", "weight": "ppmi"}),
        ("similar", {"word": "strong"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_answer_is_that_of_the_command_line_and_python_that_it_shows(
    service, database, cli, command, given, monkeypatch, capsys
):
    answer = service.get(command, **given).json()
    code = service.get(command, **given, show_sql=True).json()
    monkeypatch.chdir(database.parent)
    printed = cli([*shlex.split(code["cli"])[1:], "--format", "json"]).out
    assert answer["rows"] and answer["rows"] == httpx.Response(200, text=printed).json()
    assert answer["columns"] == list(answer["rows"][0])
    exec(code["python"], {})
    assert answer["caption"][:20] in capsys.readouterr().out


def test_pages_and_downloads(service):
    whole = service.get("pairs").json()
    assert whole["next_page"] is None
    for command, given in (("pairs", {}), ("kwic", {"query": "tea"})):
        rows, page = [], 1
        while page:
            answer = service.get(command, **given, top=4, page=page).json()
            rows, page = rows + answer["rows"], answer["next_page"]
        assert rows == service.get(command, **given).json()["rows"]
    saved = service.get("pairs", format="csv")
    assert saved.headers["content-disposition"] == 'attachment; filename="pairs.csv"'
    words = [row["word"] for row in whole["rows"]]
    assert [row["word"] for row in csv.DictReader(io.StringIO(saved.text))] == words
    sheet = openpyxl.load_workbook(io.BytesIO(service.get("pairs", format="xlsx").content)).active
    assert [row[0] for row in sheet.values] == ["word", *words]
    assert len(service.sql("FROM range(1500)", page=2).json()["rows"]) == 500


@pytest.mark.slow
def test_a_plot(service):
    assert service.get("plot", kind="bars", word="tea").content.startswith(b"\x89PNG")


@pytest.mark.slow
def test_a_download_names_both_sides(service):
    saved = service.get("keywords", a="year >= 1950", format="xlsx")
    name = "keywords-year-from-1950-vs-the-rest.xlsx"
    assert saved.headers["content-disposition"] == f'attachment; filename="{name}"'
    caption = openpyxl.load_workbook(io.BytesIO(saved.content))["caption"]["A1"].value
    assert "a is year >= 1950" in caption and "b is the rest" in caption
    saved = service.get(
        "compare", word="tea", a="year > 1900", b="document <> 'é/\"'", format="csv"
    )
    name = "compare-tea-year-above-1900-vs-document-not-%C3%A9.csv"
    assert saved.headers["content-disposition"] == f"attachment; filename*=utf-8''{name}"


def test_what_the_page_chooses_from(service):
    found = service.get("complete", prefix="S").json()["rows"]
    assert found == [{"word": "strong", "freq": 4}, {"word": "sum", "freq": 1}]
    (overview,) = service.get("overview").json()["rows"]
    assert (overview["tokens"], overview["fields"][0]["values"]) == (17, ["1900", "1950"])
    schema = {row["name"]: row for row in service.get("schema").json()["rows"]}
    assert [c["name"] for c in schema["documents"]["columns"]] == ["document", "tokens", "year"]
    assert schema["kwic"]["usage"].startswith("kwic(phrase, width := 8")


def test_imported_counts_have_an_overview_and_completions():
    with colldb.open(
        write("c.csv", "word,collocate,f12\nTea,cup,3\n"), input_format="counts"
    ) as corpus:
        assert corpus.overview()[0].counts == ["c"]
        assert list(corpus.complete("T")) == [("Tea", 3)]


@pytest.mark.slow
@pytest.mark.parametrize("flags", ["--by pmj", "--window 0", "--subcorpus yaer>1", "--pattern X"])
def test_a_bad_call_gets_the_command_lines_message_with_parameters(service, database, cli, flags):
    name, value = flags.split()
    message = refusal(service.client.get("api/pairs", params={name[2:]: value}), 400)
    expected = cli(f"pairs {database} {flags}", code=2).err
    expected = expected.replace("--subcorpus yaer>1", "subcorpus=yaer>1")
    expected = expected.replace("--pattern:", "pattern:")
    assert re.sub(r"--([a-z]+)", r"\1=", expected) == f"Error: {message}\n"


@pytest.mark.slow
def test_no_parameter_names_a_file(service):
    secret = str(write("secret.txt", "tea").absolute())
    for command, given in (
        ("pairs", {"stopwords": secret}),
        ("pairs", {"output": secret}),
        ("pairs", {"metadata": secret}),
        ("matrix", {"rows_file": secret}),
        ("sketch", {"word": "tea", "grammar": secret}),
        ("kwic", {"query": "tea", "near": "*", "relation": "a", "grammar": secret}),
        ("pairs", {"relation": "a", "grammar": secret}),
        ("keywords", {"reference": secret}),
        ("evaluate", {"gold": secret}),
        ("vectors", {"store": True}),
    ):
        there = service.get(command, **given)
        missing = service.get(
            command, **{k: v and str(v).replace("secret", "absent") for k, v in given.items()}
        )
        assert 400 <= there.status_code < 500
        assert there.text.replace("secret", "absent") == missing.text


@pytest.mark.slow
def test_clients_sql_reads_the_corpus_and_does_nothing_else(service, database):
    secret, target = write("secret.txt", "hush").absolute(), Path("made.csv").absolute()
    before, files = database.read_bytes(), set(database.parent.iterdir())
    for query in (
        f"FROM read_text('{secret}')",
        f"FROM glob('{secret.parent}/*')",
        f"COPY words TO '{target}'",
        f"WITH c AS (COPY words TO '{database}.wal') SELECT 1",
        f"ATTACH '{target}' AS other",
        "SELECT 1; SELECT 2",
        "SET threads = 1",
        "FROM enable_logging()",
        "DELETE FROM terms",
        "CREATE TEMP MACRO ll(a, b, c, d) AS 0",
    ):
        assert "hush" not in refusal(service.sql(query), 400)
    read = f"(SELECT length(content) FROM read_text('{secret}'))"
    for command, given in (
        ("pairs", {"subcorpus": f"{read} > 0"}),
        ("pairs", {"by": f"my={read}"}),
        ("pairs", {"measures": f"my={read}"}),
        ("matrix", {"weight": f"my={read}"}),
        ("keywords", {"a": "year < 1920", "b": f"{read} > 0"}),
    ):
        assert "and no file" in refusal(service.get(command, **given), 400)
    assert not target.exists() and set(database.parent.iterdir()) == files
    assert database.read_bytes() == before
    answer = service.sql("SELECT freq, ['nan'::DOUBLE] AS odd FROM words WHERE word = 'tea';")
    assert answer.json()["rows"] == [{"freq": 5, "odd": [None]}]


def test_limits_on_size(service):
    assert "2,000 rows" in refusal(service.sql("FROM range(2001)", format="csv"), 400)
    assert "2,000 rows" in refusal(service.get("pairs", page=3), 400)
    assert "10,000 rows" in refusal(service.get("pairs", top=10_001), 400)
    assert "32 MB" in refusal(service.sql("SELECT repeat('x', 40000000)"), 400)
    assert "65,536 bytes" in refusal(service.sql("SELECT " + "1" * 70_000), 413)
    assert "JSON object" in refusal(service.client.post("api/sql", content="SELECT 1"), 400)


@pytest.mark.slow
def test_the_limit_on_memory(service):
    hungry = service.sql("SELECT max(repeat('x', 100000000 + range)) FROM range(2000)")
    assert "memory" in refusal(hungry, 422)


def test_an_edited_entry_is_laid_out_or_refused_with_the_cause(service):
    row = {"pos": "NOUN", "sense": 1, "relation": "adjectives", "collocate": "strong", "f12": 3}
    row |= {"form": "strong tea", "docs": 2, "score": 9.5, "example": "=My own.", "word": "tea"}

    def laid_out(rows, **more):
        return service.client.post("api/layout", json={"rows": rows, **more})

    assert laid_out([row]).text == (
        "# tea *noun*\n\n## adjectives\n\n- **strong tea** (3×) *=My own.*\n\n"
    )
    table = laid_out([row] * 1000, format="csv", bom=True).content
    assert table.startswith(codecs.BOM_UTF8 + b"pos,sense,") and table.count(b",'=My own.,") == 1000
    assert refusal(laid_out([row | {"f12": "many"}]), 400).startswith("rows.0.f12: ")
    assert refusal(laid_out([]), 400).startswith("rows: ")
    assert "at most" in refusal(laid_out([row], caption="x" * (2 << 20)), 413)


def test_the_description_has_each_options_type_and_limits(service):
    paths = service.client.get("openapi.json").json()["paths"]
    others = ("service", "layout", "annotate", "subcorpus", "progress/{ticket}")
    assert paths.keys() == {f"/api/{name}" for name in (*ENDPOINTS, *others)}
    given = {each["name"]: each for each in paths["/api/collocates"]["get"]["parameters"]}
    assert [name for name in given if given[name]["required"]] == ["word"]
    size = given["page_size"]["schema"]
    assert (size["type"], size["default"], size["maximum"]) == ("integer", 1000, 10_000)
    assert given["format"]["schema"]["enum"] == ["json", "csv", "tsv", "xlsx"]
    posted = paths["/api/sql"]["post"]["requestBody"]["content"]["application/json"]
    assert posted["schema"]["required"] == ["query"]


def test_the_host_and_other_sites(service):
    def status(**headers):
        return service.client.get("api/service", headers=headers).status_code

    assert [status(Host=h) for h in ("localhost:1", "[::1]:80", "site.example", "")] == [
        200,
        200,
        400,
        400,
    ]
    assert status(**{"Sec-Fetch-Site": "cross-site"}) == 403
    assert "default-src 'self'" in service.client.get("").headers["content-security-policy"]


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(service):
    import schemathesis

    schema = schemathesis.openapi.from_dict(service.client.get("openapi.json").json())
    for operation in (result.ok() for result in schema.get_all_operations()):

        @hypothesis.settings(max_examples=6 * EFFORT, phases=[hypothesis.Phase.generate])
        @hypothesis.given(case=operation.as_strategy())
        def check(case):
            checks = [schemathesis.checks.not_a_server_error]
            case.call_and_validate(base_url=service.url, checks=checks)

        check()


@pytest.mark.parametrize(
    ("query", "may_share"),
    [
        ("SELECT count(*) FROM kwic('tea'), range(3)", True),
        ("WITH w AS (FROM words) SELECT setseed(0.5), 'FROM checkpoint()' FROM w;", True),
        ("FROM enable_logging()", False),
        ("SELECT (SELECT 1 FROM system.main.ENABLE_LOGGING())", False),
        ("WITH w AS (FROM checkpoint()) FROM words", False),
        ("FROM kwic((FROM enable_profiling()))", False),
        ("SUMMARIZE FROM enable_logging()", False),
        ("FROM query('FROM enable_logging()')", False),
        ("FROM words; FROM enable_logging()", False),
        ("CALL enable_logging()", False),
        ("SELEC 1", False),
    ],
)
def test_only_sql_that_calls_known_table_functions_shares_an_open_file(query, may_share):
    assert leaves_no_trace(query) == may_share


def test_one_clients_sql_changes_nothing_for_the_next(service):
    def drawn_after_a_seed():
        assert service.sql("SELECT setseed(0.5)").status_code == 200
        return service.sql("SELECT random() AS x").json()["rows"]

    assert drawn_after_a_seed() != drawn_after_a_seed()
    secret = write("secret.txt", "hush").absolute()
    assert "hush" not in refusal(service.sql(f"FROM '{secret}'"), 400)


@pytest.mark.parametrize(
    "query",
    [
        "SELECT hash(range) % 1200 AS n, count(*) FROM range(1000000) GROUP BY n",
        "SELECT range AS n FROM range(1200) ORDER BY hash(n) % 3",  # with ties
        "SELECT DISTINCT range % 1200 AS n FROM range(1000000);",
    ],
)
def test_the_pages_of_a_query_with_no_full_order_hold_each_row_once(service, query):
    pages = (service.sql(query, top=400, page=page).json()["rows"] for page in range(1, 4))
    assert sorted(row["n"] for rows in pages for row in rows) == list(range(1200))


def test_a_querys_own_order_stays_and_a_page_waits_for_no_more(service):
    rows = service.sql("FROM range(9) ORDER BY 1 DESC", top=3, page=2).json()["rows"]
    assert [row["range"] for row in rows] == [5, 4, 3]
    assert service.sql("FROM range(1000000000000)", top=2).json()["next_page"] == 2


@pytest.mark.parametrize(
    ("query", "line", "culprit"),
    [
        ("SELECT 'é',\n  nope -- --top 3\nFROM words", 2, "nope"),
        ("SELECT 1 FORM words wrong", 1, "words"),
        ("\n" * 8 + "FROM nowhere", 9, "nowhere"),
        ("SELECT 1,\r\n'open", 2, "'open"),
    ],
)
def test_an_error_marks_its_place_in_the_clients_line(service, query, line, culprit):
    *_, excerpt, mark = service.sql(query, top=5).json()["error"].splitlines()
    assert excerpt == f"LINE {line}: {query.splitlines()[line - 1]}"
    assert excerpt[mark.index("^") :].startswith(culprit)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELECT 1; SELECT 2", "one SELECT"),
        ("DELETE FROM terms", "one SELECT"),
        ("SELECT word::INTEGER FROM words", "is not a number"),
        ("PIVOT words ON word", "PIVOT"),
        ("SELECT 'infinity'::DATE", "::VARCHAR"),
    ],
)
def test_no_error_quotes_the_wrapper(service, query, cause):
    message = service.sql(query, top=5).json()["error"]
    assert cause in message and "FROM query(" not in message and "few_rows" not in message


def test_inf_and_nan_are_told_from_null_for_those_who_ask(service):
    query = "SELECT x, [x] AS l FROM unnest(['inf', '-inf', 'nan', NULL, '1.5']::DOUBLE[]) t(x)"
    wanted = ["inf", "-inf", "nan", None, 1.5]
    assert service.sql(query, non_finite=True).json()["rows"] == [
        {"x": x, "l": [x]} for x in wanted
    ]
    assert [row["x"] for row in service.sql(query).json()["rows"]] == [None] * 4 + [1.5]
    lines = service.sql(query, non_finite=True, format="tsv").text.splitlines()
    # Without the apostrophe, a spreadsheet takes -inf for a formula.
    assert [line.split("\t")[0] for line in lines] == ["x", "inf", "'-inf", "nan", "", "1.5"]
    saved = service.sql(query, non_finite=True, format="xlsx").content
    sheet = openpyxl.load_workbook(io.BytesIO(saved)).active
    assert [row[0] for row in sheet.values] == ["x", *wanted]


@pytest.mark.parametrize("kind", ["csv", "tsv"])
def test_a_byte_order_mark_is_added_only_on_request(service, kind):
    plain = service.get("words", format=kind).content
    assert plain.startswith(b"word")
    assert service.get("words", format=kind, bom=True).content == codecs.BOM_UTF8 + plain


def test_a_byte_order_mark_spoils_no_other_format(service):
    assert service.get("words", format="xlsx", bom=True).content.startswith(b"PK")


@pytest.mark.parametrize(
    ("command", "given", "column"),
    [
        ("collocates", {"word": "tea", "top": 2}, "collocate"),
        ("kwic", {"query": "tea", "top": 2}, "position"),
        ("words", {"page_size": 2}, "word"),
        ("sketch", {"word": "tea", "min_freq": 1, "top": 9, "page_size": 2}, "collocate"),
        ("sql", {"query": "FROM words ORDER BY word; -- all", "top": 2}, "word"),
    ],
)
@pytest.mark.slow
def test_the_code_of_a_later_page_gives_that_page(
    service, database, cli, monkeypatch, command, given, column
):
    def ask(**more):
        if command == "sql":
            return service.sql(**given, **more).json()
        return service.get(command, **given, **more).json()

    wanted, code = [row[column] for row in ask(page=2)["rows"]], ask(page=2, show_sql=True)
    assert len(wanted) == 2
    monkeypatch.chdir(database.parent)
    printed = cli([*shlex.split(code["cli"])[1:], "--format", "json"]).out
    listed = [row[column] for row in httpx.Response(200, text=printed).json()]
    shown = []
    exec(code["python"], {"print": shown.extend if command == "kwic" else shown.append})
    assert [row[column] for row in shown] == wanted
    if command == "kwic":
        assert listed == wanted
    else:
        assert "row 3" in code["note"] and listed[2:4] == wanted
    with duckdb.connect(database, read_only=True) as plain:
        assert plain.sql(code["sql"]).to_arrow_table()[column].to_pylist() == wanted
