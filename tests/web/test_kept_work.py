"""Codes and named subcorpora over HTTP: written in place, between other readers' queries."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest
from service import body, refusal, serving

import colldb
from colldb.store import replacing

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("keeping")]

TEXTS = {"a": "a war on drugs and a war at sea", "b": "no war"}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    colldb.load(file := tmp_path_factory.mktemp("original") / "wars.duckdb", texts=TEXTS)
    return file


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("kept")


@pytest.fixture(scope="module")
def service(folder):
    with serving(f"--library={folder}") as running:
        yield running


@pytest.fixture
def file(original, folder):
    return shutil.copy(original, folder / "new").replace(folder / "wars.duckdb")


def line(position, use, match="war"):
    place = {"document": "a", "position": position, "length": 1}
    return place | {"match": match, "attributes": {"use": use}}


def annotate(service, *rows, headers=None, **more):
    json = {"kind": "code", "rows": rows, **more}
    return service.client.post("api/annotate", json=json, headers=headers)


def codes(service):
    rows = body(service.get("codes", column="code.use"))["rows"]
    return {row["position"]: row["value"] for row in rows}


def test_codes_are_stored_in_place_while_others_read(service, file):
    before, first = file.stat().st_ino, body(service.get("info"))["revision"]
    with ThreadPoolExecutor(2) as threads:
        reads = [threads.submit(service.get, name) for name in ("words", "pairs") * 10]
        body(annotate(service, line(2, "literal"), line(7, "literal")))
        last = body(annotate(service, line(2, "figurative")))["revision"]
        assert [read.result().status_code for read in reads] == [200] * 20
    assert file.stat().st_ino == before
    assert codes(service) == {2: "figurative", 7: "literal"}
    inside = body(service.get("words", subcorpus="code.use = 'literal'"))
    assert [(row["word"], row["freq"]) for row in inside["rows"]] == [("war", 1)]
    assert inside["revision"] == last != first == last.partition(".")[0]
    body(annotate(service, line(7, None)))
    assert codes(service) == {2: "figurative"}
    body(annotate(service, drop=True))
    assert codes(service) == {}


def test_what_cannot_be_stored_stores_nothing(service, file):
    stale = annotate(service, line(2, "literal"), line(3, "literal"))
    assert stale.status_code in (400, 422) and "'on'" in stale.json()["error"]
    assert "position" in refusal(annotate(service, line(0, "literal")), 400)
    assert refusal(annotate(service, line(2, "x"), headers={"Origin": "http://site.example"}), 403)
    with replacing.by_a_copy(file, file):  # as a load does
        assert refusal(annotate(service, line(2, "literal")), 503)
    with duckdb.connect(file, read_only=True):
        assert "Another program" in refusal(annotate(service, line(2, "literal")), 503)
        assert codes(service) == {}
    file.chmod(0o444)
    assert "read-only" in refusal(annotate(service, line(2, "literal")), 403)
    assert "read-only" in body(service.get("corpora"))["unchangeable"]["wars"]
    assert codes(service) == {}


def test_a_subcorpus_is_named_and_dropped(service, file):
    def post(**json):
        return service.client.post("api/subcorpus", json={"name": "short", **json})

    body(post(condition="tokens < 5"))
    assert len(body(service.get("kwic", query="war", subcorpus="short"))["rows"]) == 1
    assert "compare columns" in refusal(post(condition="tokens < (SELECT 5)"), 403)
    body(post(drop=True))
    assert body(service.get("overview"))["rows"][0]["subcorpora"] == []


def test_each_language_has_its_own_codes(service, folder, tmp_path):
    (units := tmp_path / "units.csv").write_text("en,fr\nthe war,la drôle de guerre\n", "utf-8")
    colldb.load(file := folder / "both.duckdb", [units], text_column="en,fr")
    asked = {"corpus": "both", "lang": "fr"}
    (hit,) = body(service.get("kwic", query="de guerre", lengths=True, **asked))["rows"]
    row = {name: hit[name] for name in ("document", "position", "length", "match")}
    body(annotate(service, row | {"attributes": {"use": "idiom"}}, **asked))
    for lang, wanted in (("fr", [(3, 2, "idiom")]), ("en", [])):
        rows = body(service.get("codes", column="code.use", corpus="both", lang=lang))["rows"]
        assert [(row["position"], row["length"], row["value"]) for row in rows] == wanted
    file.unlink()


def test_who_may_code(original, tmp_path):
    (text := tmp_path / "a.txt").write_text(TEXTS["a"])
    for source, flags, reason in (
        (original, ["--token", "t"], "--allow-upload"),
        (text, [], "colldb load"),
    ):
        with serving(source, *flags) as service:
            service.client.headers["Authorization"] = "Bearer t"
            assert reason in body(service.get("service"))["unchangeable"]
            assert reason in refusal(annotate(service, line(2, "literal")), 403)
