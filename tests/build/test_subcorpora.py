"""Named subcorpora. A name must give what its condition gives, or a column that holds its value."""

import duckdb
import pyarrow as pa
import pytest

import colldb
from colldb import UsageError
from colldb.store import definitions

ROWS = {
    "text": ["old tea and old wine", "new tea or tea bags", "tea time", "green tea"],
    "year": [1900, 1990, None, 2020],
    "late": [False, True, None, True],
}
TURNS = {
    "talk": ["a", "a", "a", "b"],
    "speaker": ["Ada", "Bob", "Ada", "Cy"],
    "sex": ["f", "m", "f", "m"],
    "text": ["strong tea", "weak tea please", "tea again", "no tea"],
}


def rows(result):
    return [tuple(row) for row in result]


@pytest.fixture(scope="module")
def corpus():
    with colldb.open(pa.table(ROWS)) as opened:
        assert opened.subcorpus("Postwar", "year > 2000 OR year = 1990 -- roughly") == 7
        opened.subcorpus("short", "postwar AND tokens = 2")
        yield opened


@pytest.mark.parametrize(
    "ask",
    [
        lambda c, name: c.words(subcorpus=name),
        lambda c, name: c.words(subcorpus=f"NOT {name}"),
        lambda c, name: c.words(subcorpus=f"{name} IS NULL"),
        lambda c, name: c.words(subcorpus=f"{name} AND tokens > 2"),
        lambda c, name: c.words(across=name),
        lambda c, name: c.hits("tea", group=name),
        lambda c, name: c.kwic("tea", show=name),
        lambda c, name: c.keywords(a=name, min_freq=1),
        lambda c, name: c.compare("tea", a=name, b=f"NOT {name}", min_freq=1),
        lambda c, name: c.sql(f"SELECT document, {name} FROM documents ORDER BY 1"),
    ],
)
def test_a_name_works_as_a_column_does(corpus, ask):
    assert rows(ask(corpus, "postwar")) == rows(ask(corpus, "late")) != []


def test_they_are_listed_and_build_on_each_other(corpus):
    assert {row.word for row in corpus.words(subcorpus="short")} == {"green", "tea"}
    assert "short (postwar AND tokens = 2)" in next(iter(corpus.info())).subcorpora
    listed = next(iter(corpus.overview())).subcorpora
    assert listed[1] == {"name": "short", "condition": "postwar AND tokens = 2"}


@pytest.mark.parametrize(
    ("name", "condition", "message"),
    [
        ("year", "true", "metadata column"),
        ("s", "true", "kind of region"),
        ("post-war", "true", "post_war"),
        ("select", "true", "another name"),
        ("match", "true", "another name"),
        ("x", " ", "give a condition"),
        ("x", "yaer > 1", "yaer"),
        ("x", "year", "neither true nor false"),
        ("x", "true; DROP TABLE terms", "one SQL expression"),
        ("x", "year IN (FROM read_csv('years.csv'))", "a subquery"),
        ("x", "year = year(now())", "function now"),
        ("x", "random() < 0.5", "function random"),
        ("x", "document = current_setting('temp_directory')", "function current_setting"),
        ("x", "year = year(current_date)", "no column"),
        ("postwar", "short", "itself, through short"),
        ("postwar", "year = 'late'", "late"),
    ],
)
def test_what_cannot_be_kept_is_refused(corpus, name, condition, message):
    with pytest.raises(UsageError, match=message):
        corpus.subcorpus(name, condition)
    assert [each["name"] for each in next(iter(corpus.overview())).subcorpora] == [
        "postwar",
        "short",
    ]


def test_a_subcorpus_of_turns():
    with colldb.open(pa.table(TURNS), document_column="talk") as talk:
        assert talk.subcorpus("women", "upper(turn.sex) = 'F'") == 4
        assert rows(talk.pairs(subcorpus="women")) == rows(talk.pairs(subcorpus="turn.sex = 'f'"))
        found = {row.women: (row.freq, row.per_million) for row in talk.hits("tea", group="women")}
        assert found == {True: (2, 500_000), False: (2, 400_000)}
        assert [row.women for row in talk.kwic("tea", show="women")] == [True, False, True, False]
        assert len(talk.words(across="women")) and len(talk.sql("FROM documents")) == 2


def test_stored_counts_follow_a_new_definition():
    def words():
        return {row.word for row in texts.pairs(counts="w")}

    with colldb.open(pa.table(ROWS)) as texts:
        texts.subcorpus("chosen", "year = 2020")
        texts.subcorpus("also", "chosen")
        texts.count("w", right=1, subcorpus="also")
        assert words() == {"green"}
        texts.subcorpus("chosen", "year IS NULL")
        assert words() == {"tea"}
        with pytest.raises(UsageError, match="also depends on chosen"):
            texts.subcorpus("chosen", drop=True)
        with pytest.raises(UsageError, match="count DB w --drop"):
            texts.subcorpus("also", drop=True)


@pytest.mark.slow
def test_it_follows_the_text_or_the_change_is_refused(tmp_path):
    def chosen():
        with duckdb.connect(db, read_only=True) as client:
            return client.sql("SELECT sum(tokens) FROM documents WHERE postwar").fetchall()[0][0]

    db = tmp_path / "c.duckdb"
    colldb.load(db, pa.table(ROWS))
    colldb.subcorpus(db, "postwar", "year > 1945")
    colldb.load(db, pa.table({"text": ["newer tea"], "year": [2021]}))
    for change in (
        lambda: colldb.load(db, pa.table({"text": ["tea"], "year": ["c. 1950"]})),
        lambda: colldb.load(db, pa.table({"text": ["tea"], "postwar": [False]})),
        lambda: colldb.remove(db, column="year"),
    ):
        with pytest.raises(UsageError, match="subcorpus DB postwar --drop"):
            change()
    assert chosen() == 9

    with duckdb.connect(db) as client:  # as if another colldb had written the file
        client.execute("UPDATE settings SET value = '' WHERE name = ?", [definitions.HASH_SETTING])
    with colldb.open(db) as older:
        assert len(older.sql("FROM documents WHERE postwar")) == 3
    colldb.upgrade(db)
    assert chosen() == 9
    colldb.subcorpus(db, "postwar", drop=True)
    with pytest.raises(duckdb.BinderException):
        chosen()


@pytest.mark.slow
def test_all_languages_share_it():
    units = {"en": ["red tea", "no tea"], "fr": ["thé rouge", "pas de thé"], "year": [1900, 2000]}
    with colldb.open(pa.table(units), text_column="en,fr") as memory:
        memory.subcorpus("recent", "year > 1950")
        assert {row.word for row in memory.words(lang="fr", subcorpus="recent")} == {
            "pas",
            "de",
            "thé",
        }
        assert rows(memory.sql("SELECT tokens FROM documents WHERE recent", lang="fr")) == [(3,)]
