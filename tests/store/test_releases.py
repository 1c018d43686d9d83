"""Programs and databases from a release keep working."""

import subprocess
import sys
from contextlib import chdir

import duckdb
import pytest
import releases
from helpers import check_index, column, frequencies, tables, write

import colldb
from colldb.store import formats

pytestmark = pytest.mark.xdist_group("releases")

# Text that was loaded in format 1 has no cased_lemma and no upos.
HISTORY = ("file_bytes", "format_version", "tokeniser", "attributes", "cased_lemma", "upos")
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


@pytest.fixture(scope="module")
def fresh_in_format_2(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("fresh")):
        path = releases.add_format_2(releases.build("fresh.duckdb")).absolute()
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


def test_every_released_name_is_kept_and_every_new_one_recorded(fresh):
    def beyond(these, those):
        more = {name: parts - those.get(name, set()) for name, parts in these.items()}
        return {name: parts for name, parts in more.items() if parts or name not in those}

    recorded, current = releases.recorded_names(), releases.public_names(fresh)
    assert beyond(recorded, current) == {}, "Programs rely on these names."
    assert beyond(current, recorded) == {}, "Record them: uv run tests/releases.py"


@pytest.mark.parametrize(("version", "is_upgraded"), [(1, False), (1, True), (2, False)])
def test_a_released_database_answers_as_a_fresh_one(version, is_upgraded, request):
    fresh = request.getfixturevalue("fresh" if version == 1 else "fresh_in_format_2")
    released = releases.unpacked(version, "fresh.duckdb")
    if is_upgraded:
        colldb.upgrade(released)
    before = released.read_bytes()
    released.chmod(0o444)
    with colldb.open(released) as corpus:
        assert frequencies(corpus, subcorpus="year = 2000") == dict.fromkeys(
            ("zoë", "drank", "strong", "café"), 3
        )
        assert tables(corpus.pairs(counts="paper")) == {
            ("red", "wine"): (3, 9, 8, 99),
            ("red", "tape"): (2, 7, 5, 90),
        }
        assert len(corpus.similar("tea", dense=True, top=3)) == 3
        for name, query in releases.QUERIES.items():
            assert rows(query(corpus)) == rows(query(fresh)), name
        assert not corpus.sql("FROM labels ANTI JOIN terms ON label = term")
        assert dict(corpus.sql("FROM settings"))["given_tokens"] == "true"
    assert released.read_bytes() == before


@pytest.mark.parametrize("version", range(1, formats.current_version() + 1))
def test_a_released_database_has_rows_in_every_table(version):
    with colldb.open(releases.unpacked(version, "c.duckdb")) as corpus:
        stored = corpus.sql("SELECT table_name FROM duckdb_tables() WHERE NOT temporary")
        for (table,) in stored:
            assert len(corpus.sql(f"FROM {table} LIMIT 1")), f"{table} is empty, and so untested"


@pytest.mark.parametrize(("version", "tokens"), [(1, 164), (2, 167)])
def test_a_released_database_takes_more_text(version, tokens):
    released = releases.unpacked(version, "fresh.duckdb")
    late = releases.treebank(releases.SENTENCES["late.conllu"])
    report = colldb.load(released, [write("late.conllu", late), write("later.conllu", late)])
    assert (report.unchanged, report.documents, report.total_tokens) == (1, 1, tokens)
    with colldb.open(released) as corpus:
        assert tables(corpus.pairs(counts="w2")) == tables(corpus.pairs(window=2))
        assert frequencies(corpus, layer="units")["strong café"] == 6
        check_index(corpus)


def test_the_sql_of_a_format_1_result_runs_in_a_bare_client(old):
    with colldb.open(old) as corpus:
        results = [corpus.kwic("tea"), corpus.collocates("NOUN", layer="pos")]
        expected = {result.sql: [tuple(row) for row in result] for result in results}
    for query, found in expected.items():
        with duckdb.connect(old, read_only=True) as bare:
            assert bare.execute(query).fetchall() == found


def test_what_format_1_did_not_store_comes_with_loading_again(old, fresh):
    def check_is_refused():
        with colldb.open(old) as corpus:
            for layer in ("cased_lemma", "upos", "xpos", "tag", "feats"):
                with pytest.raises(colldb.UsageError, match=r"replace=True.*lemma_lc.*pos"):
                    corpus.words(layer=layer)
            with pytest.raises(colldb.UsageError, match="again with"):
                corpus.sql("FROM pairs(layer := 'upos')").to_arrow()
            assert "contractions" in " ".join(corpus.info().hints)
            assert "contractions" in corpus.kwic("du").hints[-1]

    check_is_refused()
    assert colldb.load(old, treebanks()).unchanged == 2
    assert colldb.load(old, "late.conllu", replace=True).replaced == 1
    check_is_refused()
    report = colldb.load(old, treebanks(), replace=True)
    assert (report.unchanged, report.replaced) == (1, 1)
    with colldb.open(old) as corpus:
        for view in ("tokens", "documents"):
            query = f"FROM {view} ORDER BY ALL"
            assert corpus.sql(query).to_arrow() == fresh.sql(query).to_arrow()
        assert not corpus.info().hints


def test_named_tokens_keep_the_digest_that_format_1_recorded():
    colldb.load("c.duckdb", texts={"a": ["strong", "tea"]})
    with colldb.open("c.duckdb") as corpus:
        assert column(corpus.sql("FROM sources"), "digest") == [
            "2f0f71c62165b35081d53a91b41854449623c703fc684336cc4e3a86524121c7"
        ]


def test_a_killed_upgrade_leaves_format_1_whole(old, fresh):
    before = macros(old)
    assert subprocess.run([sys.executable, "-c", KILLED_UPGRADE], check=False).returncode == 9
    assert macros(old) == before
    with colldb.open(old) as corpus:
        assert corpus.info()[0].format_version == 1
        assert rows(corpus.kwic("tea")) == rows(fresh.kwic("tea"))
    assert colldb.upgrade(old) == 2


def test_an_upgrade_drops_the_old_macros_and_keeps_a_users_own(old):
    with duckdb.connect(old) as bare:
        bare.execute("CREATE MACRO mine(x) AS x + 1")
    colldb.upgrade(old)
    colldb.load("new.duckdb", [])
    assert macros(old) == macros("new.duckdb") | {"mine"}
