"""`merge`: makes and drops layers, and has them follow the text."""

import json
from typing import Any

from colldb.build import counts
from colldb.build.merging import lists
from colldb.build.merging.rounds import Round
from colldb.build.merging.uses import units_of
from colldb.counting.plan import ADJACENT
from colldb.errors import UsageError, flag, unknown
from colldb.options import Choosing, Merging, Pairing, Ranking, refuse
from colldb.query.layers import BASE_LAYERS, merged_layers
from colldb.reports import emptiness
from colldb.reports.planning import as_recorded, plan_of, spans_of, view_of
from colldb.results import Result
from colldb.runtime import progress
from colldb.store import definitions, languages, vectors
from colldb.store.database import Database
from colldb.store.session import Session
from colldb.store.steps import Steps

How = dict[str, Any]

_COPY_UNITS = """
CREATE OR REPLACE TEMP TABLE inherited AS
SELECT * REPLACE ($name AS layer) FROM merged_units WHERE layer = $parent
"""


def merge(database: Database, name: str, options: Merging) -> Result:
    """Returns the units that the layer holds, most frequent first."""
    if not (isinstance(name, str) and name.strip() and name.isprintable()) or name in BASE_LAYERS:
        raise UsageError(f"A merged layer needs a name of its own, such as units, not {name!r}.")
    if options.drop and (others := sorted(options.given(Merging).keys() - {"drop"})):
        raise UsageError(f"{flag('drop')} removes the layer, so {flag(others[0])} cannot apply.")
    with database.writing() as session:
        if options.drop:
            _drop(session, name)
        else:
            with progress.task(f"Merging {name}"):
                _make(session, name, options)
            counts.count_again(session, layer=name)
        vectors.mark_stale(session, layer=name)
        if not database.storage.lacks_views:
            definitions.tie_macros(session)
        units = units_of(session, name)
        hints = [] if len(units) or options.drop else _why_no_units(session, options)
    caption = f"{progress.counted(len(units), 'unit')} in the layer {name}"
    if len(units):
        caption += "; freq: as a token of the layer; uses: in all the text, also in other units"
    return Result(None, units, caption=caption, advise=lambda _: hints)


def _why_no_units(session: Session, options: Merging) -> list[str]:
    if causes := emptiness.Causes(session, options, spans_of(session, options)).nothing_to_find():
        return causes
    if options.expressions is not None:
        return [f"None of the expressions occurs within a {options.within or 'phrase'}."]
    return [emptiness.untried(options) or "The text has no pair that could be joined."]


def _drop(session: Session, name: str) -> None:
    if name not in merged_layers(session):
        raise unknown("merged layer", name, merged_layers(session))
    if count := min(counts.counted_from_text(session, name), default=None):
        raise UsageError(
            f"The stored count {count} is of this layer. First: colldb count DB {count} --drop"
            + languages.in_a_command(session)
        )
    _delete(session, name)


def _delete(session: Session, name: str) -> None:
    if name in merged_layers(session):
        session.mark_changed()
    for target in ("merged_layers", "merged_units", "merged_blocks", "positions"):
        session.run(f"DELETE FROM {target} WHERE layer = $name", name=name)


def _make(session: Session, name: str, options: Merging) -> None:
    parent = view_of(session, Steps(), options)
    if name == parent.base or name in merged_layers(session).values():
        raise UsageError(f"A layer is merged from {name}, so this one needs another name.")
    _check(options)
    # A layer takes over its parent's lists, and so outlives it.
    recipe = session.value("SELECT rounds FROM merged_layers WHERE layer = $n", n=parent.layer)
    rounds: list[How] = json.loads(recipe or "[]")
    session.run(_COPY_UNITS, name=name, parent=parent.layer)
    _delete(session, name)
    session.run("INSERT INTO merged_units FROM inherited; DROP TABLE inherited")
    session.run(
        "INSERT INTO merged_layers VALUES ($name, $base, '[]')", name=name, base=parent.base
    )
    _apply(session, name, parent.base, rounds, 0)

    within = options.within or (None if options.relation else "phrase")
    pairing = _pairing(session, options, within)
    for _ in range(options.rounds):
        number = len(rounds) + 1
        if options.expressions is not None:
            size = lists.from_expressions(session, name, parent.base, number, options.expressions)
            rounds.append({"listed": True, "within": within})
        else:
            asked = (
                Ranking.pick(options.given()) | pairing | {"layer": name if rounds else parent.base}
            )
            size = lists.from_ranking(session, name, number, Ranking.parse(asked))
            rounds.append(pairing)
        Round(session, name, parent.base, number, rounds[-1]).apply(0)
        if not size:
            progress.notice(f"No pair is merged in round {number}.")
            break
    update = "UPDATE merged_layers SET rounds = $rounds WHERE layer = $name"
    session.run(update, rounds=json.dumps(rounds), name=name)


def _pairing(session: Session, options: Merging, within: str | None) -> How:
    # Unlike a window, a pattern gives each pair's place, and its sums need no second pass.
    pattern = "X Y" if options.pattern is None and options.relation is None else options.pattern
    how = {
        "pattern": pattern,
        "cql": options.cql and options.pattern is not None,
        "relation": options.relation,
        "within": within,
    }
    return as_recorded(plan_of(session, Pairing.parse(how), ADJACENT), how)


def _check(options: Merging) -> None:
    choosing = options.given(Choosing).keys() - {"layer", "within"}
    if options.expressions is not None:
        refuse(
            choosing | (options.given().keys() & {"rounds"}),
            lambda option: f"{flag('expressions')} names the units, so {option} cannot apply.",
        )
    elif not choosing - {"by", "measures", "subcorpus", "cql"}:
        progress.notice(
            "With no filter, every pair is merged. Try "
            f"{flag('min_freq', 10)} {flag('min', 'pmi=7')}."
        )


def _apply(session: Session, name: str, base: str, rounds: list[How], after_document: int) -> None:
    for number, how in enumerate(rounds, 1):
        Round(session, name, base, number, how).apply(after_document)


def follow(session: Session) -> None:
    """Apply each layer's lists to the documents that it does not hold yet."""
    for name, base, rounds in session.rows("SELECT layer, base, rounds FROM merged_layers"):
        last = session.value("SELECT max(document_id) FROM merged_blocks WHERE layer = $n", n=name)
        _apply(session, name, base, json.loads(rounds), last or 0)


def merge_again(session: Session) -> None:
    """After a removal: make each layer anew, less the pairs that only the removed text had."""
    for name, base, rounds in session.rows("SELECT layer, base, rounds FROM merged_layers"):
        for target in ("merged_blocks", "positions"):
            session.run(f"DELETE FROM {target} WHERE layer = $name", name=name)
        for number, how in enumerate(json.loads(rounds), 1):
            step = Round(session, name, base, number, how)
            step.drop_unmet_pairs()
            step.apply(0)
