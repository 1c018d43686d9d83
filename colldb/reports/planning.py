"""Resolves the options that say what to count into a plan."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from colldb.counting.plan import (
    ADJACENT,
    Contexts,
    Pattern,
    Plan,
    Relation,
    Segments,
    SketchRelation,
    Smoothing,
    Stored,
    Window,
)
from colldb.counting.stored import imported_name, stored_options
from colldb.errors import UsageError, flag
from colldb.options import (
    Binned,
    Cells,
    Counting,
    Matching,
    Pairing,
    Scope,
    Subcorpus,
    TwoLayers,
    Weighing,
    Windows,
    refuse,
)
from colldb.query import annotations
from colldb.query.columns import region_columns
from colldb.query.grammar import grammar_of
from colldb.query.layers import merged_layers
from colldb.query.spans import Spans
from colldb.query.view import CorpusView
from colldb.store.executor import SqlExecutor
from colldb.store.steps import Steps

Chosen = TypeVar("Chosen", bound=Weighing)
_OF_A_WINDOW = ("window", "left", "right", "min_distance")


def plan_for(executor: SqlExecutor, options: Pairing, default: Window, spans: Spans) -> Plan:
    """The plan for other spans than the subcorpus."""
    return replace(plan_of(executor, replace(options, subcorpus=None), default), spans=spans)


def spans_of(executor: SqlExecutor, options: Subcorpus) -> Spans:
    layer = options.layer if isinstance(options, Scope) else None
    return Spans.where(executor, options.subcorpus, layer or "word")


def view_of(
    executor: SqlExecutor,
    steps: Steps,
    options: Subcorpus,
    within: str | None = None,
    *,
    divided_by: Sequence[str] = (),
    strict: bool = True,
) -> CorpusView:
    """Each unit has one value of the columns or attributes `divided_by`."""
    spans = spans_of(executor, options).divided_by(executor, region_columns(executor, divided_by))
    return CorpusView.of(executor, steps, spans, within, strict=strict)


def check_bin(options: Binned) -> None:
    if options.bin is not None and options.across is None:
        raise UsageError(
            f"{flag('bin')} is for {flag('across')}, as in "
            f"{flag('across', 'year')} {flag('bin', 10)}."
        )


def smoothing_of(options: Weighing) -> Smoothing:
    return Smoothing(options.add_k or 0, options.good_turing, options.distance_weighting)


def plan_of(
    executor: SqlExecutor,
    options: Pairing,
    default: Window,
    needs: Sequence[str] = (),
    *,
    strict: bool = True,
) -> Plan:
    """`needs` names the options that must know where the pairs are. Without `strict`, the options
    were recorded by `as_recorded`, and the corpus may have changed since."""
    if not isinstance(options, Weighing):
        plan = _counted(executor, options, default, strict)
    else:
        if (name := imported_name(executor) if options.counts is None else options.counts) is None:
            plan = _counted(executor, options, default, strict)
        else:
            plan = _from_stored(executor, name, options, needs)
        smoothing = smoothing_of(options)
        plan = replace(plan, smoothing=smoothing, alpha=options.alpha, shift=options.shift)
    if isinstance(options, Matching):
        plan = replace(plan, matching=options.matching)
    return _in_two_layers(executor, plan, options)


def _from_stored(executor: SqlExecutor, name: str, options: Weighing, needs: Sequence[str]) -> Plan:
    made_with = stored_options(executor, name)
    if "imported" in made_with:
        plan = Plan(ADJACENT, Spans("form"), stored=Stored(name, "file"))
        unserved = [flag(option) for option in _counting(options)]
        if _contexts(options) not in (None, "documents"):
            unserved.append(flag("contexts"))
    else:
        plan, unserved = _stored(executor, name, made_with, options)
    unserved += map(flag, needs)
    if options.distance_weighting:
        unserved.append(flag("distance_weighting"))
    return plan.from_text(unserved[0]) if unserved else plan


def _in_two_layers(executor: SqlExecutor, plan: Plan, options: Pairing) -> Plan:
    """The plan with its --collocate-layer, if there is one."""
    layer = options.collocate_layer if isinstance(options, TwoLayers) else None
    if layer is None or layer == plan.layer:
        return plan
    plan = plan.from_text(flag("collocate_layer"))
    view_of(executor, Steps(), Scope(layer=layer))  # refuses a layer that the corpus lacks
    if merged := sorted({layer, plan.layer} & merged_layers(executor).keys()):
        raise UsageError(
            f"{flag('collocate_layer')} shows the same tokens in two ways, and the merged layer "
            f"{merged[0]!r} has tokens of its own. Use layers that are not merged."
        )
    refuse(
        options.given().keys() & {"add_k", "good_turing", "distance_weighting"},
        lambda option: (
            f"{option} is for a table of one layer. Leave it out, or {flag('collocate_layer')}."
        ),
    )
    return replace(plan, collocate_layer=layer)


def _stored(
    executor: SqlExecutor, name: str, made_with: dict[str, Any], options: Weighing
) -> tuple[Plan, list[str]]:
    """With the options that the stored counts cannot serve."""
    stored = Stored(name, "spark" if "spark" in made_with else "text")
    if _contexts(options) and stored.origin == "text":
        raise UsageError(
            f"{flag('counts', name)} has words as its contexts. Leave out one of the two."
        )
    if _contexts(options):
        return Plan(ADJACENT, stored=stored), [flag("contexts")]
    if options.subcorpus and stored.origin == "spark":
        return Plan(ADJACENT, stored=stored), [flag("subcorpus")]
    again = counting_again(executor, name, options)
    plan = replace(_counted(executor, again, ADJACENT, strict=False), stored=stored)
    unserved = []
    if again.subcorpus != made_with.get("subcorpus"):
        unserved.append(flag("subcorpus"))
    if plan.convention == "span":
        unserved.append(flag("convention", "span"))
    return plan, unserved


def _counting(options: Pairing) -> dict[str, Any]:
    """The options that say how to count. Without a pattern, --cql is about a query alone."""
    given = Counting.pick(options.given())
    if options.pattern is None:
        given.pop("cql", None)
    return given


def _contexts(options: Pairing) -> str | None:
    if isinstance(options, Cells) and options.contexts != "words":
        return options.contexts
    return None


def _counted(executor: SqlExecutor, options: Pairing, default: Window, strict: bool) -> Plan:
    plan = Plan(
        _pairing(executor, options, default, strict),
        spans_of(executor, options),
        options.segment or options.within,
        (options.convention if isinstance(options, Counting) else None) or "matrix",
    )
    if isinstance(plan.pairing, Contexts):
        columns = region_columns(executor, [plan.pairing.name])
        plan = replace(plan, spans=plan.spans.divided_by(executor, columns))
    if plan.convention in ("cqpweb", "span") and not isinstance(plan.pairing, Window):
        raise UsageError(f"{flag('convention', plan.convention)} needs a window.")
    return plan


def _pairing(
    executor: SqlExecutor, options: Pairing, default: Window, strict: bool
) -> Window | Pattern | Relation | SketchRelation | Segments | Contexts:
    given = _counting(options)
    if contexts := _contexts(options):
        unfit = sorted(given.keys() - {"layer", "subcorpus"})
        if isinstance(options, Weighing) and options.distance_weighting:
            unfit.append("distance_weighting")
        if unfit:
            raise UsageError(f"With documents as contexts, {flag(unfit[0])} has no meaning.")
        return Contexts(contexts)
    _check_one_way(options)
    if options.grammar is not None and options.relation is None:
        raise UsageError(
            f"{flag('grammar')} says what {flag('relation')} may name. "
            "Give that too, or leave it out."
        )
    if segments := segments_of(options):
        return segments
    if options.pattern is not None:
        return Pattern(options.pattern, options.cql)
    if options.relation is not None:
        return _relation(executor, options.relation, options, strict)
    return window_of(options, default)


def window_of(options: Windows, default: Window) -> Window:
    left, right = default.left, default.right
    if any(side is not None for side in (options.window, options.left, options.right)):
        left = (options.window or 0) if options.left is None else options.left
        right = (options.window or 0) if options.right is None else options.right
    window = Window(left, right, options.min_distance or 1)
    if window.reach == 0:
        raise UsageError(
            f"The window is empty: {flag('left')} or {flag('right')} must be 1 or more."
        )
    if window.reach < window.min_distance:
        raise UsageError(
            f"The window is empty: {flag('min_distance', window.min_distance)} lies beyond its "
            f"{window.reach} words. Widen it, as with {flag('window', window.min_distance)}."
        )
    return window


def _check_one_way(options: Pairing) -> None:
    given = _counting(options)
    ways = [name for name in ("segment", "pattern", "relation", *_OF_A_WINDOW) if name in given]
    if len(ways) > 1 and ways[0] not in _OF_A_WINDOW:
        raise UsageError(f"{flag(ways[0])} and {flag(ways[1])} each pair words. Give one of them.")


def segments_of(options: Pairing) -> Segments | None:
    """What --segment asks for, if it is given."""
    if options.segment is None:
        return None
    _check_one_way(options)
    given = options.given()
    refuse(
        given.keys() & {"convention", "distance_weighting", "add_k", "good_turing"},
        lambda option: (
            f"{flag('segment')} counts the {options.segment}s that hold each word and both, so "
            f"{option} cannot apply. Leave out one of the two."
        ),
    )
    if options.within not in (None, "document", options.segment):
        raise UsageError(
            f"{flag('segment', options.segment)} pairs all the words of a {options.segment}, so "
            f"{flag('within', options.within)} cannot apply. Leave out one of the two."
        )
    return Segments(options.segment)


def _relation(
    executor: SqlExecutor, name: str, options: Pairing, strict: bool
) -> Relation | SketchRelation:
    """Unless a grammar is given, a dependency label goes before a sketch's relation."""
    if options.grammar is not None:
        return SketchRelation(name, grammar_of(executor, options.grammar, strict=strict))
    if strict:
        grammar = grammar_of(executor, None)
        if grammar.find(name) and not annotations.is_relation(executor, name):
            return SketchRelation(name, grammar)
    return Relation(name)


def is_of_a_sketch(executor: SqlExecutor, options: Pairing) -> bool:
    """Whether --relation names a sketch's relation."""
    name = options.relation
    return name is not None and isinstance(_relation(executor, name, options, True), SketchRelation)


def as_recorded(plan: Plan, given: dict[str, Any]) -> dict[str, Any]:
    """The options of a count or a merge, such that they mean the same when text is appended."""
    if not isinstance(plan.pairing, SketchRelation):
        return given
    if not plan.pairing.grammar.is_built_in:
        raise UsageError(
            "What is stored follows the text, so it cannot depend on a file of relations. Give the "
            f"relation's query as {flag('pattern')}."
        )
    return given | {"grammar": plan.pairing.grammar.name}


def counting_again(executor: SqlExecutor, name: str, options: Chosen) -> Chosen:
    """The options that count the text as a stored count did. Their `cql` is its pattern's."""
    made_with, given = stored_options(executor, name), _counting(options)
    made_with.pop("spark", None)
    for option in given.keys() - {"convention", "subcorpus"}:
        if given[option] != made_with.get(option):
            raise UsageError(
                f"{flag('counts', name)} is already counted, so "
                f"{flag(option, given[option])} cannot apply. Leave out one of the two."
            )
    counting = made_with | given
    if "subcorpus" in made_with and counting["subcorpus"] != made_with["subcorpus"]:
        counting["subcorpus"] = f"({made_with['subcorpus']}) AND ({given['subcorpus']})"
    if not counting.keys() & {"segment", "pattern", "relation", "window", "left", "right"}:
        counting["right"] = ADJACENT.right
    if "pattern" in counting:
        counting.setdefault("cql", False)
    return replace(options, counts=None, **counting)
