"""A call's options, resolved once into a plan of what to count. No later step sees the options."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from colldb.counting.held import imported_name, stored_options
from colldb.counting.stretches import Stretches
from colldb.counting.window import ADJACENT, Window, window_of
from colldb.errors import UsageError
from colldb.options import Cells, Counting, Pairing, Scope, TwoLayers, Weighing, flag, refuse
from colldb.query import annotations
from colldb.query.grammar import SketchGrammar, grammar_of
from colldb.query.view import CorpusView, SqlExecutor, merged_layers, view_of
from colldb.store.steps import Steps
from colldb.wording import as_given

Chosen = TypeVar("Chosen", bound=Weighing)
_OF_A_WINDOW = ("window", "left", "right", "min_distance")


class Pattern(NamedTuple):
    text: str
    is_cql: bool


class Relation(NamedTuple):
    name: str


class SketchRelation(NamedTuple):
    name: str  # as a sketch shows it
    grammar: SketchGrammar


class Units(NamedTuple):
    """Words are paired where one sentence or document holds both."""

    name: str

    def __str__(self) -> str:
        return f"{self.name}s that hold both words"


class Contexts(NamedTuple):
    """Words are paired with the documents that hold them, or with a metadata column's values."""

    name: str


class Held(NamedTuple):
    """Counts that the database holds."""

    name: str
    origin: str  # text, file or spark


@dataclass(frozen=True)
class Plan:
    pairing: Window | Pattern | Relation | SketchRelation | Units | Contexts
    layer: str = "word"
    subcorpus: str | None = None
    within: str | None = None
    convention: str = "matrix"
    is_weighted: bool = False  # by distance
    held: Held | None = None  # if the counts need not be made
    collocate_layer: str | None = None  # if it is not `layer`
    stretches: Stretches | None = field(default=None, compare=False)  # in place of documents

    @property
    def has_text(self) -> bool:
        return self.held is None or self.held.origin == "text"

    def view(self, executor: SqlExecutor, steps: Steps, *, strict: bool = True) -> CorpusView:
        scope = Scope(layer=self.layer, subcorpus=self.subcorpus)
        view = view_of(executor, steps, scope, self.within, strict=strict)
        if self.stretches:
            view = self.stretches.in_place_of_documents(steps, view)
        return replace(view, collocate_layer=self.collocate_layer)

    def from_text(self, needed_by: str) -> "Plan":
        """The plan that counts again, for something that stored counts do not hold."""
        if self.held is None or self.has_text:
            return replace(self, held=None)
        holds = "imported counts" if self.held.origin == "file" else "only counts from Spark"
        raise UsageError(
            f"{needed_by} needs running text, and {self.held.name} holds {holds}. Leave it out."
        )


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
    name = None
    if isinstance(options, Weighing):
        name = imported_name(executor) if options.counts is None else options.counts
    if name is None:
        return _in_two_layers(executor, _counted(executor, options, default, strict), options)
    assert isinstance(options, Weighing)
    made_with = stored_options(executor, name)
    if "imported" in made_with:
        plan = Plan(ADJACENT, "form", held=Held(name, "file"))
        unserved = [flag(option) for option in _counting(options)]
        if _contexts(options) not in (None, "documents"):
            unserved.append("--contexts")
    else:
        plan, unserved = _stored(executor, name, made_with, options)
    unserved += map(flag, needs)
    if options.distance_weighting:
        unserved.append("--distance-weighting")
    return _in_two_layers(executor, plan.from_text(unserved[0]) if unserved else plan, options)


def _in_two_layers(executor: SqlExecutor, plan: Plan, options: Pairing) -> Plan:
    """The plan with its --collocate-layer, if there is one."""
    layer = options.collocate_layer if isinstance(options, TwoLayers) else None
    if layer is None or layer == plan.layer:
        return plan
    plan = plan.from_text("--collocate-layer")
    view_of(executor, Steps(), Scope(layer=layer))  # refuses a layer that the corpus lacks
    if merged := sorted({layer, plan.layer} & merged_layers(executor).keys()):
        raise UsageError(
            f"--collocate-layer shows the same tokens in two ways, and the merged layer "
            f"{merged[0]!r} has tokens of its own. Use layers that are not merged."
        )
    refuse(
        options.given().keys() & {"add_k", "good_turing", "distance_weighting"},
        lambda option: f"{option} is for a table of one layer. Leave it out, or --collocate-layer.",
    )
    return replace(plan, collocate_layer=layer)


def _stored(
    executor: SqlExecutor, name: str, made_with: dict[str, Any], options: Weighing
) -> tuple[Plan, list[str]]:
    """With the options that the stored counts cannot serve."""
    held = Held(name, "spark" if "spark" in made_with else "text")
    if _contexts(options) and held.origin == "text":
        raise UsageError(f"--counts {name} has words as its contexts. Leave out one of the two.")
    if _contexts(options):
        return Plan(ADJACENT, held=held), ["--contexts"]
    again = counting_again(executor, name, options)
    plan = replace(_counted(executor, again, ADJACENT, strict=False), held=held)
    unserved = []
    if plan.subcorpus != made_with.get("subcorpus"):
        unserved.append("--subcorpus")
    if plan.convention == "span":
        unserved.append("--convention span")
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
        options.layer or "word",
        options.subcorpus,
        options.segment or options.within,
        (options.convention if isinstance(options, Counting) else None) or "matrix",
        isinstance(options, Weighing) and options.distance_weighting,
    )
    if plan.convention in ("cqpweb", "span") and not isinstance(plan.pairing, Window):
        raise UsageError(f"--convention {plan.convention} needs a window.")
    return plan


def _pairing(
    executor: SqlExecutor, options: Pairing, default: Window, strict: bool
) -> Window | Pattern | Relation | SketchRelation | Units | Contexts:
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
        raise UsageError("--grammar says what --relation may name. Give that too, or leave it out.")
    if units := units_of(options):
        return units
    if options.pattern is not None:
        return Pattern(options.pattern, options.cql)
    if options.relation is not None:
        return _relation(executor, options.relation, options, strict)
    return window_of(options, default)


def _check_one_way(options: Pairing) -> None:
    given = _counting(options)
    ways = [name for name in ("segment", "pattern", "relation", *_OF_A_WINDOW) if name in given]
    if len(ways) > 1 and ways[0] not in _OF_A_WINDOW:
        raise UsageError(f"{flag(ways[0])} and {flag(ways[1])} each pair words. Give one of them.")


def units_of(options: Pairing) -> Units | None:
    """What --segment asks for, if it is given."""
    if options.segment is None:
        return None
    _check_one_way(options)
    given = options.given()
    refuse(
        given.keys() & {"convention", "distance_weighting", "add_k", "good_turing"},
        lambda option: (
            f"--segment counts the {options.segment}s that hold each word and both, so {option} "
            "cannot apply. Leave out one of the two."
        ),
    )
    if options.within not in (None, "document", options.segment):
        raise UsageError(
            f"--segment {options.segment} pairs all the words of a {options.segment}, so --within "
            f"{options.within} cannot apply. Leave out one of the two."
        )
    return Units(options.segment)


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


def as_recorded(plan: Plan, given: dict[str, Any]) -> dict[str, Any]:
    """The options of a count or a merge, such that they mean the same when text is appended."""
    if not isinstance(plan.pairing, SketchRelation):
        return given
    if not plan.pairing.grammar.is_built_in:
        raise UsageError(
            "What is stored follows the text, so it cannot depend on a file of relations. Give the "
            "relation's query as --pattern."
        )
    return given | {"grammar": plan.pairing.grammar.name}


def counting_again(executor: SqlExecutor, name: str, options: Chosen) -> Chosen:
    """The options that count the text as a stored count did. Their `cql` is its pattern's."""
    made_with, given = stored_options(executor, name), _counting(options)
    made_with.pop("spark", None)
    for option in given.keys() - {"convention", "subcorpus"}:
        if given[option] != made_with.get(option):
            raise UsageError(
                f"{as_given('--counts', name)} is already counted, so "
                f"{as_given(flag(option), given[option])} cannot apply. Leave out one of the two."
            )
    counting = made_with | given
    if "subcorpus" in made_with and counting["subcorpus"] != made_with["subcorpus"]:
        counting["subcorpus"] = f"({made_with['subcorpus']}) AND ({given['subcorpus']})"
    if not counting.keys() & {"segment", "pattern", "relation", "window", "left", "right"}:
        counting["right"] = ADJACENT.right
    if "pattern" in counting:
        counting.setdefault("cql", False)
    return replace(options, counts=None, **counting)
