"""The general language that a field's words are set against: wordfreq's, or a reference corpus's."""

from collections.abc import Sequence

import pyarrow as pa

from colldb.errors import UsageError, flag, require
from colldb.options import Scope
from colldb.reports.planning import view_of
from colldb.store.database import Database
from colldb.store.steps import Steps, macro, rows_of

_RATES = pa.schema({"word": pa.string(), "per_million": pa.float64()})
_COMMONEST = 100  # as many as `term_words` takes for the stop list of a language that has none
# Languages that wordfreq has under another code.
_LISTED_AS = {
    **dict.fromkeys(("hr", "sr", "bs", "cnr"), "sh"),
    "no": "nb",
    "zsm": "ms",
    "cmn": "zh",
}
_KNOWN_SHARE = 0.75  # of a text's commonest words, in the list of a language that it may be in


def built_in(words: Sequence[str], lang: str) -> pa.Table:
    """The rates of a corpus's words. For a compound, those of its parts: wordfreq knows no compounds,
    and would guess far too high."""
    wordfreq = require("wordfreq", "terms")
    known = wordfreq.available_languages()
    code = require("langcodes", "terms").Language.get(lang).language  # tl is fil, and deu is de
    code = _LISTED_AS.get(code, code)
    if code not in known:
        raise UsageError(
            f"There are no built-in frequencies for the language {lang!r}. Give a general corpus "
            f"with {flag('reference')}, or choose one of: "
            f"{', '.join(sorted({*known, *_LISTED_AS}))}."
        )
    parts = {part for word in words for part in word.split("-")}
    listed = {part: _as_listed(part, code) for part in parts}
    lacking = set(wordfreq.top_n_list(code, _COMMONEST)).difference(listed.values())
    wanted = sorted(parts | lacking)
    try:
        rates = [1e6 * wordfreq.word_frequency(listed.get(word, word), code) for word in wanted]
    except ImportError as error:
        raise UsageError(
            f"For {lang!r}, wordfreq needs {error.name}. Run: pip install 'wordfreq[cjk]'. Or give "
            "a general corpus with --reference."
        ) from error
    return pa.table([wanted, rates], schema=_RATES)


def _as_listed(word: str, code: str) -> str:
    """Serbian has two scripts, and the list is in Latin letters."""
    if code == "sh":
        return require("wordfreq.transliterate", "terms").transliterate("sr-Latn", word)
    return word


def likeliest_language(commonest: Sequence[str]) -> str:
    """The one in which a text's commonest words are commonest. This reads all of wordfreq's short
    lists, and so comes after the stop lists."""
    wordfreq = require("wordfreq", "terms")
    words = [word for word in commonest if word.isalpha()]
    if not words:
        return "en"  # there are no terms in any
    scores = {}
    for code, path in wordfreq.available_languages("small").items():
        wanted = {_as_listed(word, code) for word in words}
        # A band has the words of one frequency, in hundredths of a power of ten below 1.
        bands = enumerate(wordfreq.read_cBpack(path))
        found = [900 - rarity for rarity, band in bands for _ in wanted.intersection(band)]
        if len(found) >= _KNOWN_SHARE * len(wanted):
            scores[code] = sum(found)
    if not scores:
        raise UsageError(
            "The text's language cannot be told, and terms are found against general language. "
            f"Name it with {flag('lang')}, or give a general corpus with {flag('reference')}."
        )
    return max(scores, key=scores.__getitem__)


def of_reference(reference: Database) -> pa.Table:
    steps = Steps()
    listed = rows_of(macro("word_list", view_of(reference, steps, Scope()).stream), *_RATES.names)
    rates = reference.table(steps.finish(listed))
    if not len(rates):
        raise UsageError(f"The corpus given as {flag('reference')} has no words.")
    return rates.cast(_RATES)
