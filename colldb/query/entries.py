"""Finds the entries of the vocabulary that items stand for."""

from collections.abc import Sequence

from colldb.query.items import Item, Spelling
from colldb.store.expressions import Expression, cast, column, false, func, sql
from colldb.store.queries import Query, table, union_all
from colldb.store.steps import Step, Steps, call, macro, rows_of, value

_NO_TERM = sql("NULL::VARCHAR")


def entries_of(steps: Steps, items: Sequence[Item], layer: str, names: Step | None = None) -> Step:
    """`pool, label, term_id`, where a pool is an item's place in the list, from 1. The terms are a
    layer's, or those of a step of `names`."""
    listed = [(pool, word) for pool, item in enumerate(items, 1) for word in item.words]
    parts: list[Query] = []

    def add(finder: str, chosen: list[tuple[int, str]], where: object) -> None:
        if chosen:
            pools, texts = zip(*chosen, strict=True)
            pool = cast(func.list_extract(value(pools), column("number")), "INTEGER").label("pool")
            spelt = column("term") if finder == "named_terms" else _NO_TERM
            parts.append(rows_of(macro(finder, texts, where), pool, "term_id", spelt.label("term")))

    if names is None:
        add("named_terms", [(p, w.parts[0]) for p, w in listed if not w.is_wild], layer)
        add("matching_terms", [(p, w.like) for p, w in listed if w.is_wild], layer)
    else:
        add("matching_names", [(p, w.like) for p, w in listed], names)
    every = table("terms") if names is None else names
    parts += [
        rows_of(every, sql(f"{pool}").label("pool"), "term_id", _NO_TERM.label("term"))
        for pool, item in enumerate(items, 1)
        if not item.words
    ]
    found = steps.add("found", union_all(*parts))
    # A plain word goes by the layer's spelling of it.
    labels = ["" if item.word and names is None else item.label for item in items]
    label = func.nullif(func.list_extract(value(labels), column("pool")), sql("''"))
    members = rows_of(found, "pool", func.coalesce(label, column("term")).label("label"), "term_id")
    return steps.add("members", members.distinct(), materialized=True)


def has_tag(tags: Sequence[Spelling], token: Expression) -> Expression:
    """The condition that a tagged id has one of these parts of speech."""
    labels = macro("matching_labels", [tag.like for tag in tags])
    return is_among(call("tag_of", token), rows_of(labels))


def is_among(token: Expression, wanted: Query) -> Expression:
    # A bare IN is a semi join, which DuckDB may turn round, to hold every token with its stretch.
    return func.coalesce(token.in_(wanted), false())
