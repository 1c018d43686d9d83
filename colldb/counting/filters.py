"""Filters on words. They choose rows, and never change a score."""

from os import PathLike
from pathlib import Path

from colldb.errors import UsageError
from colldb.ingest.readers.lists import stop_list
from colldb.ingest.text.stopwords import LANGUAGES, function_words
from colldb.options import FrequencyFilters, WordFilters
from colldb.store.steps import Expression, column, macro, rows_of


def stop_words(options: WordFilters) -> list[str]:
    given = options.stopwords
    if not isinstance(given, str | PathLike):
        return [str(word) for word in given or ()]
    languages = [part.strip().lower() for part in str(given).split(",")]
    if isinstance(given, str) and set(languages) <= set(LANGUAGES):
        return [word for language in languages for word in function_words(language)]
    if not Path(given).is_file():
        raise UsageError(
            f"--stopwords takes a language ({', '.join(LANGUAGES)}) or a file, and there is no "
            f"file named {given}."
        )
    return stop_list(Path(given))


def not_stopped(options: WordFilters) -> list[Expression]:
    """Conditions on `term_id`."""
    words = stop_words(options)
    return [column("term_id").not_in(rows_of(macro("listed_terms", words)))] if words else []


def within_frequencies(options: FrequencyFilters, freq: Expression) -> list[Expression]:
    least, most = options.min_word_freq, options.max_word_freq
    return [*([freq >= least] if least else []), *([] if most is None else [freq <= most])]
