"""The general language that a field's words are set against: wordfreq's, or a reference corpus's."""

from collections.abc import Sequence

import pyarrow as pa

from colldb.errors import UsageError, require
from colldb.options import Scope
from colldb.query.view import view_of
from colldb.store.database import Database
from colldb.store.steps import Steps, macro, rows_of

_RATES = pa.schema({"word": pa.string(), "per_million": pa.float64()})
_COMMONEST = 100  # as many as `term_words` takes for the stop list of a language that has none


def built_in(words: Sequence[str], lang: str) -> pa.Table:
    """The rates of a corpus's words. For a compound, those of its parts: wordfreq knows no compounds,
    and would guess far too high."""
    wordfreq = require("wordfreq", "terms")
    if lang not in (known := wordfreq.available_languages()):
        raise UsageError(
            f"There are no built-in frequencies for the language {lang!r}. Give a general corpus "
            f"with --reference, or choose one of: {', '.join(sorted(known))}."
        )
    parts = {part for word in words for part in word.split("-")}
    wanted = sorted(parts.union(wordfreq.top_n_list(lang, _COMMONEST)))
    try:
        rates = [1e6 * wordfreq.word_frequency(word, lang) for word in wanted]
    except ImportError as error:
        raise UsageError(
            f"For {lang!r}, wordfreq needs {error.name}. Run: pip install 'wordfreq[cjk]'. Or give "
            "a general corpus with --reference."
        ) from error
    return pa.table([wanted, rates], schema=_RATES)


def of_reference(reference: Database) -> pa.Table:
    steps = Steps()
    listed = rows_of(macro("word_list", view_of(reference, steps, Scope()).stream), *_RATES.names)
    rates = reference.table(steps.finish(listed))
    if not len(rates):
        raise UsageError("The corpus given as --reference has no words.")
    return rates.cast(_RATES)
