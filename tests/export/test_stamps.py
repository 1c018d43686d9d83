"""What an export says of how it was made."""

import io
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import releases
from typer.testing import CliRunner

import colldb
from colldb.cli import commands  # noqa: F401 (registers them)
from colldb.cli.application import app
from colldb.results.commands import Command
from colldb.store import fingerprints

ROWS = """body,year
"Strong tea is good. We drink strong tea, and green tea.",1990
"They drink strong coffee. Black coffee is good, and strong tea too.",2000
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("private")
    (folder / "drinks.csv").write_text(ROWS)
    (folder / "other.txt").write_text("The cat drinks milk, and the dog drinks water.")
    (folder / "stop.txt").write_text("is\nand\n")
    (folder / "gold.txt").write_text("strong tea\n")
    (folder / "scores.csv").write_text("word,collocate,pmi,true\na,b,2,1\nc,d,1,0\n")
    colldb.load(folder / "c.duckdb", folder / "drinks.csv", text_column="body")
    return folder


@pytest.fixture(scope="module")
def corpus(folder):
    with colldb.open(folder / "drinks.csv", text_column="body", threads=1) as corpus:
        yield corpus


def written(result, kind):
    result.write(stream := io.BytesIO(), kind)
    return stream.getvalue()


def stamp_of(result):
    metadata = pq.read_schema(io.BytesIO(written(result, "parquet"))).metadata
    return {k.decode().removeprefix("colldb."): v.decode() for k, v in metadata.items()}


def run(command):
    done = CliRunner().invoke(app, shlex.split(command)[1:], catch_exceptions=False)
    assert done.exit_code == 0, done.output


def fingerprint(source=None, **options):
    with colldb.open(source, **options) as corpus:
        return stamp_of(corpus.words(top=1))["fingerprint"]


CALLS = {
    "stop list": lambda c, at: c.pairs(stopwords=at / "stop.txt", min={"pmi": 1}, select=["word"]),
    "head": lambda c, at: c.collocates(word="tea", by=["pmi", "ll"], window=2).head(2),
    "many words": lambda c, at: c.collocates(["tea", "coffee"], top=1, subcorpus="year > 1995"),
    "reference": lambda c, at: c.keywords(reference=at / "other.txt", significance=0.9),
    "matrix": lambda c, at: c.matrix(rows=["tea", "coffee"], transpose=True),
    "explanation": lambda c, at: c.explain("strong", "tea", digits=2),
    "gold": lambda c, at: c.evaluate(at / "gold.txt", at=[1, 2], measures="pmi"),
    "scores": lambda c, at: colldb.evaluate(at / "scores.csv", "true"),
    "like a flag": lambda c, at: c.sql("-- one\nSELECT 1 AS one"),
    "measures": lambda c, at: colldb.measures(select="measure"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CALLS)
def test_the_command_makes_the_export_again(name, corpus, folder, monkeypatch):
    result = CALLS[name](corpus, folder)
    first = written(result, "parquet")
    command = stamp_of(result)["command"]
    assert folder.name not in command + result.caption
    monkeypatch.chdir(folder)
    run(command)
    again = pq.read_table(f"{command.split()[1]}.parquet")
    assert len(again)
    assert again.equals(pq.read_table(io.BytesIO(first)), check_metadata=True)


@pytest.mark.slow
def test_merge_and_an_entry_are_stamped(folder, tmp_path):
    db = shutil.copy(folder / "c.duckdb", tmp_path)
    stamp = stamp_of(colldb.merge(db, "units", top=2).head(1))
    assert stamp["command"] == "colldb merge c.duckdb units --top 2 -o merge.parquet"
    assert "first 1 rows" in stamp["note"]
    assert stamp["fingerprint"] == fingerprint(db)
    with colldb.open(db) as corpus:
        entry = corpus.entry("tea", lang="en", parser="none")
        for kind in ("markdown", "html"):
            assert b"colldb entry c.duckdb tea --lang en --parser none" in written(entry, kind)


def test_each_format_with_room_has_the_stamp_and_no_other(corpus):
    words, mark = corpus.words(), corpus.info()[0].fingerprint
    for kind in ("markdown", "latex", "html"):
        text = written(words, kind).decode()
        assert f"command: colldb words drinks.csv --text-column body --format {kind}\n" in text
        assert f"colldb: {colldb.__version__}\n" in text
        assert f"fingerprint: {mark}" in text
    for kind in ("csv", "tsv", "json", "jsonl", "table"):
        assert mark.encode() not in written(words, kind)
    tbx = ElementTree.fromstring(written(corpus.terms(lang="en"), "tbx"))
    assert f"fingerprint: {mark}" in [p.text for p in tbx.iterfind(".//sourceDesc/p")]


def test_a_workbook_keeps_its_first_sheet_and_loads(corpus, tmp_path):
    corpus.kwic("tea").write(path := tmp_path / "lines.xlsx")
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["colldb", "caption", "stamp"]
    stamp = dict(book["stamp"].values)
    assert stamp["command"] == "colldb kwic drinks.csv tea --text-column body -o lines.xlsx"
    with colldb.open(path, text_column="match") as loaded:
        assert [row[:2] for row in loaded.words()] == [("tea", 4)]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_a_picture_has_it_in_its_metadata(kind, corpus, tmp_path):
    corpus.plot("bars", "tea", output=(path := tmp_path / f"tea.{kind}"), top=2)
    assert b"colldb plot bars drinks.csv tea --text-column body --top 2" in path.read_bytes()
    assert tmp_path.name.encode() not in path.read_bytes()


def test_a_users_text_stays_text(corpus):
    query = "SELECT 1 AS one /* --> --!> </pre><script>\n\\input{x} 5%\r\\bye */"
    result = corpus.sql(query)
    comment = written(result, "markdown").decode().partition("<!--\ncommand: ")[2]
    assert comment.count("-->") == 1
    assert "--!>" not in comment
    assert shlex.split(comment)[3].splitlines()[0] == query.splitlines()[0]
    after = written(result, "latex").decode().partition("\\end{tabular}\n")[2]
    assert {line[0] for line in after.splitlines()} == {"%"}
    assert b"<script>" not in written(result, "html")


def test_what_has_no_command_line_says_so():
    corpus = colldb.open(texts=["a b c"])
    stamp = stamp_of(corpus.words(stopwords=["a"]))
    assert stamp["command"].startswith("colldb words SOURCE --stopwords STOPWORDS.txt")
    assert "SOURCE and STOPWORDS.txt" in stamp["note"]
    for result in (corpus.documents(), corpus.sql("FROM t", tables={"t": pa.table({"a": [1]})})):
        assert "command" not in stamp_of(result)
        assert "No command line" in stamp_of(result)["note"]


@pytest.mark.parametrize(
    ("source", "query", "options"),
    [
        ("postgresql://ada:private@db/shop?password=private", "FROM words", {}),
        ("sqlite:////private/shop.db", "FROM read_csv(['/private/a.csv', '/private/b.csv'])", {}),
        ("a.db", "FROM dblink('dbname=a password=private', '')", {}),
        ("a.db", "", {"input_query": "FROM dblink('host=a password=''a private'' port=1', '')"}),
        (Path("/private/texts/"), "FROM '/private/a.csv'", {"tagger": "spacy:/private/model"}),
    ],
)
def test_no_folder_or_password_is_named(source, query, options):
    assert "private" not in Command("sql", source, [query], options).line()


def test_a_file_in_a_condition_loses_its_folders_and_a_value_does_not(corpus, folder):
    kept = "document IS DISTINCT FROM 'n/a.txt' AND document NOT IN ('/b/a.txt', '/b/c.txt')"
    assert kept in shlex.split(corpus.words(subcorpus=kept).stamp("html").command)
    condition = f"year - 1989 IN (SELECT pmi FROM '{folder}/scores.csv')"
    for result in (
        corpus.words(subcorpus=condition),
        corpus.keywords(a=condition),
        corpus.sql(f"FROM words, '{folder}/sc*.csv' AS a, \"{folder}/scores.csv\" AS b"),
    ):
        page = written(result, "html").decode()
        assert "scores.csv" in page
        assert folder.name not in page


def test_a_command_has_its_words_as_they_were_asked(corpus):
    rows = ["1,000", "tea"]
    matrix = corpus.matrix(rows=rows)
    rows.append("later")
    assert r"1\,000,tea" in shlex.split(matrix.stamp("html").command)
    assert corpus.codes("code.use").stamp("html").command is None


def test_a_command_reaches_the_same_server():
    url = "postgresql:///shop?host=db&password=x&sslmode=require&sslkey=/k&options=-cx%3D/k"
    assert "'postgresql:///shop?host=db&sslmode=require'" in Command("words", url).line()


def test_the_same_corpus_has_one_fingerprint(corpus, folder, tmp_path):
    copy = shutil.copy(folder / "c.duckdb", tmp_path / "renamed.duckdb")
    expected = corpus.info()[0].fingerprint
    assert fingerprint(copy) == expected
    colldb.load(copy, folder / "other.txt")
    with colldb.open(copy) as grown:
        earlier = grown.words()
        mark = fingerprint(copy)
        assert mark != expected
        grown.remove("other.txt")
        assert stamp_of(earlier)["fingerprint"] == mark
        assert stamp_of(grown.words())["fingerprint"] == expected
        grown.subcorpus("late", "year > 1995")
        assert stamp_of(grown.words())["fingerprint"] not in (expected, mark)


def test_it_does_not_depend_on_how_the_loads_were_divided(folder, tmp_path):
    files = [folder / "other.txt", folder / "gold.txt"]
    for file in files:
        colldb.load(tmp_path / "c.duckdb", file)
    assert fingerprint(tmp_path / "c.duckdb") == fingerprint(files)


def test_any_other_corpus_has_another():
    texts = ["dog bites man", "man bites dog", "Dog bites man", "dog bites man!", "dog bites men"]
    marks = [fingerprint(texts=[text]) for text in texts]
    marks.append(fingerprint(texts=texts[:1], lang="fr"))
    marks += [fingerprint(pa.table({"text": texts[:1], "year": [year]})) for year in (1, 2)]
    assert len(set(marks)) == len(marks)


def test_all_of_a_long_text_counts(monkeypatch):
    monkeypatch.setattr(fingerprints, "BLOCKS_AT_ONCE", 1)
    texts = ("a b", "a b", "b a", "a, b")
    one, same, *others = (fingerprint(texts=["a b", text, "a b"]) for text in texts)
    assert one == same
    assert one not in others


@pytest.mark.slow
@pytest.mark.parametrize(
    ("version", "published"), [(1, "433b2865d4875b23"), (3, "a6d1f7f22f01467f")]
)
def test_no_upgrade_changes_a_fingerprint(version, published, tmp_path):
    """Not of the file, nor of colldb or DuckDB: old exports still show these."""
    db = releases.unpacked(version, tmp_path / "old.duckdb")
    assert fingerprint(db) == published
    colldb.upgrade(db)
    assert fingerprint(db) == published


def test_nothing_is_worked_out_for_plain_data(corpus, monkeypatch):
    monkeypatch.delattr(fingerprints, "of_corpus")
    assert written(corpus.words(top=1), "csv").startswith(b"word,")


def test_nor_for_storing_codes(monkeypatch):
    monkeypatch.delattr(fingerprints, "of_corpus")
    lines = pa.table({"document": ["a"], "position": [1], "length": [1]})
    assert colldb.open(texts={"a": "tea"}).annotate("code", lines).added == 1


@pytest.mark.slow
def test_codes_come_back_from_a_stamped_workbook_and_change_the_fingerprint(folder, tmp_path):
    db, lines = shutil.copy(folder / "c.duckdb", tmp_path), tmp_path / "lines.xlsx"
    marks = [fingerprint(db)]
    for code in ("drink", "meal"):
        with colldb.open(db) as corpus:
            corpus.kwic("tea", lengths=True, top=1).write(lines)
        book = openpyxl.load_workbook(lines)
        place = book.active.max_column + 1
        book.active.cell(1, place, "sense")
        book.active.cell(2, place, code)
        book.save(lines)
        colldb.annotate(db, "use", lines, replace=True)
        marks.append(fingerprint(db))
    assert len(set(marks)) == 3
