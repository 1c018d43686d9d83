"""A library of corpora over HTTP: uploads, jobs and their guards, against a real server."""

import gzip
import io
import os
import re
import shutil
import signal
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import duckdb
import pytest
from helpers import write
from hypothesis import given
from hypothesis import strategies as st
from service import body, refusal, serving, until

import colldb
from colldb.build.naming import stored_names
from colldb.web import uploads

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("library")]

TEA = {"a.txt": "Strong tea and strong coffee.", "b.txt": "Weak tea again."}  # 5 and 3 tokens
# On a long run of one letter, this pattern takes longer than any test waits.
SLOW = {"token_pattern": r"(a|aa)+\1b|\w"}
STUCK = {"stuck.txt": "a" * 200}


def form(files, field="files"):
    return [(field, (name, content)) for name, content in files.items()]


def send(service, name, files, route="files", table=None, query=None, headers=None, **options):
    parts = form(files) + form(table or {}, "metadata")
    address = f"api/corpora/{name}/{route}"
    return service.client.post(address, files=parts, data=options, params=query, headers=headers)


def sizes(service):
    rows = body(service.get("corpora"))["rows"]
    return {row["corpus"]: (row["documents"], row["tokens"]) for row in rows}


def documents(service, name, **more):
    return [row["document"] for row in body(service.get("documents", corpus=name, **more))["rows"]]


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def stuck_job(service, name):
    job = body(send(service, name, STUCK, query={"wait": "false"}, **SLOW), 202)["job"]
    until(lambda: body(service.get(f"jobs/{job}"))["step"] == "Loading")
    return job


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("shelf").resolve() / "not yet" / "there"


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("scratch")


@pytest.fixture(scope="module")
def tea(tmp_path_factory):
    """A file to copy."""
    colldb.load(file := tmp_path_factory.mktemp("tea") / "tea.duckdb", texts=TEA)
    return file


@pytest.fixture(scope="module")
def running(folder, scratch):
    env = {**os.environ, "TMPDIR": str(scratch)}
    limits = ("--max-upload", 0.1, "--max-files", 5, "--max-corpora", 3)
    with serving(f"--library={folder}", *limits, "--memory-limit", "300MB", env=env) as service:
        yield service


@pytest.fixture
def library(running, folder):
    """An empty one."""
    yield running
    for file in folder.iterdir():
        file.unlink()  # which fails if a draft's folder was left


def test_from_an_empty_library_to_a_table(library, folder):
    assert sizes(library) == {}
    assert "no corpus yet" in refusal(library.get("words"), 404)
    assert body(library.get("measures"))["rows"]
    about = body(library.get("service"))
    assert (about["is_library"], about["allows_upload"], about["max_files"]) == (True, True, 5)

    files = {"1900/a.txt": TEA["a.txt"], "1950/é b.txt": TEA["b.txt"], "logo.png": b"\x89PNG"}
    table = {"years.csv": "file,day\na.txt,1900-01-02\né b.txt,1950-01-02\n"}
    seen = body(send(library, "tea", files, "preview", table, lang="en", tagger=""))
    assert (seen["tokens"], seen["skipped"], seen["metadata"]) == (8, ["logo.png"], {"day": "date"})
    assert seen["first_documents"][0] == {
        "document": "1900/a.txt",
        "tokens": 5,
        "day": "1900-01-02",
    }
    assert list(folder.iterdir()) == []

    job = body(send(library, "tea", files, table=table, lang="en", tagger="simplemma"))
    assert (job["state"], job["report"]["documents"], job["report"]["tokens"]) == ("done", 2, 8)
    assert (
        job["notices"]
        == seen["notices"]
        == ["Skipped 1 file of other kinds in the upload: logo.png"]
    )
    assert body(library.get("jobs"))["jobs"][-1] == job
    assert sizes(library) == {"tea": (2, 8)}
    assert documents(library, "tea", containing="É") == ["1950/é b.txt"]
    first = library.get("words", layer="lemma", top=2)  # the only corpus needs no name
    assert {row["word"]: row["freq"] for row in body(first)["rows"]} == {"strong": 2, "tea": 2}
    assert first.json()["revision"] == first.headers["colldb-revision"]
    assert body(library.get("corpora"))["revisions"] == {"tea": first.json()["revision"]}


def test_adding_and_removing(library, folder, tea):
    shutil.copy(tea, folder / "tea.duckdb")
    before = body(library.get("words", corpus="tea"))["revision"]
    body(send(library, "tea", {"more.zip": zipped({"in/c.txt": "Green tea."})}))
    assert documents(library, "tea") == ["a.txt", "b.txt", "in/c.txt"]
    assert library.get("words", format="csv").headers["colldb-revision"] != before

    body(send(library, "tea", {}, table={"m.csv": "file,year\nc.txt,2000\n"}))
    assert body(library.get("info", subcorpus="year = 2000"))["rows"][0]["tokens"] == 2
    removed = library.client.post("api/corpora/tea/remove", json={"documents": ["a.txt"]})
    assert body(removed)["report"] == {"removed": 1}
    assert sizes(library) == {"tea": (2, 5)}
    assert refusal(library.client.post("api/corpora/tea/remove", json={"documents": "b"}), 400)
    assert body(library.client.delete("api/corpora/tea")) == {"removed": "tea"}
    assert refusal(library.get("words", corpus="tea"), 404)
    assert list(folder.iterdir()) == []


def words(service, name):
    return {row["word"] for row in body(service.get("words", corpus=name))["rows"]}


@pytest.mark.parametrize(
    "files",
    [
        {"b.txt": "milk"},
        {"all/later/b.txt": "milk", "all/a.txt": "tea"},
        {"z.zip": zipped({"later/b.txt": "milk"}), "a.txt": "tea"},
    ],
)
def test_a_file_is_replaced_under_a_longer_or_shorter_path(library, folder, files):
    colldb.load(folder / "tea.duckdb", texts={"a.txt": "tea", "later/b.txt": "sugar"})
    body(send(library, "tea", files, replace="true"))
    assert sorted(documents(library, "tea")) == ["a.txt", "later/b.txt"]
    assert words(library, "tea") == {"tea", "milk"}


def test_replace_does_not_guess_between_two_files():
    one, two = {"a.txt": "1"}, {"x/a.txt": "2", "y/a.txt": "3"}
    for arriving, known in ((one, two), (two, one)):
        with pytest.raises(colldb.DataError, match=r"x/a\.txt, y/a\.txt"):
            stored_names(arriving, known, replace=True)
        assert list(stored_names(arriving, known, replace=False).values()) == list(arriving)
    assert stored_names(two, {"a.txt": "3"}, replace=True) == {
        "x/a.txt": "x/a.txt",
        "y/a.txt": "a.txt",
    }


def test_two_folders_may_have_the_same_names(library):
    body(send(library, "tea", TEA))
    edited = TEA | {"b.txt": "Milk."}
    assert "differs" in refusal(send(library, "tea", edited, folder="first"), 422)
    second = {"a.txt": "Sugar.", "b.txt": "Milk."}
    seen = body(send(library, "tea", second, "preview", folder="second"))
    assert body(send(library, "tea", second, folder="second"))["notices"] == seen["notices"] != []
    body(send(library, "tea", {"a.txt": "Lemon."}, folder="second", replace="true"))
    body(send(library, "tea", {"3.zip": zipped({"a.txt": "Honey."})}, folder="3.zip"))
    expected = ["3.zip/a.txt", "a.txt", "b.txt", "second/a.txt", "second/b.txt"]
    assert sorted(documents(library, "tea")) == expected
    assert words(library, "tea") & {"strong", "sugar", "lemon"} == {"strong", "lemon"}


def test_a_new_corpus_is_never_merged_into_another(library, folder, tea):
    shutil.copy(tea, folder / "café.duckdb")
    new = {"new": "true"}
    for name in ("café", "CAFÉ", "cafe\u0301"):
        assert "already" in refusal(send(library, name, {"c.txt": "cup"}, query=new), 409)
    assert refusal(library.client.post("api/corpora/café/demo", params=new), 409)
    assert refusal(send(library, "gone", TEA, query={"new": "false"}), 404)
    body(send(library, "twice", TEA, query=new | {"wait": "false"}), 202)
    assert "already" in refusal(send(library, "twice", {"c.txt": "cup"}, query=new), 409)
    assert sizes(library) == {"café": (2, 8), "twice": (2, 8)}


def test_names_in_any_script_and_with_quotation_marks(library, folder):
    body(send(library, "हिन्दी", {'the "best" 100%25.txt': "tea"}))
    assert documents(library, "हिन्दी") == ['the "best" 100%25.txt']
    for name in ("தமிழ்", "نامه\u200cها", "ไม้", "e\u0301te\u0301"):
        shutil.copy(folder / "हिन्दी.duckdb", folder / f"{name}.duckdb")
        assert sizes(library)[name] == (1, 1)
        body(library.client.delete(f"api/corpora/{name}"))


def test_a_table_has_its_own_encoding_and_overwrites_on_request(library):
    def authors():
        return [row.get("author") for row in body(library.get("documents"))["rows"]]

    files = {"z.zip": zipped({"a.txt": "чай".encode("cp1251"), "m.csv": "file,author\na,Éric\n"})}
    body(send(library, "tea", files, encoding="cp1251", metadata_file="m.csv"))
    assert (words(library, "tea"), authors()) == ({"чай"}, ["Éric"])

    table = {"table": {"m.csv": "file,author\na,Zoë\n".encode("cp1252")}}
    table["metadata_encoding"] = "cp1252"
    join = body(send(library, "tea", {}, "preview", **table))["join"]
    assert (join["files"], join["changed"], join["rows_without_file"]) == (1, 1, [])
    assert "replace=true" in refusal(send(library, "tea", {}, **table), 422)
    assert authors() == ["Éric"]
    body(send(library, "tea", {}, **table, replace="true"))
    assert authors() == ["Zoë"]
    body(library.client.post("api/corpora/tea/remove", json={"column": "author"}))
    assert authors() == [None]


def test_nothing_of_a_removed_document_is_kept(library, folder, scratch):
    files = {"zebedee.txt": "Quixotry in confidence.", "b.txt": "Weak tea."}
    body(send(library, "tea", files, table={"m.csv": "file,year\nb.txt,2000\n"}))
    assert "zebedee" in library.get("jobs").text
    body(library.client.post("api/corpora/tea/remove", json={"documents": ["zebedee.txt"]}))
    assert "zebedee" not in library.get("jobs").text
    for file in filter(Path.is_file, [*folder.rglob("*"), *scratch.rglob("*")]):
        assert not re.search(b"(?i)zebedee|quixotry", bytes(file) + file.read_bytes()), file


def test_one_corpus_as_anothers_reference(library, folder, tea):
    shutil.copy(tea, folder / "tea.duckdb")
    colldb.load(folder / "cars.duckdb", texts={"c": "Strong cars and weak cars and tea."})
    with colldb.open(folder / "tea.duckdb") as corpus:
        expected = corpus.keywords(reference=folder / "cars.duckdb", min_freq=1).to_arrow()
    asked = {"corpus": "tea", "reference": "cars", "min_freq": 1}
    for more in ({}, {"b": "length(document) = 1"}):  # the second is confined, as it is SQL
        answer = body(library.get("keywords", **asked, **more))
        assert [row["word"] for row in answer["rows"]] == expected["word"].to_pylist() != []
        assert "cars.duckdb" in answer["caption"] and str(folder) not in answer["caption"]
    code = body(library.get("keywords", **asked, show_sql=True))["cli"]
    assert code.startswith("colldb keywords tea.duckdb") and "--reference cars.duckdb" in code
    peek = f"EXISTS (FROM read_text('{write('note.txt', 'x') and Path('note.txt').absolute()}'))"
    assert "no file" in refusal(library.get("keywords", **asked, b=peek), 400)
    assert body(library.sql("SELECT count(*) AS n FROM documents", corpus="cars"))["rows"] == [
        {"n": 1}
    ]
    assert "cars, tea" in refusal(library.get("words"), 400)
    assert "Did you mean cars" in refusal(library.get("words", corpus="car"), 404)
    for path in ("../there/cars", str(folder / "cars.duckdb"), "cars.duckdb"):
        assert "letters" in refusal(library.get("words", corpus=path), 400)
        assert "letters" in refusal(library.get("keywords", corpus="tea", reference=path), 400)


def test_the_demo_on_request(library, sotu):
    job = body(library.client.post("api/corpora/demo/demo"))
    (about,) = sotu.info()
    assert (job["action"], sizes(library)) == ("demo", {"demo": (about.documents, about.tokens)})


def test_a_failed_load_changes_nothing(library, folder, tea):
    shutil.copy(tea, file := folder / "tea.duckdb")
    stored = file.read_bytes()
    message = refusal(send(library, "tea", {"c.txt": "fine", "in/d.txt": b"caf\xe9"}), 422)
    assert message.startswith("in/d.txt, line 1") and "encoding=" in message
    assert refusal(send(library, "tea", {"c.txt": "x"}, lang="fr"), 400).startswith(
        "tea.duckdb was"
    )
    # A database is no text, under any name.
    assert refusal(
        send(library, "new", {"x.duckdb": stored[:20_000], "y.txt": stored[:20_000]}), 422
    )
    assert file.read_bytes() == stored and list(folder.iterdir()) == [file]


def test_a_files_name_is_only_a_name(library, folder, tmp_path):
    outside = tmp_path / "outside.txt"
    files = {"../../up.txt": "one", str(outside): "two", "-": "three", "x'; --*.txt": "four"}
    files["z.zip"] = zipped({"../../../zipped.txt": "five"})
    body(send(library, "odd", files))
    inside = outside.relative_to(outside.anchor).as_posix()
    assert set(documents(library, "odd")) == {
        "up.txt",
        inside,
        "-",
        "x'; --*.txt",
        "z.zip/zipped.txt",
    }
    assert list(tmp_path.iterdir()) == [] and list(folder.parent.rglob("*.txt")) == []
    for names in (["a.txt", "./a.txt"], ["a", "a/b.txt"], [".."], ["n" * 300], ["a/" * 40 + "b"]):
        assert refusal(send(library, "odd", dict.fromkeys(names, "x")), 400)


@given(st.lists(st.sampled_from(["..", ".", "/", "\\", "a", " ", "C:", "é", "~"])).map("".join))
def test_any_name_stays_in_the_uploads_folder(name):
    with tempfile.TemporaryDirectory() as top:
        inside = Path(top, "one", "two")
        with suppress(colldb.UsageError), uploads.created(inside, name):
            pass
        assert all(inside in file.parents for file in Path(top).rglob("*") if file.is_file())
        assert set(Path(top).glob("*/*")) <= {inside}


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"tagger": "spacy:./model"}, "no installed tagger"),
        ({"tagger": "spacy:os"}, "no installed tagger"),
        ({"metadata": "years.csv"}, "takes a file"),
        ({"memory_limit": "1TB"}, "no field"),
        ({"input_format": "duckdb"}, "Choose from"),
        ({"replace": "perhaps"}, "replace"),
    ],
)
def test_no_field_names_a_path_or_code(library, options, says):
    for route in ("files", "preview"):
        assert says in refusal(send(library, "tea", TEA, route, **options), 400)


def test_bad_forms_and_names(library):
    def post(content, kind="multipart/form-data; boundary=b"):
        headers = {"content-type": kind}
        return library.client.post("api/corpora/tea/files", content=content, headers=headers)

    start = b'--b\r\nContent-Disposition: form-data; name="files"; filename="a.txt"\r\n\r\nhalf'
    assert "cut short" in refusal(post(start), 400)
    assert "no file" in refusal(post(b"--b--\r\n"), 400)
    assert "multipart" in refusal(post(b"{}", "application/json"), 400)
    assert refusal(post(b"--b\r\n\0: :\r\n"), 400)
    field = b'--b\r\nContent-Disposition: form-data; name="folder"\r\n\r\n'
    for part in (start.replace(b"a.txt", b"caf\xe9.txt"), field + b"caf\xe9", field + b"\0"):
        assert "UTF-8" in refusal(post(part + b"\r\n--b--\r\n"), 400)
    assert "65,536 bytes" in refusal(post((field + b"x" * 40_000 + b"\r\n") * 2 + b"--b--"), 400)
    for query in ({"lang": "en"}, {"wait": "perhaps"}):
        assert "wait= and new=" in refusal(send(library, "tea", TEA, query=query), 400)
    for name in ("a.b", "a%20b", "a%5Cb", "n" * 61):
        assert "letters" in refusal(send(library, name, TEA), 400)
    assert "letters" in refusal(send(library, "a%2Fb", TEA), 404)
    assert sizes(library) == {}


def test_limits(library, folder):
    six = {f"{n}.txt": "tea" for n in range(6)}
    long = b"tea " * 30_000
    assert "at most 5 files" in refusal(send(library, "x", six), 413)
    for files in ({"a.txt": long}, {"a.txt": long * 20}):
        assert "at most 0.1 MB" in refusal(send(library, "x", files), 413)
    for name in "abc":
        (folder / f"{name}.duckdb").write_text("no database")
    assert "at most 3 corpora" in refusal(send(library, "x", TEA), 413)
    listed = body(library.get("corpora"))
    assert listed["rows"] == [] and "a.duckdb is not a colldb database" in listed["notices"][0]
    assert "untouched" in refusal(library.client.delete("api/corpora/a"), 422)


def test_limits_hold_for_what_is_unpacked(library):
    six = zipped({f"{n}.txt": "tea" for n in range(6)})
    assert "at most 5 files" in refusal(send(library, "x", {"a.zip": six}), 413)
    long = zipped({"a.txt.gz": gzip.compress(b"tea " * 30_000)})
    assert "at most 0.1 MB" in refusal(send(library, "x", {"a.zip": long}), 413)


def test_no_other_sites_page_can_change_anything(library, folder, tea):
    shutil.copy(tea, folder / "tea.duckdb")
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert "Other sites" in refusal(send(library, "x", TEA, headers=headers), 403)
        assert refusal(library.client.delete("api/corpora/tea", headers=headers), 403)
    assert body(library.client.delete("api/corpora/tea", headers={"Origin": library.url[:-1]}))


def test_a_load_runs_beside_queries_and_can_be_cancelled(library, folder):
    colldb.load(file := folder / "tea.duckdb", texts={"a": "tea"}, **SLOW)
    stored, job = file.read_bytes(), stuck_job(library, "tea")
    behind = body(send(library, "next", TEA, query={"wait": "false"}), 202)
    assert behind["state"] == "waiting"
    assert documents(library, "tea") == ["a"]
    assert body(library.client.delete(f"api/jobs/{job}"))["state"] == "cancelled"
    until(lambda: body(library.get(f"jobs/{behind['job']}"))["state"] == "done")
    assert body(library.client.delete(f"api/jobs/{behind['job']}"))["state"] == "done"
    assert file.read_bytes() == stored
    assert sizes(library) == {"next": (2, 8), "tea": (1, 3)}
    assert refusal(library.get("jobs/none"), 404)


def test_removing_a_corpus_cancels_its_load(library, folder):
    colldb.load(folder / "tea.duckdb", texts={"a": "tea"}, **SLOW)
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(send, library, "tea", STUCK)
        until(lambda: any(job["step"] == "Loading" for job in body(library.get("jobs"))["jobs"]))
        body(library.client.delete("api/corpora/tea"))
        assert "cancelled" in refusal(waiting.result(), 409)
    assert list(folder.iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGKILL")
def test_a_killed_server_loses_nothing(tmp_path):
    colldb.load(file := tmp_path / "tea.duckdb", texts={"a": "tea"}, **SLOW)
    stored = file.read_bytes()
    (scratch := tmp_path / "scratch").mkdir()
    env = {**os.environ, "TMPDIR": str(scratch)}
    with serving(f"--library={tmp_path}", env=env) as service:
        stuck_job(service, "tea")
        service.process.send_signal(signal.SIGKILL)
    # That ends only once the loader has ended too, as it holds the log open.
    assert file.read_bytes() == stored
    assert list(scratch.rglob("stuck.txt"))
    with serving(f"--library={tmp_path}", "--token", "t", "--allow-upload", env=env) as service:
        assert not list(scratch.rglob("stuck.txt"))
        assert set(tmp_path.iterdir()) == {file, scratch}
        assert refusal(send(service, "tea", TEA), 401)
        service.client.headers["Authorization"] = "Bearer t"
        assert body(send(service, "tea", {"b.txt": "cup"}))["report"]["total_tokens"] == 6


def test_a_token_alone_turns_uploads_and_sql_off(tmp_path, cli, tea):
    shutil.copy(tea, tmp_path / "tea.duckdb")
    with serving(f"--library={tmp_path}", "--token", "t") as service:
        for path in ("", "api/info"):
            door = service.client.get(path, headers={"Accept": "text/html"})
            assert door.status_code == 401 and "<form" in door.text
        assert service.client.get("page/main.js").status_code == 401
        assert "Max-Age=" in service.client.get("?token=t").headers["set-cookie"]
        about = body(service.get("service"))
        assert (about["allows_upload"], about["allows_sql"]) == (False, False)
        assert refusal(service.sql("SELECT 1"), 403)
        for route in ("files", "preview", "demo", "remove"):
            assert "--allow-upload" in refusal(send(service, "tea", TEA, route), 403)
        assert refusal(service.client.delete("api/corpora/tea"), 403)
        assert sizes(service) == {"tea": (2, 8)}
    assert "--library" in cli("serve", code=2).err
    assert "not both" in cli("serve tea.duckdb --library .", code=2).err
    assert "--lang" in cli("serve --library . --lang en --port 0", code=2).err
    assert "folder" in cli("serve --library tea.duckdb --port 0", code=2).err


def test_the_description_has_the_librarys_routes(library):
    paths = body(library.client.get("openapi.json"))["paths"]
    upload = paths["/api/corpora/{name}/files"]["post"]["requestBody"]["content"]
    assert {"files", "metadata", "tagger"} < set(
        upload["multipart/form-data"]["schema"]["properties"]
    )
    assert {"corpus", "reference"} < {p["name"] for p in paths["/api/terms"]["get"]["parameters"]}


def test_a_job_waits_for_another_writer(library, folder, tea):
    shutil.copy(tea, file := folder / "tea.duckdb")
    with duckdb.connect(file) as other:
        other.execute("CREATE TABLE mine AS SELECT 1 AS n")
        assert "locked" in refusal(send(library, "tea", {"c.txt": "cup"}), 503)
    body(send(library, "tea", {"c.txt": "cup"}))
    assert body(library.sql("FROM mine"))["rows"] == [{"n": 1}]
