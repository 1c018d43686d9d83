"""The general language that a field's words are set against: wordfreq's, or a reference corpus's."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from colldb.errors import UsageError, require
from colldb.ingest.text.stopwords import LANGUAGES, function_words
from colldb.options import Scope
from colldb.query.view import check_has_text, view_of
from colldb.store.database import Database
from colldb.store.steps import Steps, column, macro, rows_of

_RATES = pa.schema({"word": pa.string(), "per_million": pa.float64()})
_COMMONEST = 100  # words that stand in for the function words of a language that has no list
# wordfreq rates a compound by its parts alone, which is far too high.
_COMPOUND_SHARE = 0.01


@dataclass(frozen=True)
class General:
    name: str
    rates: pa.Table  # of the corpus's words; a missing one is 0
    function_words: list[str]


def built_in(words: Sequence[str], lang: str) -> General:
    wordfreq = require("wordfreq", "terms")
    if lang not in (known := wordfreq.available_languages()):
        raise UsageError(
            f"There are no built-in frequencies for the language {lang!r}. Give a general corpus "
            f"with --reference, or choose --lang from: {', '.join(sorted(known))}."
        )
    try:
        rates = [1e6 * wordfreq.word_frequency(word, lang) for word in words]
    except ImportError as error:
        raise UsageError(
            f"For {lang!r}, wordfreq needs {error.name}. Run: pip install 'wordfreq[cjk]'. Or give "
            "a general corpus with --reference."
        ) from error
    rates = [
        rate * _COMPOUND_SHARE if "-" in word else rate
        for word, rate in zip(words, rates, strict=True)
    ]
    listed = function_words(lang) if lang in LANGUAGES else wordfreq.top_n_list(lang, _COMMONEST)
    return General("wordfreq", pa.table([words, rates], schema=_RATES), listed)


def of_reference(reference: Database, words: Sequence[str], lang: str) -> General:
    check_has_text(reference)
    steps = Steps()
    listed = rows_of(macro("word_list", view_of(reference, steps, Scope()).stream), *_RATES.names)
    rates = reference.table(steps.finish(listed.order_by(column("freq").desc(), column("word"))))
    if not len(rates):
        raise UsageError("The corpus given as --reference has no words.")
    commonest = rates["word"][:_COMMONEST].to_pylist()
    return General(
        str(reference.path or "the reference"),
        rates.cast(_RATES).join(
            pa.table({"word": pa.array(words, pa.string())}), "word", join_type="left semi"
        ),
        function_words(lang) if lang in LANGUAGES else commonest,
    )
