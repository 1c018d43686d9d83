"""The ways of pairing words. Each gives pair counts and their margins."""

from collections.abc import Sequence

from colldb.analysis import annotations
from colldb.analysis.items import Item, parse_sequence
from colldb.analysis.samples.base import Sample, among
from colldb.analysis.samples.documents import DocumentSample
from colldb.analysis.samples.grammar import PatternSample, RelationSample
from colldb.analysis.samples.stored import ImportedSample, StoredSample, imports, stored_options
from colldb.analysis.samples.text import PairSample
from colldb.analysis.samples.windows import WindowSample
from colldb.analysis.scope import Reader, Text, text_of
from colldb.analysis.steps import Steps
from colldb.analysis.window import ADJACENT, Window, window_of
from colldb.errors import UsageError
from colldb.options import Cells, Counting, Pairing, Weighing, flag

__all__ = [
    "ImportedSample",
    "PairSample",
    "Sample",
    "among",
    "imported_name",
    "imports",
    "paired",
    "sample_of",
    "stored_options",
]

_OF_A_WINDOW = ("window", "left", "right", "min_distance")


def sample_of(
    reader: Reader,
    steps: Steps,
    options: Counting,
    default: Window,
    items: Sequence[Item] = (),
    *,
    strict: bool = True,
) -> Sample:
    """`items` are those that will choose its rows and columns. If one has a part of speech, the
    sample tells parts of speech apart."""
    is_tagged = annotations.check_tags(reader, items)
    if isinstance(options, Weighing):
        name = imported_name(reader) if options.counts is None else options.counts
        if name is not None:
            return _from_stored(reader, steps, name, options, items)
        if isinstance(options, Cells) and options.contexts not in (None, "words"):
            return DocumentSample(reader, steps, options, is_tagged)
    text = text_of(reader, steps, options, options.within, strict=strict)
    sample = paired(reader if strict else None, steps, text, options, default, is_tagged)
    sample.convention = options.convention or "matrix"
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


def _from_stored(
    reader: Reader, steps: Steps, name: str, options: Weighing, items: Sequence[Item]
) -> Sample:
    made_with, given = stored_options(reader, name), options.given(Counting)
    contexts = options.contexts if isinstance(options, Cells) else None
    is_tagged = any(item.tags for item in items)
    if "imported" in made_with:
        needing = [
            *given,
            *["distance_weighting"] * options.distance_weighting,
            *["pos"] * is_tagged,
        ]
        if needing or contexts not in (None, "words", "documents"):
            raise UsageError(
                f"{flag((needing or ['contexts'])[0])} needs running text, and {name} holds "
                "imported counts. Leave it out."
            )
        return ImportedSample(reader, steps, name)
    if contexts not in (None, "words"):
        raise UsageError(f"--counts {name} has words as its contexts. Leave out one of the two.")
    for option in given.keys() - {"convention", "subcorpus"}:
        if given[option] != made_with.get(option):
            raise UsageError(
                f"--counts {name} is already counted, so {flag(option)} {given[option]} cannot "
                "apply. Leave out one of the two."
            )
    counting = made_with | given
    is_same_text = counting.get("subcorpus") == made_with.get("subcorpus")
    if is_same_text and not options.distance_weighting and not is_tagged:
        origin = sample_of(reader, Steps(), Counting.parse(counting), ADJACENT, strict=False)
        return StoredSample(steps, name, origin)
    # Documents, distances and tags are not stored, so the text is counted again in the same way.
    if "subcorpus" in made_with and not is_same_text:
        counting["subcorpus"] = f"({made_with['subcorpus']}) AND ({given['subcorpus']})"
    counting["distance_weighting"] = options.distance_weighting
    return sample_of(reader, steps, Weighing.parse(counting), ADJACENT, items)
