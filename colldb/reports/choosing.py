"""Resolves the options that say which rows to keep, and how to score them."""

from os import PathLike
from pathlib import Path

from colldb.counting.filters import WordFilter
from colldb.counting.scoring import Scores
from colldb.errors import UsageError, flag
from colldb.options import Candidates, FrequencyFilters, PairFilters, Weighing, WordFilters
from colldb.query.annotations import part_of_speech
from colldb.reports.planning import smoothing_of
from colldb.store.executor import SqlExecutor
from colldb.store.languages import fitting
from colldb.text.codes import CODE
from colldb.text.stopwords import LANGUAGES, function_words


def stop_words(options: WordFilters) -> list[str]:
    given = options.stopwords
    if not isinstance(given, str | PathLike):
        return [str(word) for word in given or ()]
    languages = [part.strip().lower() for part in str(given).split(",")]
    if all(map(CODE.fullmatch, languages)) and not Path(given).is_file():
        languages = [min(fitting(code, LANGUAGES), default=code) for code in languages]  # fr-FR: fr
    if isinstance(given, str) and set(languages) <= set(LANGUAGES):
        return [word for language in languages for word in function_words(language)]
    if not Path(given).is_file():
        raise UsageError(
            f"{flag('stopwords')} takes a language ({', '.join(LANGUAGES)}) or a file, and "
            f"there is no file named {given}."
        )
    from colldb.readers.lists import stop_list

    return stop_list(Path(given))


def filter_of(options: WordFilters) -> WordFilter:
    if not isinstance(options, FrequencyFilters):
        return WordFilter(stop_words(options))
    kinds = part_of_speech(options.pos) if isinstance(options, PairFilters) else ()
    return WordFilter(stop_words(options), options.min_word_freq, options.max_word_freq, kinds)


def measure_arguments(options: Weighing) -> dict[str, float]:
    """What the measures' macros take in place of their defaults."""
    return {k: v for k, v in options.given().items() if k in ("alpha", "shift", "significance")}


def scores_of(executor: SqlExecutor, options: Candidates) -> Scores:
    how = measure_arguments(options), smoothing_of(options)
    return Scores(executor, options.by, options.measures, options.min, *how)
