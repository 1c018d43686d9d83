"""What a change must keep, and what it must not leave behind."""

import os
import subprocess
import sys
import zipfile
from contextlib import nullcontext
from pathlib import Path

import duckdb
import pytest
import releases
from helpers import frequencies, write

import colldb
from colldb.store import drafts, replacing

DB = Path("c.duckdb")
TABLE = "text,title\nstrong tea,weak coffee\n"


def words(db=DB):
    with colldb.open(db) as corpus:
        return set(frequencies(corpus))


def rows(query, db=DB):
    with duckdb.connect(db, read_only=True) as host:
        return host.execute(query).fetchall()


def change(script):
    with duckdb.connect(DB) as host:
        host.execute(script)


def traces(*secrets):
    """The secrets that any table, or the bytes of any file of the database, still hold."""
    with duckdb.connect(DB, read_only=True) as host:
        tables = host.execute("SELECT schema_name, table_name FROM duckdb_tables()").fetchall()
        held = str([host.execute(f"FROM {s}.{t}").fetchall() for s, t in tables]).encode()
    held += b"".join(file.read_bytes() for file in Path().rglob("*c.duckdb*") if file.is_file())
    return [secret for secret in secrets if secret.encode() in held.lower()]


# ---- Loading again


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "content", "options", "then"),
    [
        ("t.csv", TABLE, {"text_column": "title"}, {"weak", "coffee"}),
        ("a.txt", "thé", {"encoding": "cp1251"}, {"thг"}),
        ("a.vrt", "<s>\nTeas\tNNS\ttea\n</s>\n", {"vrt_columns": "lemma,pos,word"}, {"tea"}),
        ("t.csv", "text\ntea\n", {"input_format": "text"}, {"text", "tea"}),
    ],
)
@pytest.mark.parametrize("is_recorded", [True, False])
def test_other_reading_options_need_replace(name, content, options, then, is_recorded):
    def as_released():
        if not is_recorded:
            change("UPDATE sources SET digest = digest[:64]")
            change("UPDATE settings SET value = '2' WHERE name = 'tokeniser'")

    colldb.load(DB, write(name, content))
    as_released()
    with pytest.raises(colldb.DataError, match="replace"):
        colldb.load(DB, name, **options)
    assert colldb.load(DB, name, replace=True, **options).replaced == 1
    assert words() == then
    as_released()
    assert colldb.load(DB, name, **options).unchanged == 1


def test_options_that_do_not_bear_on_a_file_pass_it_over():
    colldb.load(DB, write("a.txt", "plain tea"))
    idle = {"encoding": "latin1", "text_column": "x", "document_tag": "u", "input_format": "text"}
    assert colldb.load(DB, "a.txt", **idle).unchanged == 1
    assert colldb.load(DB, "a.txt", replace=True, **idle).unchanged == 1


@pytest.mark.slow
def test_leaving_an_option_out_is_another_reading_only_if_the_file_has_one():
    colldb.load(DB, write("t.csv", TABLE), text_column="title")
    with pytest.raises(colldb.DataError, match=r"text.column.*title.*replace"):
        colldb.load(DB, "t.csv")
    colldb.load(DB, write("a.txt", "thé".encode("latin1")), encoding="latin1")
    assert colldb.load(DB, "a.txt").unchanged == 1


@pytest.mark.slow
def test_counts_are_decoded_again():
    write("n.csv", "word,collocate,f12\nthé,fort,2\n")
    colldb.load(DB, "n.csv", input_format="counts", encoding="latin1")
    with pytest.raises(colldb.DataError, match="replace"):
        colldb.load(DB, "n.csv", input_format="counts")
    colldb.load(DB, "n.csv", input_format="counts", replace=True)
    assert set(rows("SELECT term FROM terms")) - {("_",)} == {("thé",), ("fort",)}


# ---- Outputs


@pytest.mark.slow
def test_no_output_replaces_what_was_loaded(monkeypatch):
    write("f/a.txt", "strong tea"), write("f/edited.txt", "weak tea")
    with zipfile.ZipFile("z.zip", "w") as archive:
        archive.writestr("z.txt", "green tea")
    colldb.load(DB, ["f", "z.zip"], metadata=write("m.csv", "file,year\na.txt,1999\n"))
    colldb.load(DB, write("n.csv", "word,collocate,f12\na,b,2\n"), input_format="counts")
    write("f/edited.txt", "weak tea, and more")
    os.link("f/a.txt", "hard.txt"), Path("soft.txt").symlink_to("f/edited.txt")
    with colldb.open(DB) as corpus:
        results = [corpus.words(), corpus.info(), corpus.merge("u", min_freq=1)]
    results.append(colldb.open(texts="tea").keywords(reference=DB))
    monkeypatch.chdir("f")
    for name in ("a.txt", "edited.txt", "../hard.txt", "../soft.txt", "../m.csv", "../n.csv"):
        before = Path(name).read_bytes()
        for result in results:
            with pytest.raises(colldb.UsageError, match="was loaded from"):
                result.write(name, "csv")
        assert Path(name).read_bytes() == before
    with pytest.raises(colldb.UsageError, match="was loaded from"):
        results[0].write("../z.zip", "csv")
    results[0].write("out.csv"), results[0].write("out.csv")
    assert os.fsencode(Path.cwd().parent.name) not in Path("..", DB).read_bytes()


# ---- Removal

SECRETS = ("zelda", "quixby", "xylotag", "quixlemma", "ystad", "interview7", "§§§")
SECRET_TEXT = '<doc id="7" town="Ystad">\n<s>\n' + (
    "Zelda\tXYLOTAG\tquixlemma\nQuixby\tNN\tquixby\n§§§\tNN\tx\nmilk\tNN\tmilk\nhot\tJJ\thot\n" * 3
)
OTHER_TEXT = "<doc>\n<s>\n" + "hot\tJJ\thot\ntea\tNN\ttea\nwith\tIN\twith\nmilk\tNN\tmilk\n" * 3
END = "</s>\n</doc>\n"


@pytest.mark.slow
@pytest.mark.parametrize("way", ["remove", "served", "replace"])
def test_nothing_of_a_document_remains(way):
    name = "x.vrt" if way == "replace" else "interview7.vrt"
    other = write("other.vrt", OTHER_TEXT.replace("milk\n", "milk\n</s>\n<s>\n") + END)
    colldb.load(DB, [write(name, SECRET_TEXT + END), other])
    with colldb.open(DB) as corpus:
        corpus.merge("u", min_freq=2, rounds=2)
        corpus.merge("listed", expressions=["zelda quixby", "iced coffee"])
        corpus.count("w2", window=2), corpus.count("of_units", layer="u")
        corpus.vectors(dimensions=2, store=True)
    change(
        "CREATE TABLE a (id INTEGER PRIMARY KEY); CREATE TABLE b (id INTEGER REFERENCES a);"
        "INSERT INTO a VALUES (1); INSERT INTO b VALUES (1); COMMENT ON TABLE a IS 'own';"
        "CREATE SCHEMA mine; CREATE TABLE mine.notes AS SELECT 'kept' AS note;"
        "CREATE VIEW a_town AS SELECT town FROM documents; CREATE MACRO twice(x) AS 2 * x;"
        "CREATE VIEW my_words AS SELECT word FROM words"
    )
    catalogue = (
        "SELECT view_name, comment FROM duckdb_views() UNION ALL SELECT"
        # Each change gives the guard of `tie_macros` a new number.
        r" regexp_replace(function_name, '\([0-9a-f]{12}\)$', ''), comment FROM"
        " duckdb_functions() WHERE NOT internal UNION ALL SELECT table_name, comment FROM"
        " duckdb_tables() UNION ALL SELECT column_name, comment FROM duckdb_columns() WHERE"
        " table_name = 'words' UNION ALL SELECT 'storage', tags::VARCHAR FROM duckdb_databases()"
        " ORDER BY ALL"
    )
    before = rows(catalogue)
    DB.chmod(0o640), os.link(DB, "hard-c.duckdb"), Path("soft.duckdb").symlink_to(DB)
    assert traces(*SECRETS[:5]) == list(SECRETS[:5])
    with replacing.served(DB) if way == "served" else nullcontext():
        if way == "replace":
            colldb.load("soft.duckdb", write(name, "<s>\ntea\tNN\ttea\n</s>\n"), replace=True)
        else:
            colldb.remove("soft.duckdb", name)
    assert traces(*SECRETS) == []
    listed = [" ".join(parts) for (parts,) in rows("SELECT parts FROM units")]
    assert {"hot tea", "iced coffee"} <= set(listed)
    assert "milk hot" not in listed
    assert rows(catalogue) == before
    assert rows("SELECT note, twice(id) FROM mine.notes, b") == [("kept", 2)]
    assert {word for (word,) in rows("FROM my_words")} == {"hot", "tea", "with", "milk"}
    assert DB.samefile("hard-c.duckdb") and Path("soft.duckdb").is_symlink()
    assert DB.stat().st_mode & 0o777 == 0o640
    assert not list(Path().glob(".*"))
    colldb.load(DB, write("new.vrt", "<s>\niced\tVVN\tice\ncoffee\tNC\tcoffee\n</s>\n"))
    assert rows("SELECT pos FROM tokens WHERE document LIKE 'new%' ORDER BY position") == [
        ("VVN",),
        ("NC",),
    ]


@pytest.mark.slow
def test_nothing_of_a_column_remains():
    metadata = write("m.csv", "file,Who,age\na.txt,Quixby,3\n")
    colldb.load(DB, write("a.txt", "tea"), metadata=metadata)
    with pytest.raises(colldb.UsageError, match="whom"):
        colldb.remove(DB, column="whom")
    assert colldb.remove(DB, column="Who") == 0
    assert rows("FROM documents") == [("a.txt", 1, 3)]
    assert traces("quixby") == []


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2])
def test_a_released_database_is_wiped_whole(version):
    releases.unpacked(version, DB)
    colldb.upgrade(DB)
    last = rows("SELECT max(document) FROM documents")[0][0]
    others = f"FROM tokens WHERE document <> '{last}' ORDER BY document, position"
    before = rows(others), rows("SELECT counts FROM stored_counts ORDER BY 1")
    assert colldb.remove(DB, last) == 1
    assert (rows(others), rows("SELECT counts FROM stored_counts ORDER BY 1")) == before


# ---- Kills


def killed(script):
    imports = "import os, colldb\nfrom colldb.store import index, replacing\n"
    assert subprocess.run([sys.executable, "-c", imports + script], check=False).returncode == 9


@pytest.mark.slow
def test_a_killed_first_load_leaves_no_database():
    killed("index.add = lambda *_: os._exit(9); colldb.load('c.duckdb', texts='quixby')")
    assert not DB.exists()
    colldb.load(DB, texts="tea")
    assert [path.name for path in Path().iterdir()] == ["c.duckdb"]


@pytest.mark.slow
def test_a_kill_among_hard_links_is_mended():
    colldb.load(DB, texts={"a": "tea", "b": "quixby"})
    os.link(DB, "other.duckdb")
    killed(
        "flush = replacing._flush\n"
        "replacing._flush = lambda file: (flush(file), '+' in file.mode and os._exit(9))\n"
        "colldb.remove('c.duckdb', 'b')"
    )
    assert words() == {"tea"}
    colldb.upgrade(DB)
    assert DB.samefile("other.duckdb")
    assert words("other.duckdb") == {"tea"}


@pytest.mark.slow
def test_a_log_that_a_killed_program_left_is_kept_and_then_gone():
    db = Path("why?.duckdb")
    colldb.load(db, texts={"a": "tea", "b": "quixby"})
    killed(
        f"import duckdb; host = duckdb.connect('{db}')\n"
        "host.execute('CREATE TABLE late AS SELECT 7'); os._exit(9)"
    )
    assert drafts.logs(db)[0].exists()
    colldb.remove(db, "b")
    assert list(Path().iterdir()) == [db]
    assert rows("FROM late", db) == [(7,)]


def test_a_served_write_takes_along_every_log():
    colldb.load(DB, texts="tea")
    for ending in (".wal", ".wal.checkpoint", ".wal.recovery"):
        write(f"c.duckdb{ending}", ending)
    with replacing.by_a_copy(DB, DB) as draft:
        copied = {log.read_text() for log in draft.parent.glob("*.wal*")}
        drafts.delete_logs(draft)
    assert copied == {".wal", ".wal.checkpoint", ".wal.recovery"}
    assert [path.name for path in Path().iterdir()] == ["c.duckdb"]


# ---- The command line


@pytest.mark.slow
def test_every_command_spares_a_loaded_text(cli):
    colldb.load(DB, write("a.svg", "strong tea, strong tea"), input_format="text")
    for line in ("merge c.duckdb u --min-freq 1 --format csv", "plot bars c.duckdb"):
        assert "was loaded from" in cli(f"{line} -o a.svg", code=2).err
    assert Path("a.svg").read_text() == "strong tea, strong tea"
    assert not rows("FROM units")


def test_a_message_never_draws_on_the_terminal(cli):
    assert "\\x1b[2J" in cli(["words", "\x1b[2J.txt"], code=2).err
