"""A dry run tells what a load would do, and writes nothing."""

import json
from itertools import count

import pytest

import colldb
from colldb.build import sampling

CONLLU = "1\tCats\tcat\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tnap\tnap\tVERB\t_\t_\t0\troot\t_\t_\n\n"


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.txt").write_text("Strong tea. Weak tea.")
    (folder / "b.conllu").write_text(CONLLU)
    (folder / "c.csv").write_text("text,year\nhot milk,1990\n,1991\n")
    (folder / "d.jpg").write_bytes(b"\xff\xd8")
    return folder


def test_a_small_input_is_described_whole(folder, tmp_path):
    seen = colldb.preview(folder, db=tmp_path / "c.duckdb")
    assert list(tmp_path.iterdir()) == [folder]
    assert [(f["file"], f["format"]) for f in seen.files] == [
        ("a.txt", "text"),
        ("b.conllu", "conllu"),
        ("c.csv", "csv"),
    ]
    assert (seen.is_whole, seen.documents, seen.tokens) == (True, 4, 8)
    assert seen.skipped == ["d.jpg"]
    assert seen.metadata == {"year": "bigint"}
    assert seen.first_documents[2] == {"document": "c.csv#1", "tokens": 2, "year": 1990}
    assert [t["form"] for t in seen.first_tokens] == "Strong tea Weak tea Cats nap hot milk".split()
    assert (seen.first_tokens[4]["lemma"], seen.first_tokens[4]["pos"]) == ("cat", "NOUN")
    assert "d.jpg" in seen.notices[0] and "c.csv#2" in seen.notices[1]
    json.dumps(vars(seen))


@pytest.mark.slow
def test_only_the_start_of_a_large_input_is_read(folder, monkeypatch):
    monkeypatch.setattr(sampling, "CHARACTERS", 1000)
    (folder / "a.txt").write_bytes(b"strong tea\n" * 400_000 + b"\xff")
    (folder / "a2.txt").write_bytes(b"\xff")
    (folder / "b.conllu").write_text(CONLLU * 60_000 + "broken\n")
    (folder / "c.csv").write_text("text,year\n" + "".join(f"milk,{n}\n" for n in range(30_000)))
    seen = colldb.preview(folder)
    assert not seen.is_whole
    assert [file["was_read"] for file in seen.files] == [True, False, True, True]
    assert [d["document"] for d in seen.first_documents[:3]] == ["a.txt", "b.conllu", "c.csv#1"]
    assert [d["year"] for d in seen.first_documents[2:]] == [0, 1, 2, 3, 4]


def test_endless_texts_end(monkeypatch):
    monkeypatch.setattr(sampling, "CHARACTERS", 1000)
    seen = colldb.preview(texts=(f"note {n}" for n in count()))
    assert not seen.is_whole
    assert seen.first_documents[1] == {"document": "text#2", "tokens": 2}


@pytest.mark.slow
def test_a_database_lends_its_settings_and_stays_as_it_is(folder, tmp_path):
    colldb.load(db := tmp_path / "c.duckdb", folder / "a.txt", keep_punctuation=True)
    before = db.read_bytes()
    seen = colldb.preview(folder / "a.txt", db=db)
    assert seen.tokens == 6
    assert "already holds a.txt" in seen.notices[0]
    with pytest.raises(colldb.UsageError, match="lang"):
        colldb.preview(folder, db=db, lang="fr")
    assert db.read_bytes() == before


@pytest.mark.slow
def test_a_table_joins_as_it_would_in_the_database(tmp_path):
    (old := tmp_path / "old.csv").write_text("file,year\na,1900\nb,1901\n")
    (new := tmp_path / "new.csv").write_text("file,year,place\na,1900,Ely\nb,1999,Rye\nz,1,Ayr\n")
    (more := tmp_path / "c.txt").write_text("milk")
    texts = {"a.txt": "tea", "in/b.txt": "cup"}
    colldb.load(db := tmp_path / "c.duckdb", texts=texts, metadata=old)
    seen = colldb.preview(more, db=db, metadata=new)
    assert (seen.join.rows_without_file, seen.join.files_without_row) == (["z"], ["c.txt"])
    assert (seen.join.changed, seen.join.new_columns, seen.tokens) == (1, ["place"], 1)
    assert "replace" in seen.notices[-1]
    assert seen.join == colldb.load(db, more, metadata=new, replace=True).join


def test_a_broken_file_gives_the_error_of_a_load(folder):
    (folder / "a.txt").write_bytes(b"caf\xe9 noir")
    with pytest.raises(colldb.DataError, match=r"a\.txt, line 1"):
        colldb.preview(folder)
