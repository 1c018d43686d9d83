"""`hits`: a query's hits, counted by what they hold, what stands beside them, or where they are."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from colldb.counting.bins import Bins, binned
from colldb.counting.scoring import limited
from colldb.errors import UsageError, flag, unknown
from colldb.options import MAX_SIDE, Breakdown
from colldb.query import regions
from colldb.query.checks import check_token_attribute
from colldb.query.columns import (
    check_has_its_kind,
    column_names,
    described_by,
    is_subcorpus,
    metadata_columns,
    region_columns,
)
from colldb.query.conditions import NONE
from colldb.query.cql import layer_name
from colldb.query.hits import Hits
from colldb.query.parsing import Parsed, parse_query
from colldb.query.search import Search
from colldb.query.tree import OWN, labels_in
from colldb.query.view import CorpusView
from colldb.readers.grids import key
from colldb.reports import hints
from colldb.reports.emptiness import Causes, none_asked_for
from colldb.reports.planning import view_of
from colldb.results import Result
from colldb.store import codes
from colldb.store.database import Database
from colldb.store.expressions import Expression, column, quoted, sql
from colldb.store.queries import FromClause, Query, table
from colldb.store.steps import Step, Steps, macro, rows_of
from colldb.store.supplied import Supplied

_COUNTS = ("freq", "docs", "per_million")
_NEIGHBOUR = re.compile(r"([LR])([1-9]\d{0,5})")
_MOST_GROUPS = 20


class _Group(NamedTuple):
    name: str
    kind: str  # match, length, label, neighbour, document or metadata
    attribute: str = OWN
    label: str = ""
    distance: int = 0

    @property
    def is_of_documents(self) -> bool:
        return self.kind in ("document", "metadata")

    @property
    def column(self) -> str:
        return f"{self.name}_2" if self.name in _COUNTS else self.name


def _groups(
    database: Database, view: CorpusView, parsed: Parsed, options: Breakdown
) -> list[_Group]:
    given = options.group.split(",") if isinstance(options.group, str) else options.group
    names = list(dict.fromkeys(str(name).strip() for name in given))
    if names == ["none"]:
        return []
    if not 0 < len(names) <= _MOST_GROUPS:
        raise UsageError(f"{flag('group')} takes from 1 to {_MOST_GROUPS} names, or none.")
    groups = [_group(database, parsed, name) for name in names]
    for group in groups:
        check_token_attribute(database, view, group.attribute)
    return groups


def _group(database: Database, parsed: Parsed, name: str) -> _Group:
    owner, _, attribute = name.partition(".")
    attribute, labels = layer_name(attribute) if attribute else OWN, labels_in(parsed.query.root)
    if name in ("length", "document"):
        return _Group(name, name)
    if owner == "match":
        return _Group(name, "match", attribute)
    if owner in labels:
        return _Group(name, "label", attribute, label=owner)
    if found := _NEIGHBOUR.fullmatch(owner):
        if int(found[2]) > MAX_SIDE:
            raise UsageError(f"A neighbour in {flag('group')} is at most {MAX_SIDE} tokens away.")
        distance = -int(found[2]) if found[1] == "L" else int(found[2])
        return _Group(name, "neighbour", attribute, distance=distance)
    is_attribute = name != owner and regions.find_kind(database, owner)
    if not (
        is_attribute or is_subcorpus(database, name) or key(name) in metadata_columns(database)
    ):
        check_has_its_kind(database, name)
        known = column_names(database)
        choices = ["match", "length", "match.pos", "L1", "R1", "document", *labels, *known, "none"]
        raise unknown("group", name, choices)
    return _Group(name, "metadata")


def _type(group: _Group) -> pa.DataType:
    return pa.list_(pa.int32()) if group.kind == "match" else pa.int32()


def _values(group: _Group, hits: Hits, view: CorpusView) -> pa.Array:
    """For each hit, a length, a term's id, or a list of those."""
    if group.kind == "length":
        return pa.array(hits.last - hits.first + 1)
    if group.kind == "match":
        return hits.terms(group.attribute)
    ids = hits.batch.values(group.attribute)
    if group.kind == "label":
        positions = hits.labels[group.label]
    else:
        positions = hits.beside(group.distance, view.within)
    return pa.array(ids[positions], mask=positions == NONE)


def _rows(search: Search, groups: dict[str, _Group]) -> Iterator[pa.Table]:
    schema = pa.schema({"unit_id": pa.int32()} | {k: _type(g) for k, g in groups.items()})
    yield schema.empty_table()
    reach = max((abs(group.distance) for group in groups.values()), default=0)
    for found in search.with_neighbours(reach):
        for hits in found.in_parts():
            values = [_values(group, hits, search.view) for group in groups.values()]
            yield pa.table([hits.batch.unit_ids(hits.first), *values], schema=schema)


def _grouped_units(
    database: Database,
    steps: Steps,
    view: CorpusView,
    groups: dict[str, _Group],
    width: float | None,
) -> Step:
    """`Spans.groups`, with each unit's value in the groups."""
    fields = [name for name, group in groups.items() if group.kind == "metadata"]
    if width is not None and not fields:
        raise UsageError(
            f"{flag('bin')} is for a metadata column in {flag('group')}, as in "
            f"{flag('group', 'year')} {flag('bin', 10)}."
        )
    values: dict[str, Expression] = {}
    for name, group in groups.items():
        if group.kind == "document":
            values[name] = column("document")
        elif name == fields[-1]:
            values[name] = binned(database, flag("group"), group.name, width)
        else:
            values[name] = described_by(database, flag("group"), group.name)
    return steps.add("groups", view.spans.groups(values), materialized=True)


def _breakdown(
    database: Database, steps: Steps, search: Search, listed: list[_Group], width: float | None
) -> Query:
    groups = {f"group_{number}": group for number, group in enumerate(listed, 1)}
    of_hits = {name: group for name, group in groups.items() if not group.is_of_documents}
    of_documents = {name: group for name, group in groups.items() if group.is_of_documents}
    split = _grouped_units(database, steps, search.view, of_documents, width)
    found = steps.add("hits", Supplied(lambda: _rows(search, of_hits)))
    with_empty = all(group.kind == "metadata" for group in listed)
    counts = steps.add("counted", macro("hit_counts", found, split, with_empty), materialized=None)
    if not groups:  # one row, also where there is no document
        return rows_of(counts, *(sql(f"coalesce(max({name}), 0)").label(name) for name in _COUNTS))
    joined: FromClause = counts.alias("c")
    if of_documents:
        named = steps.add("group_names", rows_of(split, "group_id", *of_documents).distinct())
        joined = joined.join(named.alias("d"), sql("d.group_id = c.group_id"))
    shown = []
    for name, group in groups.items():
        if group.is_of_documents or group.kind == "length":
            shown.append(name)
        elif group.kind == "match":
            texts = macro("spelt_out", steps.add("matched", rows_of(counts, sql(f"{name} AS ids"))))
            spelt = steps.add("spelt", texts).alias(f"{name}_text")
            joined = joined.join(spelt, sql(f"{name}_text.ids = c.{name}"))
            shown.append(f"{name}_text.term")
        else:
            terms = table("terms").alias(f"{name}_text")
            joined = joined.outerjoin(terms, sql(f"{name}_text.term_id = c.{name}"))
            shown.append(f"{name}_text.term")
    names = (group.column for group in listed)
    columns = (sql(f"{value} AS {quoted(name)}") for value, name in zip(shown, names, strict=True))
    rows = rows_of(joined, *columns, *(sql(f"c.{name}") for name in _COUNTS))
    for name, group in groups.items():  # the text around the codes is no group to set beside them
        found_in = region_columns(database, [group.name] if group.kind == "metadata" else [])
        if found_in and found_in[0].kind in codes.kinds(database):
            rows = rows.where(sql(f"(c.freq > 0 OR {name} IS NOT NULL)"))
    return rows.order_by(sql("c.freq DESC"), *map(sql, shown))


def hits(database: Database, query: str, options: Breakdown) -> Result:
    view = view_of(database, Steps(), options, options.within)
    parsed = parse_query(database, view, query, options.cql)
    groups = _groups(database, view, parsed, options)
    columns = region_columns(database, (group.name for group in groups if group.kind == "metadata"))
    view = replace(view, spans=view.spans.divided_by(database, columns))
    search, steps = Search(database, view, parsed.query, options.matching), Steps()
    rows, bins = _breakdown(database, steps, search, groups, options.bin), None
    if options.bin is not None:
        fields = [group for group in groups if group.kind == "metadata"]
        names, shown = [group.name for group in fields], [group.column for group in fields]
        bins = Bins(database, view.spans, flag("group"), names, options.bin, shown)

    def advise(head: pa.Table) -> list[str]:
        if any(head["freq"].to_pylist()):
            thin = bins.hints() if bins else []
            return [*parsed.hints, *hints.other_forms(database, view, parsed), *thin]
        causes = none_asked_for(options) or Causes(database, options, view.spans).no_hit(
            parsed, view
        )
        return [*parsed.hints, *causes]

    width = "" if options.bin is None else f"; in bins of {options.bin:g}"
    caption = f"{parsed.query.text}: {view.caption}{view.limits}{width}"
    return Result(
        database,
        steps.finish(limited(rows, options.top)),
        caption=caption,
        labels=bins.labels if bins else None,
        advise=advise,
    )
