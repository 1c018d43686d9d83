"""The ways of pairing words. Each gives pair counts and their margins."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from colldb.analysis import annotations
from colldb.analysis.items import Item, parse_sequence
from colldb.analysis.measures import chosen
from colldb.analysis.samples.base import Sample, among
from colldb.analysis.samples.documents import DocumentSample
from colldb.analysis.samples.grammar import PatternSample, RelationSample
from colldb.analysis.samples.stored import (
    FileSample,
    ImportedSample,
    SparkSample,
    StoredSample,
    imports,
    stored_options,
)
from colldb.analysis.samples.text import PairSample
from colldb.analysis.samples.windows import SpanSample, WindowSample
from colldb.analysis.scope import Reader, Text, text_of
from colldb.analysis.scoring import Scores
from colldb.analysis.steps import Steps
from colldb.analysis.window import ADJACENT, Window, window_of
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
from colldb.wording import as_given

__all__ = [
    "ImportedSample",
    "PairSample",
    "Sample",
    "among",
    "counting_again",
    "imported_name",
    "imports",
    "paired",
    "sample_of",
    "stored_options",
]

Chosen = TypeVar("Chosen", bound=Weighing)
_OF_A_WINDOW = ("window", "left", "right", "min_distance")


def sample_of(
    reader: Reader,
    steps: Steps,
    options: Counting,
    default: Window,
    items: Sequence[Item] = (),
    *,
    strict: bool = True,
    node: Item | None = None,
    by_document: Sequence[str] = (),
) -> Sample:
    """`items` are those that will choose its rows and columns. If one has a part of speech, the
    sample tells parts of speech apart. `node` is the one word whose row is wanted, and `by_document`
    names the options that need to know where the pairs are."""
    is_tagged = annotations.check_tags(reader, items)
    if isinstance(options, Weighing):
        name = imported_name(reader) if options.counts is None else options.counts
        if name is not None:
            needs = [*by_document, *["pos"] * is_tagged]
            if held := _held(reader, steps, name, options, needs):
                return held
            options = counting_again(reader, name, options)
        if isinstance(options, Cells) and options.contexts not in (None, "words"):
            return DocumentSample(reader, steps, options, is_tagged)
    text = text_of(reader, steps, options, options.within, strict=strict)
    sample = paired(reader if strict else None, steps, text, options, default, is_tagged)
    return _by_convention(sample, options.convention or "matrix", node)


def _by_convention(sample: PairSample, convention: str, node: Item | None) -> PairSample:
    if convention in ("cqpweb", "span") and not sample.window:
        raise UsageError(f"--convention {convention} needs a window.")
    if convention == "span":
        if node is None or not isinstance(sample, WindowSample):
            raise UsageError(
                "--convention span is about one word's windows, so it is for `collocates`, "
                "`explain` and `compare`."
            )
        return SpanSample(sample, node)
    sample.convention = convention
    return sample


def paired(
    reader: Reader | None,
    steps: Steps,
    text: Text,
    options: Pairing,
    default: Window,
    is_tagged: bool = False,
) -> PairSample:
    """The meetings that the options describe. A `reader` checks that the corpus has their labels."""
    ways = [name for name in ("pattern", "relation", *_OF_A_WINDOW) if name in options.given()]
    if len(ways) > 1 and ways[0] not in _OF_A_WINDOW:
        raise UsageError(f"{flag(ways[0])} and {flag(ways[1])} each pair words. Give one of them.")
    if options.pattern is not None:
        items = parse_sequence(options.pattern, "--pattern", marks="XY")
        if reader:
            annotations.check_tags(reader, items)
        has_tags = is_tagged or any(item.tags for item in items)
        return PatternSample(steps, text.tagged(steps, has_tags), is_tagged, items, options.pattern)
    text = text.tagged(steps, is_tagged)
    if options.relation is not None:
        if options.within == "phrase":
            raise UsageError("A dependency may span phrases, so --within phrase cannot apply.")
        labels = annotations.relations(reader, options.relation)
        return RelationSample(steps, text, labels, options.relation)
    is_weighted = isinstance(options, Weighing) and options.distance_weighting
    return WindowSample(steps, text, window_of(options, default), is_weighted)


def imported_name(reader: Reader, counts: str | None = None) -> str | None:
    """The import that a query is on: the one it names, or that of a database with no text."""
    if counts is not None:
        return counts if counts in imports(reader) else None
    names = imports(reader, unless_text=True)
    if len(names) > 1:
        raise UsageError(f"Choose the counts to use with --counts: {', '.join(names)}.")
    return names[0] if names else None


def _held(
    reader: Reader, steps: Steps, name: str, options: Weighing, needs: Sequence[str]
) -> Sample | None:
    """A stored count, unless the query needs what is not stored: documents, distances or tags."""
    made_with, given = stored_options(reader, name), options.given(Counting)
    contexts = options.contexts if isinstance(options, Cells) else None
    needs = [*needs, *["distance_weighting"] * options.distance_weighting]
    if "imported" in made_with:
        if given or needs or contexts not in (None, "words", "documents"):
            raise UsageError(
                f"{flag([*given, *needs, 'contexts'][0])} needs running text, and {name} holds "
                "imported counts. Leave it out."
            )
        return FileSample(reader, steps, name)
    if "spark" in made_with:
        needs += ["contexts"] * (contexts not in (None, "words"))
        return _from_spark(reader, steps, name, options, needs)
    if contexts not in (None, "words"):
        raise UsageError(f"--counts {name} has words as its contexts. Leave out one of the two.")
    again = counting_again(reader, name, options)
    if needs or again.subcorpus != made_with.get("subcorpus") or again.convention == "span":
        return None
    counting = Counting.parse(again.given(Counting))
    return StoredSample(steps, name, sample_of(reader, Steps(), counting, ADJACENT, strict=False))


def _from_spark(
    reader: Reader, steps: Steps, name: str, options: Weighing, needs: Sequence[str]
) -> Sample:
    unserved = [*map(flag, needs), *["--subcorpus"] * (options.subcorpus is not None)]
    for option in unserved + ["--convention span"] * (options.convention == "span"):
        raise UsageError(
            f"{option} needs running text, and {name} holds only counts from Spark. Leave it out."
        )
    about = stored_options(reader, name)["spark"]
    sample = SparkSample(steps, name, counting_again(reader, name, options), about)
    if sample.min_freq > 1:
        lacks = f"{name} lacks the pairs that were seen fewer than {sample.min_freq:,} times"
        if _takes_candidates(reader, options):
            notice(
                f"{lacks}, so lrc corrects for too few candidates and lies too far from 0. For "
                "its true value, count again without --min-freq."
            )
        is_dense = isinstance(options, Matrices) and options.add_k
        if is_dense or isinstance(options, Explaining):
            notice(f"{lacks}. Here, such a pair counts as never seen.")
    return sample


def _takes_candidates(reader: Reader, options: Weighing) -> bool:
    """Whether a query has a measure that depends on the number of pairs in the table."""
    if isinstance(options, Candidates) and Scores(reader, options).takes_candidates:
        return True
    if isinstance(options, Explaining):
        return any(m.takes("candidates") for m in chosen(reader, options.measures or "all"))
    return isinstance(options, Cells) and (options.weight or "").strip().lower().startswith("lrc")


def counting_again(reader: Reader, name: str, options: Chosen) -> Chosen:
    """The options that count the text as a stored count did."""
    made_with, given = stored_options(reader, name), options.given(Counting)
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
