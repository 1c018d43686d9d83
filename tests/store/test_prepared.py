"""A kept plan gives the rows that a new one would."""

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb
from colldb.store import prepared
from colldb.store.expressions import column
from colldb.store.queries import table
from colldb.store.steps import Steps, rows_of
from colldb.store.supplied import Supplied

TEXT = "a cup of strong tea and a glass of milk , or it's a cup of weak tea with no milk"
WORDS = ["tea", "cup", "milk", "it's", "absent", "a", "of", "weak"]
SCHEMA = pa.schema(
    {"text": pa.string(), "real": pa.float64(), "whole": pa.int64(), 'a "flag"': pa.bool_()}
)
VALUES = st.text(), st.floats(), st.integers(-(2**63), 2**63 - 1), st.booleans()


@pytest.fixture
def kept(monkeypatch):
    """The statements that have run by a kept plan."""
    statements, execution = [], prepared.execution

    def noted(*arguments):
        if statement := execution(*arguments):
            statements.append(statement)
        return statement

    monkeypatch.setattr(prepared, "execution", noted)
    return statements


@pytest.fixture(scope="module")
def database():
    with colldb.open(texts=TEXT) as corpus:
        yield corpus._database


def query_of(rows, *conditions):
    steps = Steps()
    return steps.finish(rows_of(steps.add("given", Supplied(lambda: [rows]))).where(*conditions))


def planned_anew(monkeypatch, ask):
    with monkeypatch.context() as patch:
        patch.setattr(prepared, "ASKED_BEFORE", float("inf"))
        return ask()


@settings(max_examples=40, deadline=None)
@given(st.lists(st.tuples(*(st.none() | values for values in VALUES)), max_size=5))
def test_any_values_arrive_as_they_are(database, listed):
    rows = pa.Table.from_pylist([dict(zip(SCHEMA.names, r, strict=True)) for r in listed], SCHEMA)
    for _ in range(prepared.ASKED_BEFORE + 1):
        back = database.table(query_of(rows))
    with database.session() as session:
        assert session.connection.for_plans(session.schema).plans
    assert back.schema == SCHEMA
    assert repr(back.to_pylist()) == repr(rows.to_pylist())  # NaN and -0.0 too


@pytest.mark.parametrize(
    "options", [{"top": 3}, {"top": None, "measures": "pmi,log_dice", "min": "ll=0.1"}]
)
def test_each_word_gets_its_own_rows(monkeypatch, kept, options):
    with colldb.open(texts=TEXT) as corpus:

        def ask():
            return [corpus.collocates(word, **options).to_arrow() for word in WORDS]

        wanted = planned_anew(monkeypatch, ask)
        assert not kept
        assert ask() == wanted
        assert len(kept) == len(WORDS)
        assert len({statement.partition("(")[0] for statement in kept}) == 1


def test_a_change_and_users_sql_leave_no_old_plan(monkeypatch, kept):
    with colldb.open(texts=[TEXT, "green tea is no milk"]) as corpus:

        def ask():
            return [corpus.collocates("tea").to_arrow() for _ in range(4)][-1]

        before = ask()
        corpus.remove(corpus.documents()[1].document)
        assert (after := ask()) != before
        assert after == planned_anew(monkeypatch, ask)
        len(corpus.sql("SELECT 1"))
        ask()
        len(corpus.sql(kept[-1].partition("(")[0].replace("EXECUTE", "DEALLOCATE")))
        assert ask() == after


def test_each_language_gets_its_own_rows(monkeypatch, kept, tmp_path):
    (file := tmp_path / "memory.csv").write_text("en,fr\na pain in the neck,le pain de mie\n")
    with colldb.open(file, text_column="en,fr") as corpus:

        def ask():
            return [corpus.collocates("pain", lang=lang).to_arrow() for lang in ["en", "fr"] * 3]

        wanted = planned_anew(monkeypatch, ask)
        assert wanted[0] != wanted[1]
        assert ask() == wanted
        assert kept


def test_more_shapes_than_are_kept(database, kept):
    rows = pa.table({"n": range(30)})
    for _ in range(prepared.ASKED_BEFORE + 2):
        for least in [*range(20), 19, 3]:
            assert len(database.table(query_of(rows, column("n") >= least))) == 30 - least
    assert len({statement.partition("(")[0] for statement in kept}) == 16


def test_many_rows_and_scans_are_planned_anew(database, kept):
    many, few = pa.table({"n": range(40_000)}), pa.table({"name": ["no such setting"]})
    is_new = column("name").not_in(rows_of(table("settings"), "name"))
    for _ in range(prepared.ASKED_BEFORE + 2):
        assert database.table(query_of(many)) == many
        assert database.table(query_of(few, is_new)) == few
    assert not kept
