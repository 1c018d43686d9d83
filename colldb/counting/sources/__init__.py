"""The ways of pairing words. Each gives pair counts and their margins."""

from collections.abc import Sequence

from colldb.counting.plan import Contexts, Pattern, Plan, Relation, Segments, SketchRelation
from colldb.counting.sources.base import PairSource, among
from colldb.counting.sources.contexts import ContextPairs
from colldb.counting.sources.grammar import SketchPairs, pattern_pairs, relation_pairs
from colldb.counting.sources.segments import SegmentPairs
from colldb.counting.sources.stored import FilePairs, SparkPairs, StoredPairs
from colldb.counting.sources.text import TextPairs
from colldb.counting.sources.windows import WindowPairs
from colldb.counting.stored import stored_options
from colldb.errors import UsageError, flag
from colldb.query import annotations
from colldb.query.items import Item
from colldb.query.view import CorpusView
from colldb.store.executor import SqlExecutor
from colldb.store.steps import Steps

__all__ = ["PairSource", "TextPairs", "among", "paired", "source_of"]


def source_of(
    executor: SqlExecutor,
    steps: Steps,
    plan: Plan,
    items: Sequence[Item] = (),
    *,
    strict: bool = True,
    has_node: bool = False,
) -> PairSource:
    """`items` are those that will choose its rows and columns. If one has a part of speech, the
    source tells parts of speech apart. Without `strict`, the corpus may have lost the tags and
    lemmas that the plan names."""
    if plan.convention == "span" and not has_node:
        raise UsageError(
            f"{flag('convention', 'span')} is about one word's windows, so it is for "
            "`collocates`, `explain` and `compare`."
        )
    if is_tagged := annotations.check_tags(executor, items):
        plan = plan.from_text(flag("pos"))
    if is_tagged and plan.collocate_layer:
        raise UsageError(
            f"With {flag('collocate_layer')}, a collocate's part of speech is chosen by a pattern "
            f"and not by {flag('pos')} or a tag. Try one like {flag('pattern', example='Y/ADJ X')}."
        )
    if isinstance(plan.pairing, Segments) and not all(item.word for item in items):
        plan = plan.from_text("A pool of words")  # whose segments are no sum of its words'
    source = _source(executor, steps, plan, is_tagged or bool(plan.collocate_layer), strict)
    source.plan = plan
    if source.is_text:
        source.convention = plan.convention
    return source


def _source(
    executor: SqlExecutor, steps: Steps, plan: Plan, is_tagged: bool, strict: bool
) -> PairSource:
    if plan.stored is None:
        view = plan.view(executor, steps, strict=strict).tagged(steps, is_tagged)
        if isinstance(plan.pairing, Contexts):
            return ContextPairs(executor, steps, view, plan.pairing.name)
        return paired(executor, steps, view, plan, strict=strict)
    name = plan.stored.name
    if plan.stored.origin == "file":
        return FilePairs(executor, steps, name)
    if plan.stored.origin == "spark":
        return SparkPairs(steps, plan, name, stored_options(executor, name)["spark"])
    return StoredPairs(steps, name, _source(executor, Steps(), plan.from_text(""), False, False))


def paired(
    executor: SqlExecutor, steps: Steps, view: CorpusView, plan: Plan, *, strict: bool = True
) -> TextPairs:
    """The tokens of a view that a plan pairs."""
    if isinstance(plan.pairing, Pattern):
        return pattern_pairs(executor, steps, view, plan.pairing, strict)
    if isinstance(plan.pairing, Relation):
        return relation_pairs(executor, steps, view, plan.pairing, strict)
    if isinstance(plan.pairing, SketchRelation):
        return SketchPairs(executor, steps, view, plan.pairing, plan.within)
    if isinstance(plan.pairing, Segments):
        return SegmentPairs(executor, steps, view, plan.pairing)
    assert not isinstance(plan.pairing, Contexts)
    return WindowPairs(executor, steps, view, plan.pairing, plan.smoothing.by_distance)
