"""The ways of pairing words. Each gives pair counts and their margins."""

from colldb.analysis.samples.base import Sample, among
from colldb.analysis.samples.documents import DocumentSample
from colldb.analysis.samples.stored import ImportedSample, StoredSample, imports, stored_options
from colldb.analysis.samples.windows import WindowSample
from colldb.analysis.scope import Reader
from colldb.analysis.steps import Steps
from colldb.analysis.window import ADJACENT, Window
from colldb.errors import UsageError
from colldb.options import Cells, Counting, Weighing, flag

__all__ = [
    "ImportedSample",
    "Sample",
    "among",
    "imported_name",
    "imports",
    "sample_of",
    "stored_options",
]


def sample_of(
    reader: Reader, steps: Steps, options: Counting, default: Window, *, strict: bool = True
) -> Sample:
    if not isinstance(options, Weighing):
        return WindowSample(reader, steps, options, default, strict)
    if (name := imported_name(reader) if options.counts is None else options.counts) is not None:
        return _from_stored(reader, steps, name, options)
    if isinstance(options, Cells) and options.contexts not in (None, "words"):
        return DocumentSample(reader, steps, options)
    return WindowSample(reader, steps, options, default, strict, options.distance_weighting)


def imported_name(reader: Reader, counts: str | None = None) -> str | None:
    """The import that a query is on: the one it names, or that of a database with no text."""
    if counts is not None:
        return counts if counts in imports(reader) else None
    names = imports(reader, unless_text=True)
    if len(names) > 1:
        raise UsageError(f"Choose the counts to use with --counts: {', '.join(names)}.")
    return names[0] if names else None


def _from_stored(reader: Reader, steps: Steps, name: str, options: Weighing) -> Sample:
    made_with, given = stored_options(reader, name), options.given(Counting)
    contexts = options.contexts if isinstance(options, Cells) else None
    if "imported" in made_with:
        needing = [*given, *["distance_weighting"] * options.distance_weighting]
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
    if is_same_text and not options.distance_weighting:
        origin = sample_of(reader, Steps(), Counting.parse(counting), ADJACENT, strict=False)
        return StoredSample(steps, name, origin)
    # A subcorpus has totals of its own, and distances are not stored: count in the same way.
    if "subcorpus" in made_with and not is_same_text:
        counting["subcorpus"] = f"({made_with['subcorpus']}) AND ({given['subcorpus']})"
    counting["distance_weighting"] = options.distance_weighting
    return sample_of(reader, steps, Weighing.parse(counting), ADJACENT)
