"""No load loses a code, or moves it to other words."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import write
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb
from colldb.build.annotating.aligning import Versions
from colldb.errors import DataError

FILLER = " ".join(f"w{'abcdefghij'[n % 10]}{'klmnop'[n // 10]}" for n in range(60))
TWO = "a war on drugs and a war at sea"


def places(corpus):
    query = "SELECT document, position, attributes['use'] FROM regions WHERE kind = 'code'"
    return sorted(map(tuple, corpus.sql(query, top=None)))


def followed(old, new, start, size=1):
    ids = {}
    one, other = (np.array([ids.setdefault(w, len(ids)) for w in t], int) for t in (old, new))
    return Versions(one, other, np.zeros(1, int), np.zeros(1, int)).find(start, size)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a *war on drugs and a war at sea", "a war on want and a *war on drugs and a war at sea"),
        ("a war on drugs and a *war at sea", "a *war at sea"),
        ("a *war on drugs and a war at sea", "a war at sea"),
        ("a *war on drugs and a war on want", "a *war against drugs and a war on want"),
        ("strong *tea", "weak *tea"),
        ("a *war", f"{FILLER} a *war {FILLER}"),
        (f"{FILLER} teh *war onn {FILLER}", f"{FILLER} the *war on {FILLER}"),
        (
            f"so they led a *war on drugs for years {FILLER}",
            f"{FILLER} so they led a *war on drugs for years",
        ),
        (f"they led a *war on drugs {FILLER}", f"{FILLER} and a war at sea"),
        (
            f"{FILLER} they led a *war on drugs {FILLER}",
            f"{FILLER} the war at sea was long {FILLER}",
        ),
        (f"{FILLER} a *war on drugs {FILLER}", f"{FILLER} a war on drugs a war on drugs {FILLER}"),
        (
            "a war " * 500 + "a *war " + "a war " * 500,
            "so " + "a war " * 500 + "a *war " + "a war " * 500,
        ),
    ],
    ids=range(12),
)
def test_a_word_is_found_again_or_not_at_all(old, new):
    start, expected = (
        next((n for n, word in enumerate(text.split()) if "*" in word), None) for text in (old, new)
    )
    assert followed(*(text.replace("*", "").split() for text in (old, new)), start) == expected


@st.composite
def edited(draw):
    """Two versions as (identity, word). Phrases share "a war", and have three words of their own on
    each side of it, so that a reader could tell a new one from an old one with typos."""

    def phrase(n):
        name = "".join(chr(97 + int(digit)) for digit in str(n))
        middle = draw(st.sampled_from(["a war", "a war on", "the war", "a war and a peace"]))
        words = f"l{name} m{name} n{name} {middle} r{name} s{name} t{name}".split()
        return [((n, i), word) for i, word in enumerate(words)]

    old = [phrase(n) for n in range(draw(st.integers(1, 8)))]
    new = list(old)
    for n in range(100, 100 + draw(st.integers(1, 3))):
        at = draw(st.integers(0, max(len(new) - 1, 0)))
        edit = draw(st.sampled_from(["insert", "delete", "move", "typo"])) if new else "insert"
        if edit == "insert":
            new.insert(at, phrase(n))
        elif edit == "typo":
            i = draw(st.integers(0, len(new[at]) - 1))
            new[at] = [*new[at][:i], (None, "typo"), *new[at][i + 1 :]]
        elif (gone := new.pop(at)) and edit == "move":
            new.insert(draw(st.integers(0, len(new))), gone)
    return [[token for part in version for token in part] for version in (old, new)]


@settings(max_examples=150, derandomize=True)
@given(edited())
def test_a_word_is_never_found_at_another_occurrence(versions):
    old, new = versions
    for start, (identity, word) in enumerate(old):
        if word == "war":
            found = followed([w for _, w in old], [w for _, w in new], start)
            assert found is None or new[found][0] == identity


@pytest.mark.slow
@settings(max_examples=6, derandomize=True)
@given(edited())
def test_each_code_stays_on_its_word_or_nothing_changes(versions):
    (old, new), path = versions, Path("c.duckdb")
    path.unlink(missing_ok=True)
    colldb.load(path, texts={"a": " ".join(word for _, word in old)})
    coded = {identity: at for at, (identity, word) in enumerate(old, 1) if word == "war"}
    table = pd.DataFrame({"document": "a", "position": coded.values(), "length": 1})
    colldb.annotate(path, "code", table.assign(use=table.position))
    before = path.read_bytes()
    try:
        colldb.load(path, texts={"a": " ".join(word for _, word in new)}, replace=True)
    except DataError:
        assert path.read_bytes() == before
    else:
        now = {identity: at for at, (identity, _) in enumerate(new, 1)}
        with colldb.open(path) as corpus:
            assert places(corpus) == sorted(("a", now[i], str(at)) for i, at in coded.items())


@pytest.mark.slow
def test_the_refusal_is_a_table_that_takes_the_codes_off():
    colldb.load("c.duckdb", write("a.txt", TWO))
    write("codes.csv", "document,position,length,use\na.txt,2,1,figurative\na.txt,7,1,literal\n")
    colldb.annotate("c.duckdb", "code", "codes.csv")
    with pytest.raises(DataError, match=r"a\.txt,2,1,war,figurative\nMend") as refusal:
        colldb.load("c.duckdb", write("a.txt", "a war at sea"), replace=True)
    lost = write("lost.csv", "\n".join(str(refusal.value).splitlines()[1:-1]))
    colldb.annotate("c.duckdb", "code", lost, drop=True)
    colldb.load("c.duckdb", "a.txt", replace=True)
    with colldb.open("c.duckdb") as corpus:
        assert places(corpus) == [("a.txt", 2, "literal")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        ("3,strong tea\n1,strong tea\n2,hot milk", {}, ("t.csv#1", 2)),
        ("0,rum\n1,strong tea\n2,hot milk\n3,very strong tea", {}, ("t.csv#4", 3)),
        ("1,strong tea\n2,hot milk\n3,strong tea", {"key": "id"}, ("3", 2)),
        ("1,strong tea\n2,hot milk", {}, None),
    ],
)
def test_rows_that_shift_their_numbers(rows, options, expected):
    table = write("t.csv", "id,text\n1,strong tea\n2,hot milk\n3,strong tea\n")
    colldb.load("c.duckdb", table)
    colldb.annotate(
        "c.duckdb", "code", write("c.csv", "document,position,length,use\nt.csv#3,2,1,x")
    )
    write("t.csv", f"id,text\n{rows}\n")
    if expected is None:
        with pytest.raises(DataError, match="#3,2,1,tea"):
            colldb.load("c.duckdb", table, replace=True, **options)
    else:
        colldb.load("c.duckdb", table, replace=True, **options)
    with colldb.open("c.duckdb") as corpus:
        assert places(corpus) == [(*(expected or ("t.csv#3", 2)), "x")]


@pytest.mark.slow
def test_a_keyed_row_keeps_its_codes_and_a_repeat_is_not_cleaned_away():
    how = {"key": "id", "clean": "duplicates", "replace": True}
    colldb.load("c.duckdb", write("a.csv", f"id,text\n1,{TWO}\n2,{FILLER}\n"), **how)
    colldb.annotate("c.duckdb", "code", write("c.csv", "document,position,length,use\n1,7,1,x"))
    colldb.load("c.duckdb", write("b.csv", f"id,text\n3,tea\n1,so {TWO}\n"), **how)
    with pytest.raises(DataError, match="1,8,1,war"):
        colldb.load("c.duckdb", write("b.csv", f"id,text\n1,{FILLER} {TWO}\n"), **how)
    with colldb.open("c.duckdb") as corpus:
        assert places(corpus) == [("1", 8, "x")]


@pytest.mark.slow
def test_other_reading_options_rename_and_join_the_documents():
    table = write("t.csv", "talk,text\nx,a war on drugs\ny,我们喜欢喝茶\nx,a war at sea\n")
    colldb.load("c.duckdb", table)
    with colldb.open("c.duckdb") as corpus:
        lines = corpus.kwic("war|喜欢", lengths=True).to_pandas()
        corpus.annotate("code", lines.assign(use=["a", "b", "c"]))
    colldb.load("c.duckdb", table, document_column="talk", replace=True)
    with colldb.open("c.duckdb") as corpus:
        found = corpus.kwic("<code/>", cql=True, width=1, show="code.use")
        assert sorted(tuple(row)[3:] for row in found) == [
            ("war", "at", "c"),
            ("war", "on", "a"),
            ("喜欢", "喝茶", "b"),
        ]


@pytest.mark.slow
def test_units_with_one_text_are_told_apart_by_their_translations():
    how = {"text_column": "en,fr", "replace": True}
    colldb.load("c.duckdb", write("m.csv", "en,fr\nopen,ouvrir\nopen,ouvert\n"), **how)
    write("c.csv", "document,position,length,use\nm.csv#1,1,1,verb")
    colldb.annotate("c.duckdb", "code", "c.csv")
    colldb.load("c.duckdb", write("m.csv", "en,fr\nopen,ouvert\nopen,ouvrir\n"), **how)
    with colldb.open("c.duckdb") as corpus:
        assert places(corpus) == [("m.csv#2", 1, "verb")]
