"""What needs a service of its own: a token, a crowd, a folder of texts, and other writers."""

import os
import shutil
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import duckdb
import httpx
import pyarrow as pa
import pytest
import regional
from helpers import write
from service import body, refusal, serving, until

import colldb

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("server")]

ENDLESS = "SELECT count(*) FROM range(1000000000000000) WHERE hash(range) = 7"


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    file = tmp_path_factory.mktemp("served") / "c.duckdb"
    colldb.load(file, pa.table({"text": ["Strong tea.", "Weak tea."], "year": [1900, 1950]}))
    return file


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


def test_a_shared_service_takes_regions_attributes_as_it_does_metadata(tmp_path):
    documents = regional.documents(1)
    colldb.load(tmp_path / "c.duckdb", texts=[each.text for each in documents])
    ann = "turn.speaker = 'ann'"
    tokens = sum(
        each.value(at, "turn", "speaker") == "ann"
        for each in documents
        for at in range(len(each.words))
    )

    def size(service, condition):
        return body(service.get("info", subcorpus=condition))["rows"][0]["tokens"]

    with serving(tmp_path / "c.duckdb", "--token", "s3cret") as shared:
        shared.client.headers.update({"Authorization": "Bearer s3cret"})
        for plain in (ann, "\"turn.speaker\" IN ('ann')", "u.age > 18 AND turn IS NOT NULL"):
            assert size(shared, plain) == tokens
        sides = {"a": ann, "b": "turn.age < 18", "test": "turn.speaker", "significance": 1}
        assert f"{ann} ({tokens} tokens)" in body(shared.get("keywords", **sides))["caption"]
        assert body(shared.get("compare", word="a", **sides))["rows"]
        for name in ("subcorpus", "a", "b"):
            for condition in ("upper(turn.speaker) = 'ANN'", "turn.speaker.upper() = 'ANN'"):
                refused = shared.get("keywords", **{"a": ann, name: condition})
                assert "--allow-sql" in refusal(refused, 403)
        assert "turn" in refusal(shared.get("keywords", a=ann, test="upper(turn.speaker)"), 400)

    own = write(tmp_path / "own.txt", "ann")
    with serving(tmp_path / "c.duckdb", "--token", "s3cret", "--allow-sql") as shared:
        shared.client.headers.update({"Authorization": "Bearer s3cret"})
        assert size(shared, "upper(turn.speaker) = 'ANN'") == tokens
        from_file = f"turn.speaker IN (SELECT content FROM read_text('{own}'))"
        assert "rows" not in (refused := shared.get("info", subcorpus=from_file)).json()
        assert refused.status_code in (400, 403)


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
            sent = {"json": {"query": ENDLESS}, "headers": {"Colldb-Ticket": "mine"}}
            slow = threads.submit(service.client.post, "api/sql", **sent)
            until(lambda: body(service.get("progress/mine"))["step"] == "Working")
            assert service.get("words").status_code == 200 and not slow.done()
            crowd = [threads.submit(service.sql, ENDLESS) for _ in range(12)]
            while not any(each.done() for each in crowd):
                time.sleep(0.02)
            first = next(each.result() for each in crowd if each.done())
            assert "busy" in refusal(first, 503) and not slow.done()
            assert "time limit of 4 s" in refusal(slow.result(), 422)
            assert body(service.get("progress/mine")) == {"step": None, "fraction": None}
            service.process.terminate()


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


def write_when_free(database):
    for _ in range(300):
        with suppress(duckdb.IOException):
            return duckdb.connect(database)
        time.sleep(0.1)
    pytest.fail("The service kept its lock.")


@pytest.fixture(scope="module")
def changing(database, tmp_path_factory):
    """A service, and its file, which the tests write to."""
    shutil.copy(database, file := tmp_path_factory.mktemp("changing") / "c.duckdb")
    with serving(file) as service:
        yield service, file
    assert list(file.parent.iterdir()) == [file]


def test_a_resting_worker_lets_another_program_write_and_then_sees_the_change(changing):
    service, file = changing
    assert service.sql("FROM documents").status_code == 200
    for number in (1, 2):
        with write_when_free(file) as writer:
            writer.execute(f"CREATE OR REPLACE TABLE notes AS SELECT {number} AS n")
            if number == 1:
                assert "being changed" in refusal(service.get("words"), 503)
        assert service.sql("FROM notes").json()["rows"] == [{"n": number}]


@pytest.mark.skipif(sys.platform == "win32", reason="there, a file in use cannot be replaced")
def test_a_load_from_outside_while_readers_page(changing, cli):
    service, file = changing
    file.chmod(0o640)
    seen, is_done = [], threading.Event()

    def read():
        while not is_done.wait(0.1):
            answer = body(service.get("info"))
            seen.append((answer["revision"], answer["rows"][0]["tokens"]))

    assert service.get("complete", prefix="new").json()["rows"] == []
    with ThreadPoolExecutor() as threads:
        readers = [threads.submit(read) for _ in range(2)]
        try:
            until(lambda: seen)
            with pytest.raises(colldb.DataError):
                colldb.load(file, write("bad.conllu", "1\tonly\n"))
            cli(f"load {file} {write('more.txt', 'newer tea ' * 2500)}")
            assert {body(service.get("info"))["rows"][0]["tokens"] for _ in range(4)} == {5004}
            until(lambda: seen[-1][1] == 5004)
        finally:
            is_done.set()
        for reader in readers:
            reader.result()
    assert service.get("complete", prefix="new").json()["rows"] == [{"word": "newer", "freq": 2500}]
    assert "--library" in refusal(service.get("corpora"), 404)
    assert sorted(tokens for _, tokens in set(seen)) == [4, 5004]
    assert len({revision for revision, _ in seen}) == 2
    assert file.stat().st_mode & 0o777 == 0o640
