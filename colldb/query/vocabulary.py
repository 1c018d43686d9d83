"""Finds the terms that fit a condition, so that the matcher only has to compare ids."""

import math
import re
import time
import unicodedata
from functools import cached_property

import numpy as np
import regex

from colldb.errors import UsageError
from colldb.query.expressions import as_spelt, for_re2, needs_backtracking
from colldb.query.layers import SPELT_LAYERS
from colldb.query.tree import OWN, Regex, Spelt
from colldb.store.executor import SqlExecutor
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
        pattern, value = unicodedata.normalize("NFC", condition.pattern), "term"
        if condition.is_literal:
            pattern = _SPECIAL.sub(r"\\\g<0>", pattern)
        pattern = as_spelt(pattern, self._respellings(pattern, condition.attribute.name))
        if condition.ignores_accents:
            pattern = self._executor.value("SELECT strip_accents($text)", text=pattern)
            value = "strip_accents(term)"
        if not (condition.ignores_case or _SPECIAL.search(pattern)):
            return self._ids(f"SELECT term_id FROM terms WHERE {value} = $text", text=pattern)
        try:
            if needs_backtracking(pattern):
                return self._by_backtracking(pattern, value, condition.ignores_case)
            query = f"SELECT term_id FROM terms WHERE regexp_full_match({value}, $pattern, $flags)"
            flags = "si" if condition.ignores_case else "s"
            return self._ids(query, pattern=for_re2(pattern), flags=flags)
        except (UsageError, regex.error, RecursionError) as error:
            raise unusable(condition.pattern, error) from error

    def _respellings(self, pattern: str, layer: str) -> dict[str, list[str]]:
        """For each character that a layer may spell otherwise, the ways in which it does."""
        doubtful = r"[^\0-\x7f]|`|[A-Z]" if layer in ("word", "lemma") else r"[^\0-\x7f]|`"
        characters = tuple(sorted(set(re.findall(doubtful, pattern))))
        if not characters or layer not in SPELT_LAYERS:
            return {}
        return dict(self._executor.facts(_RESPELT, characters=characters, layer=layer))

    def _by_backtracking(self, pattern: str, value: str, ignores_case: bool) -> Numbers:
        compiled = backtracking(pattern, ignores_case=ignores_case)
        deadline = time.monotonic() + BACKTRACKING_SECONDS
        try:
            ids = [
                term_id
                for term_id, term in self._executor.rows(f"SELECT term_id, {value} FROM terms")
                if compiled.fullmatch(term, timeout=max(deadline - time.monotonic(), 1e-6))
            ]
        except TimeoutError as error:
            raise UsageError(
                f"it took more than the limit of {BACKTRACKING_SECONDS:g} seconds. Avoid a repeat "
                "in a repeat"
            ) from error
        return np.array(ids, np.int32)


def backtracking(pattern: str, *, ignores_case: bool = False) -> regex.Pattern[str]:
    """This engine writes out a repeat's least number of times, so nested ones can fill the memory."""
    counts = [int(digits[:9]) for digits in re.findall(r"\{0*(\d+)", re.sub(r"\s", "", pattern))]
    doublings = min(pattern.count("+"), pattern.count("("))
    if len(pattern) * math.prod(count + 1 for count in counts) * 2**doublings > _MOST_WRITTEN_OUT:
        raise UsageError("its repeats, multiplied together, are past the limit")
    return regex.compile(pattern, regex.IGNORECASE if ignores_case else 0)


def unusable(pattern: str, error: Exception) -> UsageError:
    problem = str(error).partition("\n")[0].rstrip(".")
    return UsageError(
        f'The regular expression "{pattern[:200]}" cannot be used: {problem[:200]}.'
        " To take its characters literally, put %l after it."
    )
