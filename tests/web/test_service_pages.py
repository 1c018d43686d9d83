"""The service's pages fit together, its errors quote the client, and its files suit Excel."""

import codecs
import io
import shlex

import duckdb
import httpx
import openpyxl
import pytest
from service import serving

import colldb

pytestmark = pytest.mark.xdist_group("service_pages")


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    path = tmp_path_factory.mktemp("pages") / "c.duckdb"
    colldb.load(path, texts=" ".join(f"café w{n % 17} w{n % 5}" for n in range(60)))
    return path


@pytest.fixture(scope="module")
def service(database):
    with serving(database, "--threads", 4) as running:
        yield running


@pytest.mark.parametrize(
    "query",
    [
        "SELECT hash(range) % 2400 AS n, count(*) FROM range(1000000) GROUP BY n",
        "SELECT range AS n FROM range(2400) ORDER BY hash(n) % 3",  # with ties
        "SELECT DISTINCT range % 2400 AS n FROM range(1000000);",
    ],
)
def test_the_pages_of_a_query_with_no_full_order_hold_each_row_once(service, query):
    pages = (service.sql(query, top=400, page=page).json()["rows"] for page in range(1, 7))
    assert sorted(row["n"] for rows in pages for row in rows) == list(range(2400))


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
    assert [line.split("\t")[0] for line in lines] == ["x", "inf", "-inf", "nan", "", "1.5"]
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
        ("collocates", {"word": "café", "top": 3}, "collocate"),
        ("kwic", {"query": "café", "top": 3}, "position"),
        ("words", {"page_size": 3}, "word"),
        ("sketch", {"word": "café", "min_freq": 1, "top": 9, "page_size": 3}, "collocate"),
        ("sql", {"query": "FROM words ORDER BY word; -- all", "top": 3}, "word"),
    ],
)
def test_the_code_of_a_later_page_gives_that_page(
    service, database, cli, monkeypatch, command, given, column
):
    def ask(**more):
        if command == "sql":
            return service.sql(**given, **more).json()
        return service.get(command, **given, **more).json()

    wanted, code = [row[column] for row in ask(page=3)["rows"]], ask(page=3, show_sql=True)
    assert len(wanted) == 3
    monkeypatch.chdir(database.parent)
    printed = cli([*shlex.split(code["cli"])[1:], "--format", "json"]).out
    listed = [row[column] for row in httpx.Response(200, text=printed).json()]
    shown = []
    exec(code["python"], {"print": shown.extend if command == "kwic" else shown.append})
    assert [row[column] for row in shown] == wanted
    if command == "kwic":
        assert listed == wanted
    else:
        assert "row 7" in code["note"] and listed[6:9] == wanted
    with duckdb.connect(database, read_only=True) as plain:
        assert plain.sql(code["sql"]).to_arrow_table()[column].to_pylist() == wanted


def test_a_token_alone_makes_a_service_shared(database):
    with serving(database, "--token", "s3cret") as shared:
        for path in ("", "api/info"):
            door = shared.client.get(path, headers={"Accept": "text/html"})
            assert door.status_code == 401 and "<form" in door.text
        assert shared.client.get("page/main.js").status_code == 401
        assert "Max-Age=" in shared.client.get("?token=s3cret").headers["set-cookie"]
        assert not shared.get("service").json()["allows_sql"]
        assert shared.sql("SELECT 1").status_code == 403
