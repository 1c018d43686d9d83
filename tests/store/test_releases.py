"""Databases from a release keep working."""

import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import duckdb
import pytest
import releases
from helpers import (
    another_process_may_write,
    check_index,
    column,
    frequencies,
    in_old_duckdb,
    tables,
    write,
)

import colldb
from colldb.store import formats, older

pytestmark = pytest.mark.xdist_group("releases")

# Text that was loaded in format 1 has no cased_lemma and no upos, and no release cleaned by default.
HISTORY = (
    "file_bytes",
    "format_version",
    "fingerprint",
    "tokeniser",
    "clean",
    "attributes",
    "cased_lemma",
    "upos",
)
KILLED_UPGRADE = """
import os, colldb
from colldb.store import index
index.add_all = lambda session: (index.add(session, 1), os._exit(9))
colldb.upgrade("fresh.duckdb")
"""


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("fresh")):
        path = releases.build("fresh.duckdb").absolute()
    with colldb.open(path) as corpus:
        yield corpus


@pytest.fixture
def old():
    return releases.unpacked(1, "fresh.duckdb")


def rows(result):
    """The rows, less what depends on the file's history, with floats cut to 9 digits."""
    return [
        {k: f"{v:.9g}" if isinstance(v, float) else v for k, v in row.items() if k not in HISTORY}
        for row in result.to_arrow().to_pylist()
        if row.get("section") != "sql"  # for an older file, it begins with the macros that it needs
    ]


def treebanks():
    return [write(name, releases.treebank(text)) for name, text in releases.SENTENCES.items()]


def macros(path):
    with duckdb.connect(path, read_only=True) as bare:
        listed = (
            "SELECT function_name FROM duckdb_functions() WHERE NOT internal AND schema_name = $1"
        )
        return {name for (name,) in bare.execute(listed, ["main"]).fetchall()}


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2, 3, 4, 5])
def test_a_released_database_answers_as_a_fresh_one(version, fresh, tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("fresh")):
        path = Path(shutil.copy(fresh._database.path, ".")).absolute()
        added = {2: releases.add_format_2, 3: releases.add_format_3, 5: releases.add_format_5}
        for since, add in added.items():
            if since <= version:
                add(path.name)
    released = releases.unpacked(version, "fresh.duckdb")
    before = released.read_bytes()
    released.chmod(0o444)
    with colldb.open(released) as corpus, colldb.open(path) as new:
        assert frequencies(corpus, subcorpus="year = 2000") == dict.fromkeys(
            ("zoë", "drank", "strong", "café"), 3
        )
        assert tables(corpus.pairs(counts="paper")) == {
            ("red", "wine"): (3, 9, 8, 99),
            ("red", "tape"): (2, 7, 5, 90),
        }
        assert len(corpus.similar("tea", dense=True, top=3)) == 3
        for name, query in releases.QUERIES.items():
            assert rows(query(corpus)) == rows(query(new)), name
        assert not corpus.sql("FROM labels ANTI JOIN terms ON label = term")
        assert dict(corpus.sql("FROM settings"))["given_tokens"] == "true"
    assert released.read_bytes() == before


@pytest.mark.parametrize("version", range(1, formats.current_version() + 1))
def test_a_released_database_has_rows_in_every_table(version):
    with duckdb.connect(releases.unpacked(version, "c.duckdb"), read_only=True) as bare:
        names = [
            name for (name,) in bare.execute("SELECT table_name FROM duckdb_tables()").fetchall()
        ]
        empty = [name for name in names if not bare.execute(f"FROM {name}").fetchone()]
    for table in empty:
        with duckdb.connect(releases.unpacked(version, "p.duckdb", "parallel")) as bare:
            assert bare.execute(f"FROM {table}").fetchone(), f"{table} is empty, and so untested"


@pytest.mark.slow
@pytest.mark.parametrize("version", range(4, formats.current_version() + 1))
def test_a_released_parallel_corpus_answers_in_each_language(version):
    released = releases.unpacked(version, "p.duckdb", "parallel")
    with duckdb.connect(released) as bare:  # as a later colldb will find it
        bare.execute("UPDATE settings SET value = 'earlier' WHERE name = 'sql_hash'")
    for teas in (3, 4):
        with colldb.open(released) as corpus:
            assert frequencies(corpus) == {"strong": 3, "tea": teas}
            assert frequencies(corpus, lang="fr", subcorpus="year = 2000") == {"du": 1, "lait": 1}
            assert frequencies(corpus, lang="fr", layer="units")["thé fort"] == 3
            assert tables(corpus.pairs(lang="fr", counts="w2")) == tables(
                corpus.pairs(lang="fr", window=2)
            )
            assert column(corpus.sql("FROM bigrams", lang="de"), "collocate") == ["tee"]
        colldb.load(released, write("more.csv", "en,fr\ntea,thé\n"), text_column="en,fr")


@pytest.mark.slow
@pytest.mark.parametrize(("version", "tokens"), [(1, 164), (2, 167), (3, 171)])
def test_a_released_database_takes_more_text(version, tokens):
    released = releases.unpacked(version, "fresh.duckdb")
    late = releases.treebank(releases.SENTENCES["late.conllu"])
    report = colldb.load(released, [write("late.conllu", late), write("later.conllu", late)])
    assert (report.unchanged, report.documents, report.total_tokens) == (1, 1, tokens)
    with colldb.open(released) as corpus:
        assert tables(corpus.pairs(counts="w2")) == tables(corpus.pairs(window=2))
        assert frequencies(corpus, layer="units")["strong café"] == 6
        check_index(corpus)


@pytest.mark.slow
def test_format_1_is_read_through_one_copy_that_leaves_no_trace(old, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    before = old.read_bytes()
    with colldb.open(old) as corpus, monkeypatch.context() as patch:
        patch.setattr(older, "migrated_copy", None)
        assert corpus.info()[0].format_version == 1
        results = [corpus.kwic("tea"), corpus.collocates("NOUN", layer="pos")]
        expected = {result.sql: [tuple(row) for row in result] for result in results}
        del results
        assert not list(scratch.iterdir())
        assert not another_process_may_write(old)
    assert old.read_bytes() == before
    colldb.upgrade(old)
    with duckdb.connect(old, read_only=True) as bare:
        for query, found in expected.items():
            assert "colldb upgrade" in query
            assert bare.execute(query).fetchall() == found


def test_a_format_that_only_adds_a_table_needs_no_copy(tmp_path, monkeypatch):
    released = releases.unpacked(2, "c.duckdb")
    later = write("later.sql", "-- One; only.\nCREATE TABLE later (id INTEGER -- its own\n);\n")
    scripts = [*formats._scripts(), later]
    monkeypatch.setattr(formats, "_scripts", lambda: scripts)
    monkeypatch.setattr(older, "migrated_copy", None)
    with colldb.open(released) as corpus:
        assert corpus.sql("FROM main.later").columns == ["id"]
        lines = corpus.kwic("milk")
        query, found = lines.sql, [tuple(row) for row in lines]
    with duckdb.connect(released, read_only=True) as bare:
        assert found and bare.execute(query).fetchall() == found


@pytest.mark.slow
def test_what_format_1_did_not_store_comes_with_loading_again(old, fresh):
    assert colldb.load(old, treebanks()).unchanged == 2
    with colldb.open(old) as corpus, pytest.raises(colldb.UsageError, match="no upos"):
        corpus.words(layer="upos")
    assert colldb.load(old, "late.conllu", replace=True).replaced == 1
    report = colldb.load(old, treebanks(), replace=True)
    assert (report.unchanged, report.replaced) == (1, 1)
    with colldb.open(old) as corpus:
        for view in ("tokens", "documents"):
            query = f"FROM {view} ORDER BY ALL"
            assert corpus.sql(query).to_arrow() == fresh.sql(query).to_arrow()


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2])
def test_loading_unchanged_files_again_adds_their_regions(version):
    def hints():
        with colldb.open(released) as corpus:
            assert corpus.sql("FROM regions WHERE kind = 's'")
            return " ".join(corpus.info().hints)

    released = releases.unpacked(version, "c.duckdb")
    assert "early.conllu" in hints()
    assert colldb.upgrade(released) == formats.current_version()
    colldb.load(released, texts={"new": "One.\n\nTwo."})
    assert colldb.load(released, treebanks()).unchanged == 2
    assert "early.conllu" in hints()
    assert colldb.load(released, treebanks(), replace=True).replaced == 2
    assert "early.conllu" not in hints()
    assert ("kinds.vrt" in hints()) == (version == 2)


@pytest.mark.slow
def test_a_named_text_from_before_regions_gets_its_paragraphs():
    texts = {"a": "One.\n\nTwo."}
    colldb.load("c.duckdb", texts=texts)
    with duckdb.connect("c.duckdb") as bare:
        bare.execute("DELETE FROM stored_regions; INSERT INTO without_regions VALUES (1)")
    assert [colldb.load("c.duckdb", texts=texts, replace=True).replaced for _ in "12"] == [1, 0]
    with colldb.open("c.duckdb") as corpus:
        assert len(corpus.sql("FROM regions WHERE kind = 'p'")) == 2


@pytest.mark.slow
def test_format_3_keeps_its_turns_and_speakers():
    released = releases.unpacked(3, "c.duckdb")
    colldb.load(released, write("t.csv", "talk,who,text\nx,Cy,tea\n"), document_column="talk")
    with colldb.open(released) as corpus:
        assert frequencies(corpus, subcorpus="turn.age > 18") == {"tea": 2, "weak": 1}


@pytest.mark.slow
def test_regions_serve_duckdb_1_4():
    releases.add_format_3("c.duckdb")
    adults = "WITH mine AS (FROM regions WHERE kind = 'turn' AND attributes['age']::INT > 18)"
    queries = [
        "SELECT kind, position, length FROM regions WHERE attributes['speaker'] = 'Bo'",
        f"{adults} SELECT word, collocate, f12, n FROM pairs(regions := 'mine')",
        f"{adults} SELECT collocate, f12 FROM collocates('tea', regions := 'mine')",
    ]
    script = (
        "import duckdb, sys; bare = duckdb.connect('c.duckdb', read_only=True)\n"
        "print([bare.execute(query).fetchall() for query in sys.argv[1:]])"
    )
    wanted = [[("turn", 3, 2)], [("weak", "tea", 1, 1)], [("weak", 1)]]
    assert in_old_duckdb(script, *queries).strip() == str(wanted)


def test_named_tokens_keep_the_digest_that_format_1_recorded():
    colldb.load("c.duckdb", texts={"a": ["strong", "tea"]})
    with colldb.open("c.duckdb") as corpus:
        assert column(corpus.sql("FROM sources"), "digest") == [
            "2f0f71c62165b35081d53a91b41854449623c703fc684336cc4e3a86524121c7"
        ]


@pytest.mark.slow
def test_a_killed_upgrade_leaves_format_1_whole(old, fresh):
    before = macros(old)
    assert subprocess.run([sys.executable, "-c", KILLED_UPGRADE], check=False).returncode == 9
    assert macros(old) == before
    with colldb.open(old) as corpus:
        assert corpus.info()[0].format_version == 1
        assert rows(corpus.kwic("tea")) == rows(fresh.kwic("tea"))
    assert colldb.upgrade(old) == formats.current_version()


@pytest.mark.slow
def test_an_upgrade_drops_the_old_macros_and_keeps_a_users_own(old):
    with duckdb.connect(old) as bare:
        bare.execute("CREATE MACRO mine(x) AS x + 1")
    colldb.upgrade(old)
    colldb.load("new.duckdb", [])
    assert macros(old) == macros("new.duckdb") | {"mine"}
