"""Programs and databases from a release keep working."""

import lzma
from contextlib import chdir

import pytest
import releases
from helpers import frequencies, tables, write

import colldb
from colldb.store import formats

pytestmark = pytest.mark.xdist_group("releases")


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("fresh")):
        path = releases.build("fresh.duckdb").absolute()
    with colldb.open(path) as corpus:
        yield corpus


@pytest.fixture(params=range(1, formats.current_version() + 1))
def released(request):
    saved = releases.RELEASED / f"format-{request.param}.duckdb.xz"
    path = write("fresh.duckdb", lzma.decompress(saved.read_bytes()))
    if request.param < formats.current_version():
        colldb.upgrade(path)
    return path


def rows(result):
    """The rows, less the file's size, with floats cut to 9 digits."""
    return [
        {k: f"{v:.9g}" if isinstance(v, float) else v for k, v in row.items() if k != "file_bytes"}
        for row in result.to_arrow().to_pylist()
    ]


def test_every_released_name_is_kept_and_every_new_one_recorded(fresh):
    def beyond(these, those):
        more = {name: parts - those.get(name, set()) for name, parts in these.items()}
        return {name: parts for name, parts in more.items() if parts or name not in those}

    recorded, current = releases.recorded_names(), releases.public_names(fresh)
    assert beyond(recorded, current) == {}, "Programs rely on these names."
    assert beyond(current, recorded) == {}, "Record them: uv run tests/releases.py"


def test_a_released_database_answers_as_a_fresh_one(released, fresh):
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
        stored = corpus.sql("SELECT table_name FROM duckdb_tables() WHERE NOT temporary")
        for (table,) in stored:
            assert len(corpus.sql(f"FROM {table} LIMIT 1")), f"{table} is empty, and so untested"


def test_a_released_database_takes_more_text(released):
    late = releases.treebank(releases.SENTENCES["late.conllu"])
    report = colldb.load(released, [write("late.conllu", late), write("later.conllu", late)])
    assert (report.unchanged, report.documents, report.total_tokens) == (1, 1, 164)
    with colldb.open(released) as corpus:
        assert tables(corpus.pairs(counts="w2")) == tables(corpus.pairs(window=2))
        assert frequencies(corpus, layer="units")["strong café"] == 6
