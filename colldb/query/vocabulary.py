"""Finds the terms that fit a condition, so that the matcher only has to compare ids."""

import math
import re
import time
import unicodedata
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import regex

from colldb.errors import UsageError
from colldb.query.expressions import as_spelt, for_re2, needs_backtracking
from colldb.query.layers import SPELT_LAYERS
from colldb.query.tree import OWN, Regex, Spelt, Valued
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import Expression, column, func, sql
from colldb.store.queries import FromClause, table
from colldb.store.steps import Steps, rows_of, value
from colldb.store.supplied import Supplied
from colldb.text.stream import Numbers

BACKTRACKING_SECONDS = 5.0
_MOST_WRITTEN_OUT = 1_000_000  # characters

_EXACT = "SELECT term_id FROM terms WHERE term = $word"
_NAMED = "SELECT term_id FROM _internal.named_terms($words, $layer)"
_WILD = "SELECT term_id FROM _internal.matching_terms($words, $layer)"
_LABELS = """
SELECT term_id
FROM _internal.matching_labels($words) JOIN labels USING (label_id) JOIN terms ON term = label
"""
# Each character inside a word and at its end, as a letter's neighbours may bear on its spelling.
_RESPELT = """
SELECT written, list(DISTINCT spelt ORDER BY spelt)
FROM (
    SELECT written, unnest(_internal.spellings_of('q' || written || ending, $layer, lang, rules))
        [2 : -1 - length(ending)] AS spelt
    FROM unnest($characters) AS c(written), unnest(['', 'q']) AS e(ending), _internal.corpus_language()
)
WHERE spelt <> written GROUP BY written
"""
_SPECIAL = re.compile(r"[][\\.*+?(){}|^$]")


def is_normal(text: str) -> bool:
    """Whether every layer is sure to spell a text as it stands, so that SQL need not be asked."""
    return text.isascii() and text.islower() and "`" not in text


class Terms:
    def __init__(self, ids: Numbers) -> None:
        self.ids = np.unique(ids)

    def hold(self, values: Numbers) -> Numbers:
        """Whether each value is one of these."""
        if len(self.ids) == 1:
            return values == self.ids[0]
        return self._is_member.take(values, mode="clip")

    @cached_property
    def _is_member(self) -> Numbers:
        table = np.zeros(self.ids.max(initial=0) + 2, bool)
        table[self.ids] = True
        return table


class Vocabulary:
    def __init__(self, executor: SqlExecutor, base: str) -> None:
        """`base` is the layer that spells a query's own words."""
        self._executor, self._base = executor, base
        self._found: dict[Regex | Spelt, Terms] = {}
        self._seconds_left = BACKTRACKING_SECONDS  # for all of a search's expressions

    def terms(self, condition: Regex | Spelt) -> Terms:
        if condition not in self._found:
            is_item = isinstance(condition, Spelt)
            find = self._spelt if is_item else self._matching
            self._found[condition] = Terms(find(condition))  # type: ignore[arg-type]
        return self._found[condition]

    def _ids(self, query: str, **values: object) -> Numbers:
        return np.array([row[0] for row in self._executor.rows(query, **values)], np.int32)

    def _spelt(self, condition: Spelt) -> Numbers:
        spellings, name = condition.spellings, condition.attribute.name
        if name in ("pos", "deprel"):  # in any case
            return self._ids(_LABELS, words=[spelling.like for spelling in spellings])
        named = [spelling.parts[0] for spelling in spellings if not spelling.is_wild]
        wild = [spelling.like for spelling in spellings if spelling.is_wild]
        if len(spellings) == len(named) == 1 and is_normal(named[0]):
            return np.array(self._executor.facts(_EXACT, word=named[0]), np.int32).ravel()
        asked = (_NAMED, named), (_WILD, wild)
        layer = self._base if name == OWN else name
        return np.concatenate([self._ids(q, words=w, layer=layer) for q, w in asked if w])

    def _matching(self, condition: Regex) -> Numbers:
        pattern = _pattern(condition)
        pattern = as_spelt(pattern, self._respellings(pattern, condition.attribute.name))
        return self._fitting(condition, pattern, Steps(), table("terms"))

    def fit(self, condition: Valued, values: pa.Array) -> Numbers:
        """Whether each of some values of a region's attribute fits."""
        numbers, steps = np.arange(len(values), dtype=np.int32), Steps()
        listed = pa.table({"term_id": numbers, "written": values.cast(pa.string())})
        given = steps.add("given", Supplied(lambda: [listed]))
        terms = steps.add(
            "normal", rows_of(given, "term_id", sql("nfc_normalize(written) AS term"))
        )
        return np.isin(numbers, self._fitting(condition, _pattern(condition), steps, terms))

    def _fitting(
        self, condition: Regex | Valued, pattern: str, steps: Steps, terms: FromClause
    ) -> Numbers:
        """The ids of those that fit, among rows of `term_id, term`."""

        def ids(fits: Expression) -> Numbers:
            found = self._executor.table(steps.finish(rows_of(terms, "term_id").where(fits)))
            return np.array(found["term_id"], np.int32)

        term: Expression = column("term")
        if condition.ignores_accents:
            pattern = self._executor.value("SELECT strip_accents($text)", text=pattern)
            term = func.strip_accents(term)
        if not (condition.ignores_case or _SPECIAL.search(pattern)):
            return ids(term == value(pattern))
        try:
            if needs_backtracking(pattern):
                rows = self._executor.rows(steps.finish(rows_of(terms, "term_id", term)))
                return self._by_backtracking(pattern, rows, condition.ignores_case)
            flags = "si" if condition.ignores_case else "s"
            return ids(func.regexp_full_match(term, value(for_re2(pattern)), value(flags)))
        except (UsageError, regex.error, RecursionError) as error:
            raise _unusable(condition.pattern, error) from error

    def _respellings(self, pattern: str, layer: str) -> dict[str, list[str]]:
        """For each character that a layer may spell otherwise, the ways in which it does."""
        doubtful = r"[^\0-\x7f]|`|[A-Z]" if layer in ("word", "lemma") else r"[^\0-\x7f]|`"
        characters = tuple(sorted(set(re.findall(doubtful, pattern))))
        if not characters or layer not in SPELT_LAYERS:
            return {}
        return dict(self._executor.facts(_RESPELT, characters=characters, layer=layer))

    def _by_backtracking(
        self, pattern: str, terms: Sequence[tuple[int, str]], ignores_case: bool
    ) -> Numbers:
        compiled = backtracking(pattern, ignores_case=ignores_case)
        deadline = time.monotonic() + self._seconds_left
        try:
            ids = [
                term_id
                for term_id, term in terms
                if compiled.fullmatch(term, timeout=max(deadline - time.monotonic(), 1e-6))
            ]
        except TimeoutError as error:
            raise UsageError(
                f"it took more than the limit of {BACKTRACKING_SECONDS:g} seconds. Avoid a repeat "
                "in a repeat"
            ) from error
        self._seconds_left = deadline - time.monotonic()
        return np.array(ids, np.int32)


def _pattern(condition: Regex | Valued) -> str:
    pattern = unicodedata.normalize("NFC", condition.pattern)
    return _SPECIAL.sub(r"\\\g<0>", pattern) if condition.is_literal else pattern


def backtracking(pattern: str, *, ignores_case: bool = False) -> regex.Pattern[str]:
    """This engine writes out a repeat's least number of times, so nested ones can fill the memory."""
    counts = [int(digits[:9]) for digits in re.findall(r"\{0*(\d+)", re.sub(r"\s", "", pattern))]
    doublings = min(pattern.count("+"), pattern.count("("))
    if len(pattern) * math.prod(count + 1 for count in counts) * 2**doublings > _MOST_WRITTEN_OUT:
        raise UsageError("its repeats, multiplied together, are past the limit")
    return regex.compile(pattern, regex.IGNORECASE if ignores_case else 0)


def _unusable(pattern: str, error: Exception) -> UsageError:
    problem = str(error).partition("\n")[0].rstrip(".")
    return UsageError(
        f'The regular expression "{pattern[:200]}" cannot be used: {problem[:200]}.'
        " To take its characters literally, put %l after it."
    )
