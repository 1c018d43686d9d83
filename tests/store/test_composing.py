"""A composed query means what it says, whether its values are bound or printed."""

import duckdb
import pytest

from colldb.store.expressions import Writer, and_, column, func, literal, or_
from colldb.store.queries import select

KEYWORDS = "SELECT DISTINCT keyword_name FROM duckdb_keywords()"


def both_ways(query):
    writer = Writer()
    bound = duckdb.execute(query.written(writer), writer.values).fetchall()
    assert duckdb.execute(str(query)).fetchall() == bound
    return bound


def test_any_name_is_a_name():
    names = [name for (name,) in duckdb.sql(KEYWORDS).fetchall()] + ['a "b"', "Turn.sex", "é"]
    given = select(*(literal(n).label(name) for n, name in enumerate(names)))
    asked = select(*map(column, names)).select_from(given.subquery())
    assert both_ways(asked) == [tuple(range(len(names)))]


@pytest.mark.parametrize("text", ["it's", "$1", "%s ?", "a\\'; DROP TABLE x --", ""])
def test_text_stays_text(text):
    assert both_ways(select(func.lower(text), literal(text).in_([text]))) == [(text.lower(), True)]


def test_operations_nest_as_in_python():
    one, yes, no = literal(1), literal(True), literal(False)
    query = select((one + 2) * 3, one - (one - 5), and_(no, or_(no, yes)), ~(no | yes), one.in_([]))
    assert both_ways(query) == [(9, 5, False, False, False)]
