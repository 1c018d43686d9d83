"""The ways of pairing words. Each gives pair counts and their margins."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from colldb.counting.measures import chosen
from colldb.counting.scoring import Scores
from colldb.counting.sources.base import PairSource, among
from colldb.counting.sources.documents import DocumentSource
from colldb.counting.sources.grammar import PatternPairs, RelationPairs
from colldb.counting.sources.stored import (
    FilePairs,
    ImportedPairs,
    SparkPairs,
    StoredPairs,
    imports,
    stored_options,
)
from colldb.counting.sources.text import TextPairs
from colldb.counting.sources.windows import SpanPairs, WindowPairs
from colldb.counting.window import ADJACENT, Window, window_of
from colldb.errors import UsageError
from colldb.options import (
    Candidates,
    Cells,
    Counting,
    Explaining,
    Matrices,
    Pairing,
    Weighing,
    flag,
)
from colldb.progress import notice
from colldb.query import annotations
from colldb.query.items import Item, parse_sequence
from colldb.query.view import CorpusView, SqlExecutor, view_of
from colldb.store.steps import Steps
from colldb.wording import as_given

__all__ = [
    "ImportedPairs",
    "PairSource",
    "TextPairs",
    "among",
    "counting_again",
    "imported_name",
    "imports",
    "paired",
    "source_of",
    "stored_options",
]

Chosen = TypeVar("Chosen", bound=Weighing)
_OF_A_WINDOW = ("window", "left", "right", "min_distance")


def source_of(
    executor: SqlExecutor,
    steps: Steps,
    options: Counting,
    default: Window,
    items: Sequence[Item] = (),
    *,
    strict: bool = True,
    node: Item | None = None,
    by_document: Sequence[str] = (),
) -> PairSource:
    """`items` are those that will choose its rows and columns. If one has a part of speech, the
    source tells parts of speech apart. `node` is the one word whose row is wanted, and `by_document`
    names the options that need to know where the pairs are."""
    is_tagged = annotations.check_tags(executor, items)
    if isinstance(options, Weighing):
        name = imported_name(executor) if options.counts is None else options.counts
        if name is not None:
            needs = [*by_document, *["pos"] * is_tagged]
            if held := _held(executor, steps, name, options, needs):
                return held
            options = counting_again(executor, name, options)
        if isinstance(options, Cells) and options.contexts not in (None, "words"):
            return DocumentSource(executor, steps, options, is_tagged)
    view = view_of(executor, steps, options, options.within, strict=strict)
    source = paired(executor if strict else None, steps, view, options, default, is_tagged)
    return _by_convention(source, options.convention or "matrix", node)


def _by_convention(source: TextPairs, convention: str, node: Item | None) -> TextPairs:
    if convention in ("cqpweb", "span") and not source.window:
        raise UsageError(f"--convention {convention} needs a window.")
    if convention == "span":
        if node is None or not isinstance(source, WindowPairs):
            raise UsageError(
                "--convention span is about one word's windows, so it is for `collocates`, "
                "`explain` and `compare`."
            )
        return SpanPairs(source, node)
    source.convention = convention
    return source


def paired(
    executor: SqlExecutor | None,
    steps: Steps,
    view: CorpusView,
    options: Pairing,
    default: Window,
    is_tagged: bool = False,
) -> TextPairs:
    """The pairs that the options describe. An `executor` checks that the corpus has their labels."""
    ways = [name for name in ("pattern", "relation", *_OF_A_WINDOW) if name in options.given()]
    if len(ways) > 1 and ways[0] not in _OF_A_WINDOW:
        raise UsageError(f"{flag(ways[0])} and {flag(ways[1])} each pair words. Give one of them.")
    if options.pattern is not None:
        items = parse_sequence(options.pattern, "--pattern", marks="XY")
        if executor:
            annotations.check_tags(executor, items)
        has_tags = is_tagged or any(item.tags for item in items)
        return PatternPairs(steps, view.tagged(steps, has_tags), is_tagged, items, options.pattern)
    view = view.tagged(steps, is_tagged)
    if options.relation is not None:
        if options.within == "phrase":
            raise UsageError("A dependency may span phrases, so --within phrase cannot apply.")
        labels = annotations.relations(executor, options.relation)
        return RelationPairs(steps, view, labels, options.relation)
    is_weighted = isinstance(options, Weighing) and options.distance_weighting
    return WindowPairs(steps, view, window_of(options, default), is_weighted)


def imported_name(executor: SqlExecutor, counts: str | None = None) -> str | None:
    """The import that a query is on: the one it names, or that of a database with no text."""
    if counts is not None:
        return counts if counts in imports(executor) else None
    names = imports(executor, unless_text=True)
    if len(names) > 1:
        raise UsageError(f"Choose the counts to use with --counts: {', '.join(names)}.")
    return names[0] if names else None


def _held(
    executor: SqlExecutor, steps: Steps, name: str, options: Weighing, needs: Sequence[str]
) -> PairSource | None:
    """A stored count, unless the query needs what is not stored: documents, distances or tags."""
    made_with, given = stored_options(executor, name), options.given(Counting)
    contexts = options.contexts if isinstance(options, Cells) else None
    needs = [*needs, *["distance_weighting"] * options.distance_weighting]
    if "imported" in made_with:
        if given or needs or contexts not in (None, "words", "documents"):
            raise UsageError(
                f"{flag([*given, *needs, 'contexts'][0])} needs running text, and {name} holds "
                "imported counts. Leave it out."
            )
        return FilePairs(executor, steps, name)
    if "spark" in made_with:
        needs += ["contexts"] * (contexts not in (None, "words"))
        return _from_spark(executor, steps, name, options, needs)
    if contexts not in (None, "words"):
        raise UsageError(f"--counts {name} has words as its contexts. Leave out one of the two.")
    again = counting_again(executor, name, options)
    if needs or again.subcorpus != made_with.get("subcorpus") or again.convention == "span":
        return None
    counting = Counting.parse(again.given(Counting))
    return StoredPairs(steps, name, source_of(executor, Steps(), counting, ADJACENT, strict=False))


def _from_spark(
    executor: SqlExecutor, steps: Steps, name: str, options: Weighing, needs: Sequence[str]
) -> PairSource:
    unserved = [*map(flag, needs), *["--subcorpus"] * (options.subcorpus is not None)]
    for option in unserved + ["--convention span"] * (options.convention == "span"):
        raise UsageError(
            f"{option} needs running text, and {name} holds only counts from Spark. Leave it out."
        )
    about = stored_options(executor, name)["spark"]
    source = SparkPairs(steps, name, counting_again(executor, name, options), about)
    if source.min_freq > 1:
        lacks = f"{name} lacks the pairs that were seen fewer than {source.min_freq:,} times"
        if _takes_candidates(executor, options):
            notice(
                f"{lacks}, so lrc corrects for too few candidates and lies too far from 0. For "
                "its true value, count again without --min-freq."
            )
        is_dense = isinstance(options, Matrices) and options.add_k
        if is_dense or isinstance(options, Explaining):
            notice(f"{lacks}. Here, such a pair counts as never seen.")
    return source


def _takes_candidates(executor: SqlExecutor, options: Weighing) -> bool:
    """Whether a query has a measure that depends on the number of pairs in the table."""
    if isinstance(options, Candidates) and Scores(executor, options).takes_candidates:
        return True
    if isinstance(options, Explaining):
        return any(m.takes("candidates") for m in chosen(executor, options.measures or "all"))
    return isinstance(options, Cells) and (options.weight or "").strip().lower().startswith("lrc")


def counting_again(executor: SqlExecutor, name: str, options: Chosen) -> Chosen:
    """The options that count the text as a stored count did."""
    made_with, given = stored_options(executor, name), options.given(Counting)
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
    if not counting.keys() & {"pattern", "relation", "window", "left", "right"}:
        counting["right"] = ADJACENT.right
    return replace(options, counts=None, **counting)
