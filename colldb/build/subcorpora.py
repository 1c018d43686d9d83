"""`subcorpus`: keeps a condition under a name, and sees that each still holds after a change."""

import re
import shlex
from collections.abc import Mapping

from colldb.build import counts
from colldb.errors import UsageError, unknown
from colldb.query import regions
from colldb.query.columns import check_has_its_kind, column_names, metadata_columns
from colldb.query.spans import Spans
from colldb.readers.grids import key
from colldb.store import definitions, languages, subcorpora
from colldb.store.confinement import beyond_its_row
from colldb.store.database import Database
from colldb.store.expressions import sql
from colldb.store.session import Session, parsed_expression

# What --group, --show, --contexts and --test take beside columns, and what units of text have.
_MEANS_SOMETHING_ELSE = re.compile(
    r"[lr]\d+|match|length|none|all|words|documents?|tokens|(document|unit|group)_id"
)
_IS_A_KEYWORD = """
FROM duckdb_keywords()
WHERE keyword_name = $name AND keyword_category IN ('reserved', 'type_function')
"""
_EXAMPLE = "year > 1945"


def keep(database: Database, name: str, condition: str | None, *, drop: bool) -> int:
    """Returns the number of tokens in the subcorpus."""
    if not isinstance(name, str) or not isinstance(condition, str | None):
        raise UsageError("A subcorpus's name and its condition are both text.")
    name, condition = key(name), (condition or "").strip()
    if drop == bool(condition):
        raise UsageError(f"Either give a condition, such as {_EXAMPLE!r}, or drop {name}.")
    with database.writing() as session:
        named = subcorpora.listed(session)
        if drop:
            _check_unused(session, name, named)
        else:
            _check_name(session, name)
            _check_condition(name, condition, named, session)
        session.run("DELETE FROM named_subcorpora WHERE name = $name", name=name)
        if not drop:
            row = "INSERT INTO named_subcorpora VALUES ($name, $condition)"
            session.run(row, name=name, condition=condition)
            _check_holds(session, name)
        has_views = not database.storage.lacks_views
        for side in languages.each(session) if has_views else ():
            definitions.reinstall_view(side, "documents")
        follow(session, has_views=has_views)
        changed = {name, *_built_on(name, named)}
        for side in languages.each(session):
            counts.count_again(side, only=_counts_of(side, changed))
        session.mark_changed()
        is_here = not (drop or _lacking(session, name))
        return Spans.where(session, name).tokens if is_here else 0


def follow(session: Session, *, has_views: bool) -> None:
    """Refuse a change after which a subcorpus would mean something else, or nothing."""
    for name in subcorpora.listed(session):
        try:
            _check_unambiguous(session, name)
            _check_holds(session, name)
        except UsageError as error:
            raise UsageError(
                f"Nothing was changed, as the subcorpus {name} could not follow. {error.marked}\n"
                f"Remove it first: {_dropping(name)}"
            ) from error
    for side in languages.each(session) if has_views else ():
        subcorpora.add_columns(side)


def _dropping(name: str) -> str:
    return f"colldb subcorpus DB {name} --drop"


def _check_name(session: Session, name: str) -> None:
    if not re.fullmatch(r"[^\W\d]\w*", name):
        raise UsageError(
            f"A subcorpus's name has letters, digits and _, and starts with a letter, as post_war "
            f"does. {name!r} does not."
        )
    if _MEANS_SOMETHING_ELSE.fullmatch(name) or session.rows(_IS_A_KEYWORD, name=name):
        raise UsageError(f"{name} has a meaning in options or in SQL. Choose another name.")
    _check_unambiguous(session, name)


def _check_unambiguous(session: Session, name: str) -> None:
    for side in languages.each(session):
        if name in metadata_columns(side):
            raise UsageError(f"{name} cannot name both a subcorpus and a metadata column.")
        if regions.find_kind(side, name):
            raise UsageError(f"{name} cannot name both a subcorpus and a kind of region.")


def _check_condition(name: str, condition: str, named: Mapping[str, str], session: Session) -> None:
    if found := beyond_its_row(session, parsed_expression(condition, "CONDITION")):
        raise UsageError(
            f"A named subcorpus depends on metadata and attributes alone, so it cannot hold {found}. "
            "To keep any choice of documents, load it as a column of metadata."
        )
    if looped := subcorpora.names_in(condition) & {name, *_built_on(name, named)}:
        through = "" if name in looped else f", through {min(looped)}"
        raise UsageError(f"The condition of {name} cannot depend on {name} itself{through}.")


def _lacking(side: Session, name: str) -> list[str]:
    """The columns and attributes of a subcorpus that a language does not have."""
    known = {"document", "tokens", *metadata_columns(side)}

    def is_known(used: str) -> bool:
        kind, _, attribute = used.partition(".")
        found = regions.find_kind(side, kind)
        return bool(found and (not attribute or _has_attribute(side, found, attribute)))

    whole = subcorpora.condition_of(name, subcorpora.listed(side))
    return sorted(used for used in subcorpora.names_in(whole) - known if not is_known(used))


def _has_attribute(side: Session, kind: str, name: str) -> bool:
    try:
        return bool(regions.attribute_named(side, kind, name))
    except UsageError:
        return False


def _check_holds(session: Session, name: str) -> None:
    """In each language that has its columns. At least one must."""
    sides = [side for side in languages.each(session) if not _lacking(side, name)]
    if not sides:
        lacked = _lacking(session, name)[0]
        check_has_its_kind(session, lacked)
        others = (known for known in column_names(session) if known != name)
        raise unknown("column", lacked, ["document", "tokens", *others])
    written = subcorpora.listed(session)[name]
    for side in sides:
        spans = Spans.where(side, written)
        units = spans.divided_by(side, spans.named).units(sql(f"({spans.condition}) AS passes"))
        if str(side.columns(units).field("passes").type) != "bool":
            raise UsageError(f"{written!r} is neither true nor false, as {_EXAMPLE!r} is.")


def _built_on(name: str, named: Mapping[str, str]) -> set[str]:
    """The subcorpora whose conditions lead to a name."""
    direct = {other for other, written in named.items() if name in subcorpora.names_in(written)}
    return direct.union(*(_built_on(other, named) for other in direct))


def _counts_of(side: Session, names: set[str]) -> list[str]:
    """The stored counts that are of any of some subcorpora."""
    stored = counts.counted_from_text(side).items()
    conditions = {count: (options.subcorpus or "").strip() or "true" for count, options in stored}
    return [count for count, written in conditions.items() if subcorpora.names_in(written) & names]


def _check_unused(session: Session, name: str, named: Mapping[str, str]) -> None:
    if name not in named:
        raise unknown("subcorpus", name, named)
    if other := min(_built_on(name, named), default=None):
        raise UsageError(f"The subcorpus {other} depends on {name}. First: {_dropping(other)}")
    for side in languages.each(session):
        if count := min(_counts_of(side, {name}), default=None):
            raise UsageError(
                f"The stored count {count} is of this subcorpus. First: colldb count DB "
                f"{shlex.quote(count)} --drop{languages.in_a_command(side)}"
            )
