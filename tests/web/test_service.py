"""The HTTP API and its guards, against a real server on loopback."""

import csv
import io
import os
import re
import shlex
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import duckdb
import httpx
import hypothesis
import openpyxl
import pyarrow as pa
import pytest
import schemathesis
from helpers import EFFORT, write
from service import serving

import colldb
from colldb import cli as command_line
from colldb.store.confinement import leaves_no_trace
from colldb.web.endpoints import ENDPOINTS

pytestmark = pytest.mark.xdist_group("service")

TEXTS = {
    "a": "Strong tea and strong coffee. Strong tea, =sum tea.",
    "b": "Weak tea and powerful cars. Strong tea again.",
}
ENDLESS = "SELECT count(*) FROM range(1000000000000000) WHERE hash(range) = 7"


def corpus_file(folder):
    table = pa.table({"text": list(TEXTS.values()), "year": [1900, 1950]})
    colldb.load(folder / "c.duckdb", table)
    return folder / "c.duckdb"


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    return corpus_file(tmp_path_factory.mktemp("served"))


@pytest.fixture(scope="module")
def service(database):
    with serving(database, "--max-rows", 2000, "--memory-limit", "200MB") as running:
        yield running


def refusal(response, status):
    assert response.status_code == status, response.text
    return response.json()["error"]


def test_every_command_that_only_reads_is_served():
    commands = {command.name for command in command_line.app.registered_commands}
    served = {name for name, endpoint in ENDPOINTS.items() if endpoint.is_command}
    assert commands - served == {"demo", "load", "remove", "count", "merge", "upgrade", "serve"}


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
    assert service.get("plot", kind="bars", word="tea").content.startswith(b"\x89PNG")
    assert len(service.sql("FROM range(1500)", page=2).json()["rows"]) == 500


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


@pytest.mark.parametrize("flags", ["--by pmj", "--window 0", "--subcorpus yaer>1", "--pattern X"])
def test_a_bad_call_gets_the_command_lines_message_with_parameters(service, database, cli, flags):
    name, value = flags.split()
    message = refusal(service.client.get("api/pairs", params={name[2:]: value}), 400)
    expected = cli(f"pairs {database} {flags}", code=2).err
    expected = expected.replace("--subcorpus yaer>1", "subcorpus='yaer>1'")
    expected = expected.replace("--pattern:", "pattern:")
    assert re.sub(r"--([a-z]+)", r"\1=", expected) == f"Error: {message}\n"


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
    hungry = service.sql("SELECT max(repeat('x', 100000000 + range)) FROM range(2000)")
    assert "memory" in refusal(hungry, 422)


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


def test_schemathesis_finds_no_server_error(service):
    schema = schemathesis.openapi.from_dict(service.client.get("openapi.json").json())
    for operation in (result.ok() for result in schema.get_all_operations()):

        @hypothesis.settings(max_examples=6 * EFFORT, phases=[hypothesis.Phase.generate])
        @hypothesis.given(case=operation.as_strategy())
        def check(case):
            checks = [schemathesis.checks.not_a_server_error]
            case.call_and_validate(base_url=service.url, checks=checks)

        check()


def test_a_shared_service_needs_its_token_and_takes_no_sql(database, cli):
    assert "--token" in cli(f"serve {database} --host 0.0.0.0", code=2).err
    # A further name means that others can reach it, as another address does.
    with serving(database, "--token", "s3cret", "--allow-host", "corpus.example") as shared:
        client = shared.client
        for headers in ({}, {"Authorization": "Bearer wrong"}):
            assert "token" in refusal(client.get("api/info", headers=headers), 401)
        assert client.get("", params={"token": "wrong"}).status_code == 401
        assert "HttpOnly" in client.get("", params={"token": "s3cret"}).headers["set-cookie"]
        assert shared.get("info").status_code == 200
        client.cookies.clear()
        client.headers.update({"Authorization": "Bearer s3cret", "Host": "corpus.example"})
        plain = "year BETWEEN 1800 AND 1920 AND NOT (document LIKE 'x%' OR year IN (1, -2))"
        assert shared.get("info", subcorpus=plain).json()["rows"][0]["documents"] == 1
        for refused in (
            shared.sql("SELECT 1"),
            shared.get("pairs", subcorpus="year IN (SELECT 1900)"),
            shared.get("pairs", subcorpus="EXISTS (FROM terms)"),
            shared.get("pairs", subcorpus="abs(year) > 0"),
            shared.get("pairs", by="my=f12"),
        ):
            assert "--allow-sql" in refusal(refused, 403)


def left_at_once(service, query):
    """Start a query, and hang up."""
    with pytest.raises(httpx.ReadTimeout):
        service.client.post("api/sql", json={"query": query}, timeout=0.5)


def test_slow_queries_are_stopped_and_hold_up_no_others(database):
    with serving(database, "--max-queries", 2, "--time-limit", 4) as service:
        assert service.get("info").status_code == 200
        # If these two outlived their clients, they would take both places until the time limit.
        left_at_once(service, ENDLESS), left_at_once(service, ENDLESS)
        with ThreadPoolExecutor(14) as threads:
            slow = threads.submit(service.sql, ENDLESS)
            assert service.get("words").status_code == 200 and not slow.done()
            crowd = [threads.submit(service.sql, ENDLESS) for _ in range(12)]
            while not any(each.done() for each in crowd):
                time.sleep(0.02)
            first = next(each.result() for each in crowd if each.done())
            assert "busy" in refusal(first, 503) and not slow.done()
            assert "time limit of 4 s" in refusal(slow.result(), 422)
            service.process.terminate()


def test_a_load_while_it_is_served(tmp_path, cli):
    database = corpus_file(tmp_path)
    with serving(database) as service:
        assert service.get("complete", prefix="new").json()["rows"] == []
        cli(f"load {database} {write('more.txt', 'newer tea')}")
        with duckdb.connect(database):
            assert "being changed" in refusal(service.get("words"), 503)
        assert service.get("complete", prefix="new").json()["rows"] == [
            {"word": "newer", "freq": 1}
        ]


def test_a_resting_worker_lets_another_program_write_and_then_sees_the_change(tmp_path):
    database = corpus_file(tmp_path)
    with serving(database) as service:
        assert service.sql("FROM documents").status_code == 200
        for number in (1, 2):
            with write_when_free(database) as writer:
                writer.execute(f"CREATE OR REPLACE TABLE notes AS SELECT {number} AS n")
            assert service.sql("FROM notes").json()["rows"] == [{"n": number}]


def write_when_free(database):
    for _ in range(300):
        with suppress(duckdb.IOException):
            return duckdb.connect(database)
        time.sleep(0.1)
    pytest.fail("The service kept its lock.")


def test_slow_queries_leave_places_for_lookups(database):
    with serving(database, "--max-queries", 4) as service, ThreadPoolExecutor(4) as threads:
        slow = [threads.submit(service.sql, ENDLESS) for _ in range(4)]
        while not any(each.done() for each in slow):  # three run, and one waits in vain
            time.sleep(0.02)
        assert service.get("kwic", query="tea").status_code == 200
        assert [each.result().status_code for each in slow if each.done()] == [503]
        service.process.terminate()


def test_a_folder_is_served_and_leaves_nothing_behind(tmp_path, cli):
    write("texts/a.txt", "strong tea")
    (scratch := tmp_path / "scratch").mkdir()
    with serving("texts", env={**os.environ, "TMPDIR": str(scratch)}) as service:
        assert service.get("pairs", format="tsv").text.split("\n")[1].startswith("strong\ttea\t1")
    assert list(scratch.iterdir()) == []
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in cli(f"serve texts --port {taken.getsockname()[1]}", code=2).err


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
