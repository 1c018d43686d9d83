"""The places that have a code, for an interface that shows them beside its lines."""

from colldb.results import Result
from colldb.store.database import Database
from colldb.store.expressions import column, func, sql
from colldb.store.queries import table
from colldb.store.steps import Steps, rows_of, value


def codes(database: Database, name: str) -> Result:
    """`name` is KIND.ATTRIBUTE. One that is not in use yet has no rows."""
    kind, _, attribute = name.lower().partition(".")
    code = func.map_extract_value(column("attributes"), value(attribute))
    regions = table("stored_regions").alias("r")
    named = regions.join(table("catalogue").alias("c"), sql("c.document_id = r.document_id"))
    found = rows_of(named, "document", "position", "length", code.label("value"))
    found = found.where(func.lower(column("kind")) == value(kind), code.is_not(None))
    in_order = found.order_by(sql("r.document_id"), column("position"), column("length"))
    return Result(database, Steps().finish(in_order))
