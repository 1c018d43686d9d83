"""A database that is nearly full answers as any other, and refuses what does not fit."""

import duckdb
import pytest

import colldb
from colldb.query import search
from colldb.store import capacity

LAST_BUT_TWO = 1_999_999_998
TEXT = "strong tea and weak coffee " * 40  # two blocks


def with_high_ids(path, *updates):
    colldb.load(path, texts={"a": "strong tea"})
    with duckdb.connect(path) as connection:
        for update in updates:
            connection.execute(update.format(LAST_BUT_TWO))
    return path


def answers(path):
    with colldb.open(path) as corpus:
        asked = corpus.pairs(window=3), corpus.collocates("tea"), corpus.kwic("weak coffee")
        return [[tuple(row) for row in rows] for rows in (*asked, corpus.ngrams())]


@pytest.mark.slow
def test_the_last_blocks_are_as_good_as_the_first(tmp_path, monkeypatch):
    monkeypatch.setattr(search, "INDEX_FROM_TOKENS", 0)
    plain = with_high_ids(tmp_path / "plain.duckdb")
    full = with_high_ids(
        tmp_path / "full.duckdb",
        "UPDATE blocks SET block_id = {}",
        "UPDATE positions SET first_block = {}",
    )
    for path in (plain, full):
        colldb.load(path, texts={"b": TEXT})
    with pytest.raises(colldb.DataError, match="at most 2,000,000,000 blocks of 128 tokens"):
        colldb.load(full, texts={"c": "tea"})
    assert answers(full) == answers(plain) and all(answers(full))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("updates", "kind"),
    [
        (["UPDATE catalogue SET document_id = {}", "UPDATE blocks SET document_id = {}"], "docum"),
        (["INSERT INTO terms VALUES ({}, 'unused')"], "distinct spellings"),
    ],
)
def test_too_many_are_refused_and_nothing_is_stored(tmp_path, updates, kind):
    path = with_high_ids(tmp_path / "c.duckdb", *updates)
    with pytest.raises(colldb.DataError, match=f"at most 2,000,000,000 {kind}"):
        colldb.load(path, texts={"b": "one", "c": "two", "d": "three"})
    assert colldb.load(path, texts={"b": "one", "c": "two"}).total_documents == 3


def test_a_document_that_is_too_long(tmp_path, monkeypatch):
    monkeypatch.setattr(capacity, "MOST", 199)
    with pytest.raises(colldb.DataError, match="A document holds at most 199 tokens"):
        colldb.load(tmp_path / "c.duckdb", texts={"b": TEXT})
