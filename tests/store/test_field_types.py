"""An append gives metadata the types that a fresh load of everything gives it."""

import random
from datetime import date

import pyarrow as pa
import pytest

import colldb
from colldb.store import field_types, ordering

KINDS = [
    ["1", "980", "-7", "007", "1.234", "2.5", "1e+05"],
    ["980", "1.234", "12.500", "1,234", "1,5", "1.234,5", "1,234.5"],
    ["03/04/1999", "05/05/2010", "31/12/1999", "12/31/1999", "2010-03-15", "1/2/2003 10:30"],
    ["2010-03-15", "2010-03-15 10:30", "1999-03", "true", "False", "Ely"],
]


def parts(columns):
    """Three tables of two rows. Each column draws on a few values that are easily confused."""
    chance = random.Random(columns)
    pools = [chance.sample([*chance.choice(KINDS), "NA", None], 3) for _ in range(columns)]
    return [
        pa.table(
            {"text": ["a", "b"]}
            | {
                f"c{n}": pa.array(chance.choices(pool, k=2), pa.string())
                for n, pool in enumerate(pools)
                if chance.random() < 0.9
            }
        )
        for _ in range(3)
    ]


def documents(path):
    with colldb.open(path) as corpus:
        return corpus.sql("SELECT * EXCLUDE (document) FROM documents").to_arrow()


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        (50, {}),
        pytest.param(300, {}, marks=pytest.mark.slow),
        pytest.param(150, {"date_order": "mdy", "decimal_mark": "comma"}, marks=pytest.mark.slow),
    ],
)
def test_appends_are_typed_as_one_load_is(columns, options, monkeypatch):
    monkeypatch.setattr("colldb.store.ordering.doubt", lambda *_: None)  # only words a notice
    tables = parts(columns)
    colldb.load("whole.duckdb", pa.concat_tables(tables, promote_options="default"), **options)
    colldb.load("grown.duckdb", tables[0], **options)
    monkeypatch.delattr(field_types, "find")  # so nothing is typed from the start
    for table in tables[1:]:
        colldb.load("grown.duckdb", table)
    whole, grown = documents("whole.duckdb"), documents("grown.duckdb")
    assert len(set(whole.schema.types)) >= 4
    assert grown.schema == whole.schema
    assert grown.to_pydict() == whole.to_pydict()


@pytest.mark.slow
def test_a_replaced_row_no_longer_decides_a_type():
    def load(day, **options):
        rows = pa.table({"id": ["a", "b"], "text": ["x", "y"], "day": ["2001-02-03", day]})
        colldb.load("c.duckdb", rows, key="id", **options)
        return documents("c.duckdb")["day"].to_pylist()

    assert load("soon") == ["2001-02-03", "soon"]
    assert load("2004-05-06", replace=True) == [date(2001, 2, 3), date(2004, 5, 6)]


def test_many_columns_in_doubt_share_a_notice(monkeypatch):
    said = []
    monkeypatch.setattr(ordering, "notice", said.append)
    rows = pa.table({"text": ["a"]} | {f"c{n}": ["03/04/1999"] for n in range(7)})
    with colldb.open(rows) as corpus:
        said.clear()
        ordering.point_out(corpus._database, rows.column_names[1:])
    assert len(said) == 6
    assert "c0 cannot be put in order" in said[0]
    assert said[5].endswith("2 more columns: c5, c6")
