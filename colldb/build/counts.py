"""`count`: counts that are kept in the database, and follow its text."""

import json
from collections.abc import Collection

from colldb.counting.stored import imports, stored_options
from colldb.errors import UsageError, flag
from colldb.options import Counting, Weighing
from colldb.runtime import progress
from colldb.store import languages, vectors
from colldb.store.expressions import literal
from colldb.store.queries import insert
from colldb.store.session import Session
from colldb.store.steps import Step, Steps, macro, rows_of

_PAIRS = ("word_id", "collocate_id", "f12")
_MARGINS = ("term_id", "freq", "row_sum", "column_sum", "f1", "f2", "n", "p")


def count(session: Session, name: str, options: Counting, *, strict: bool = True) -> int:
    """Store a count, in place of any of that name. Returns the number of pairs in it."""
    from colldb.counting.plan import ADJACENT
    from colldb.counting.sources import source_of
    from colldb.reports.planning import as_recorded, plan_of

    if not name.strip():
        raise UsageError("A stored count needs a name, such as w5.")
    if name in imports(session):
        raise UsageError(
            f"{name} holds imported counts. Choose another name, or first use {flag('drop')}."
        )
    delete(session, name)
    plan = plan_of(session, options, ADJACENT, strict=strict)
    recorded = as_recorded(plan, options.given(Counting))
    with progress.task(f"Counting {name}"):
        source = source_of(session, Steps(), plan, strict=strict)
        pairs = _store(session, "stored_pairs", name, source.steps, source.counts(), _PAIRS)
        source = source_of(session, Steps(), plan, strict=strict)
        margins = macro("with_probability", source.marginals(), Weighing.alpha)
        marginals = source.steps.add("margins", margins)
        _store(session, "stored_margins", name, source.steps, marginals, _MARGINS)
    session.run(
        "INSERT INTO stored_counts VALUES ($name, $options, $is_symmetric, false, $in_window)",
        in_window=source.window is not None,
        name=name,
        options=json.dumps(recorded),
        is_symmetric=source.is_symmetric,
    )
    return pairs


def drop(session: Session, name: str) -> int:
    stored_options(session, name)
    delete(session, name)
    return 0


def delete(session: Session, name: str) -> None:
    vectors.mark_stale(session, counts=name)
    if session.rows("FROM stored_counts WHERE counts = $name", name=name):
        session.mark_changed()
    for target in ("stored_counts", "stored_pairs", "stored_margins", "own_marginals"):
        session.run(f"DELETE FROM {target} WHERE counts = $name", name=name)


def counted_from_text(session: Session, layer: str | None = None) -> dict[str, Counting]:
    """The options of the stored counts, or of those of one layer."""
    rows = session.rows("SELECT counts, options FROM stored_counts WHERE NOT is_imported")
    found = {name: Counting.parse(json.loads(options)) for name, options in rows}
    return {name: options for name, options in found.items() if layer in (None, options.layer)}


def count_again(
    session: Session, layer: str | None = None, only: Collection[str] | None = None
) -> None:
    """Bring the stored counts up to date with the text: all, a layer's, or `only` some."""
    for name, options in counted_from_text(session, layer).items():
        if only is not None and name not in only:
            continue
        in_language = languages.in_a_command(session)  # nothing can be read after an error
        try:
            count(session, name, options, strict=False)
        except UsageError as error:
            raise UsageError(
                f"Nothing was changed, as the stored count {name} could not follow. "
                f"{error.marked}\n"
                f"Remove it first: colldb count DB {name} --drop{in_language}"
            ) from error


def _store(
    session: Session, target: str, name: str, steps: Steps, rows: Step, columns: tuple[str, ...]
) -> int:
    query = steps.finish(rows_of(rows, literal(name), *columns))
    return session.value(insert(target, ["counts", *columns], query))
