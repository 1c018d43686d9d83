"""An append to a database that older word rules cut.

The last release wrote `released/rules-N.duckdb.xz` by `build`: version 1 into a file of format 1,
and version 2 into a new one.
"""

import lzma

import duckdb
import pytest
import releases
from helpers import check_index, column, frequencies, write

import colldb

TEXT = "The ﬁrst tea: donʼt see https://example.org/a?b=1, Leser:innen.\n我们喜欢喝茶。Strong tea! "
TOKENS = ["l'amour", "1/2", "喜欢喝茶", "donʼt", "Donʼt", "ﬁn"]
QUERIES = [
    "SELECT document, position, form, word, sentence, pos FROM tokens ORDER BY ALL",
    "SELECT document, tokens FROM documents ORDER BY ALL",
    "FROM words ORDER BY ALL",
]


def build(name, **options):
    """Running text among ready-made tokens, with a stored count and a merged layer."""
    colldb.load(name, texts={"long": TEXT * 30, "gone": "milk", "empty": ""}, **options)
    colldb.load(name, texts={"tokens": TOKENS})
    colldb.load(name, write("rows.csv", "text\nEU:s tea\nlʼeau\n"))
    colldb.remove(name, "gone")
    releases.add_format_2(name)
    colldb.count(name, "w3", window=3)
    colldb.merge(name, "listed", expressions=["strong tea", "donʼt see"])


def unpacked(version):
    packed = releases.RELEASED / f"rules-{version}.duckdb.xz"
    return write("old.duckdb", lzma.decompress(packed.read_bytes()))


@pytest.mark.slow
@pytest.mark.parametrize(("version", "first"), [(1, "ﬁrst"), (2, "first")])
def test_a_query_is_spelt_as_the_older_rules_spelt_the_text(version, first):
    with colldb.open(unpacked(version)) as corpus:
        assert corpus.info()[0].tokeniser == str(version)
        assert frequencies(corpus)[first] == len(corpus.kwic("ﬁrst", top=None)) == 30
        assert len(corpus.kwic("donʼt", top=None)) == 32
        for pasted in ("Leser:innen", "https://example.org/a?b=1"):
            assert len(corpus.kwic(pasted, top=None)) == 30


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2])
def test_an_append_gives_what_a_new_database_would(version, caplog):
    if version == 1:
        releases.build("new.duckdb")
    build("new.duckdb")
    for path in ("new.duckdb", unpacked(version)):
        assert colldb.load(path, texts={"more": "I don't mind"}).tokens == 3
    assert f"not version {version}" in caplog.text
    with colldb.open("new.duckdb") as new, colldb.open("old.duckdb") as old:
        for query in QUERIES:
            assert list(old.sql(query)) == list(new.sql(query))
        for how in ({"counts": "w3"}, {"layer": "listed"}):
            assert sorted(old.pairs(top=None, **how)) == sorted(new.pairs(top=None, **how))
        for query in ("喜欢", "du", "don't"):
            assert list(old.kwic(query, top=None)) == list(new.kwic(query, top=None))
        assert frequencies(old, layer="sem") == frequencies(new, layer="sem")
        assert frequencies(old, layer="listed")["don't see"] == 30
        given = old.sql("FROM tokens WHERE document = 'tokens' ORDER BY position")
        assert column(given, "form") == TOKENS
        assert old.info()[0].tokeniser == new.info()[0].tokeniser
        check_index(old)


@pytest.mark.slow
def test_regions_move_with_their_words():
    long = "tea " * 200
    table = write("t.csv", f'talk,speaker,text\nx,Ada,"EU:s {long}\n\nmilk"\nx,Bo,rum EU:s\n')
    colldb.load("old.duckdb", table, document_column="talk", token_pattern=r"\w+")
    with duckdb.connect("old.duckdb") as bare:  # as if older rules had cut EU:s in two
        bare.execute("DELETE FROM settings WHERE name = 'token_pattern'")
        bare.execute("UPDATE settings SET value = '2' WHERE name = 'tokeniser'")
        bare.execute("INSERT INTO settings VALUES ('lang', 'sv')")
    colldb.load("old.duckdb", texts={"more": "tea"})
    with colldb.open("old.duckdb") as old:
        found = old.sql("""
            SELECT kind, position, length, attributes['speaker'] FROM regions
            WHERE kind <> 's' AND document <> 'more' ORDER BY ALL
        """)
        assert [tuple(row) for row in found] == [
            *(("p", 1, 201, None), ("p", 202, 1, None), ("p", 203, 2, None)),
            *(("turn", 1, 202, "Ada"), ("turn", 203, 2, "Bo")),
        ]
