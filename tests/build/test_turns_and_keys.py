"""Tables as transcripts, and tables that describe speakers or another key's values."""

import json
from pathlib import Path

import pyarrow as pa
import pytest
from helpers import write
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb
from colldb import DataError, UsageError

TALK = (
    "talk,Speaker,place,text\none,Ada,Lund,strong tea\ntwo,Ada,Ume,no tea\none,Bo,Lund,tea again\n"
)


def regions(corpus, kind="turn"):
    query = f"FROM regions WHERE kind = '{kind}' ORDER BY document, position"
    return [(r.document, r.position, r.length, dict(r.attributes)) for r in corpus.sql(query)]


def known(attribute, db="c.duckdb"):
    with colldb.open(db) as corpus:
        return {own["speaker"]: own.get(attribute) for *_, own in regions(corpus)}


def transcript(name, *speakers):
    rows = "".join(f"x,{speaker},{name} tea\n" for speaker in speakers)
    return write(f"{name}.csv", f"talk,speaker,text\n{rows}")


def load(paths=None, **options):
    return colldb.load("c.duckdb", paths, document_column="talk", **options)


def test_rows_with_one_value_make_a_document_and_constant_columns_describe_it():
    corpus = colldb.open(write("t.csv", TALK), document_column="Talk")
    assert regions(corpus) == [
        ("t.csv#one", 1, 2, {"speaker": "Ada", "place": "Lund"}),
        ("t.csv#one", 3, 2, {"speaker": "Bo", "place": "Lund"}),
        ("t.csv#two", 1, 2, {"speaker": "Ada", "place": "Ume"}),
    ]
    assert corpus.sql("FROM documents").to_arrow().to_pylist() == [
        {"document": "t.csv#one", "tokens": 4, "talk": "one", "place": "Lund"},
        {"document": "t.csv#two", "tokens": 2, "talk": "two", "place": "Ume"},
    ]
    assert [row[:3] for row in regions(corpus, "s")] == [row[:3] for row in regions(corpus)]


CELLS = st.lists(
    st.sampled_from(
        [
            *("tea", "Mr.", "well-\n", "\n\n", "<p>", "<!--", "-->", "<script>", "</script>"),
            *("<a href='x", "'>", "&amp;", "\n*** END OF THE PROJECT GUTENBERG EBOOK ***\n"),
            "\n*** START OF THE PROJECT GUTENBERG EBOOK TEA ***\n",
        ]
    ),
    max_size=6,
).map(" ".join)


@pytest.mark.slow
@settings(max_examples=3)
@given(st.lists(st.tuples(st.sampled_from("ab"), CELLS), min_size=40, max_size=60), st.booleans())
def test_a_turn_has_the_words_and_paragraphs_of_its_row_as_a_document(rows, cleans_all):
    talks, texts = zip(*rows, strict=True)
    table = pa.table({"talk": talks, "text": texts, "n": range(len(rows))})
    clean = "html,gutenberg,hyphens" if cleans_all else None
    apart = colldb.open(table, clean=clean).sql("""
        SELECT n, list(length ORDER BY position) FROM documents JOIN regions USING (document)
        WHERE kind = 'p' GROUP BY n
    """)
    together = colldb.open(table.to_reader(5), clean=clean, document_column="talk").sql("""
        SELECT t.attributes['n']::INT, list(p.length ORDER BY p.position)
        FROM regions t JOIN regions p ON t.document = p.document
            AND p.position BETWEEN t.position AND t.position + t.length - 1
        WHERE t.kind = 'turn' AND p.kind = 'p' GROUP BY 1
    """)
    assert dict(together) == dict(apart)


def test_json_may_call_the_speaker_who_and_leave_out_keys():
    rows = [{"talk": 1, "who": "#ada", "text": "tea"}, {"talk": 1, "text": "milk"}]
    file = write("t.jsonl", "\n".join(map(json.dumps, rows)))
    assert regions(colldb.open(file, document_column="talk")) == [
        ("t.jsonl#1", 1, 1, {"speaker": "ada"}),
        ("t.jsonl#1", 2, 1, {}),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"document_column": "chat"}, "t.csv has the columns: talk, .* None is called chat"),
        ({"document_column": "place"}, "t.csv, row 4 under the header, has no place"),
        ({"metadata": "twice.csv"}, 'two different rows for Ada: its age is "7" and "8"'),
        ({"metadata": "ages.csv", "document_column": "talk", "metadata_key": "age"}, "turn.place"),
        ({"metadata": "ages.csv", "metadata_key": "place"}, "None is called place"),
        ({"metadata": "ages.csv", "metadata_key": "quote.age"}, "kind of region named 'quote'"),
        ({"metadata_key": "place"}, "is for a table"),
    ],
)
def test_bad_input_is_named(options, message):
    write("twice.csv", "speaker,age\nAda,7\nBo,1\nAda,8\n")
    write("ages.csv", "speaker,age\nAda,7\nAda,7\n")
    with pytest.raises((DataError, UsageError), match=message):
        colldb.open(write("t.csv", TALK + "two,Cy,,milk\n"), **options)


def test_without_turns_speakers_are_those_of_documents():
    people = pa.table({"Speaker": ["Bo"], "age": [9]})
    corpus = colldb.open(write("t.csv", TALK), metadata=people.to_reader())
    assert [row.age for row in corpus.sql("FROM documents ORDER BY document")] == [None, None, 9]
    with pytest.raises(UsageError, match="no turn of the corpus has a speaker"):
        colldb.open(texts="tea", metadata=people)


@pytest.mark.slow
def test_speakers_rows_stay_reach_later_loads_and_are_overwritten_only_on_request(caplog):
    people = write("people.csv", "speaker,age\nAda,70\nCy,30\n")
    join = load(transcript("a", "Ada", "Bo"), metadata=people).join
    assert (join.key, join.files, join.new_columns) == ("turn.speaker", 1, ["turn.age"])
    assert "No speaker for 1 row of the metadata: Cy" in caplog.text
    assert "No row in the metadata for 1 speaker: Bo" in caplog.text
    preview = colldb.preview(transcript("b", "Cy"), db="c.duckdb", document_column="talk")
    assert preview.regions[-1] == {"kind": "turn", "regions": 1, "attributes": "age, speaker"}
    load([transcript("a", "Bo", "Ada"), "b.csv"], replace=True)
    assert known("age") == {"Ada": "70", "Bo": None, "Cy": "30"}
    with pytest.raises(DataError, match="read in another way"):
        colldb.load("c.duckdb", "a.csv")

    write(people, "speaker,age\nAda,71\nBo,9\nCy,\n")
    join = colldb.preview([], db="c.duckdb", metadata=people).join
    assert (join.files, join.changed) == (3, 2)
    with pytest.raises(DataError, match='age of Ada from "70" to "71"; age of Cy from "30" to no'):
        load(metadata=people)
    assert load(metadata=people, replace=True).join == join
    assert known("age") == {"Ada": "71", "Bo": "9", "Cy": None}


@pytest.mark.slow
def test_one_table_may_give_the_key_of_another():
    def countries():
        with colldb.open("c.duckdb") as corpus:
            return dict(corpus.sql("SELECT document, land FROM documents"))

    load(write("a.txt", "tea"), metadata=write("1.csv", "file,writer\na,Lund\n"))
    load(metadata=write("2.csv", "writer,town\nLund,Ume\nEk,Oslo\n"), metadata_key="writer")
    load(metadata=write("3.csv", "town,land\nUme,SE\nOslo,NO\n"), metadata_key="Town")
    load(write("b.txt", "milk"), metadata=write("1.csv", "file,writer\nb,Ek\n"))
    colldb.load("c.duckdb", write("c.csv", "writer,text\nEk,rum\n"))
    assert countries() == {"a.txt": "SE", "b.txt": "NO", "c.csv#1": "NO"}
    load(metadata=write("1.csv", "file,writer\na,Ek\nb,Berg\n"), replace=True)
    assert countries() == {"a.txt": "NO", "b.txt": None, "c.csv#1": "NO"}


@pytest.mark.slow
def test_nothing_stays_of_a_speaker_whose_turns_are_gone():
    def holds(*secrets):
        return [secret.encode() in Path("c.duckdb").read_bytes() for secret in secrets]

    people = "speaker,job,town\nAda,cook,Qvidja\nZyx,xylographer,\nWyq,quizmaster,\n"
    files = [transcript("a", "Ada", "Zyx"), transcript("b", "Ada", "Wyq")]
    load(files, metadata=write("people.csv", people))
    assert all(holds("Zyx", "xylographer", "Wyq", "quizmaster", "Qvidja"))
    colldb.remove("c.duckdb", "a.csv")
    assert holds("Zyx", "xylographer", "Wyq") == [False, False, True]
    load(transcript("b", "Ada", "Bo"), replace=True)
    assert holds("Wyq", "quizmaster", "Qvidja") == [False, False, True]
    colldb.remove("c.duckdb", column="turn.town")
    assert holds("Qvidja") == [False]
    load(transcript("c", "Ada"))
    assert known("job") == {"Ada": "cook", "Bo": None}
    assert known("town") == {"Ada": None, "Bo": None}


def test_a_repeated_document_takes_its_turns_along():
    file = write("t.csv", "talk,speaker,text\na,Ada,tea\nb,Bo,tea\nc,Cy,rum\n")
    corpus = colldb.open(file, document_column="talk", clean="duplicates")
    assert [(name, own) for name, *_, own in regions(corpus)] == [
        ("t.csv#a", {"speaker": "Ada"}),
        ("t.csv#c", {"speaker": "Cy"}),
    ]
    assert corpus.sql("SELECT count(*) FROM stored_regions")[0][0] == 4
