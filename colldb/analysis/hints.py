"""One-line advice on a ranking whose top rows show a well-known trap."""

from difflib import get_close_matches

import pyarrow as pa

from colldb.analysis.items import Item
from colldb.analysis.matching import terms_of
from colldb.analysis.scope import Reader
from colldb.analysis.steps import Steps, rows_of
from colldb.options import Ranking
from colldb.text.stopwords import LANGUAGES, function_words

_ROWS_NEEDED = 5


def crowding(head: pa.Table, options: Ranking, columns: tuple[str, ...]) -> list[str]:
    """`columns` hold the words that the user did not choose."""
    if len(head) < _ROWS_NEEDED:
        return []
    if 2 * head["f12"].to_pylist().count(1) > len(head):
        return ["Most of the top pairs were seen only once. Try --min-freq 3."]
    if options.stopwords:
        return []
    rows = [set(row) for row in zip(*(head[name].to_pylist() for name in columns), strict=True)]
    lists = {language: set(function_words(language)) for language in LANGUAGES}
    found = {
        language: [sum(word.lower() in words for word in row) for row in rows]
        for language, words in lists.items()
    }
    language = max(found, key=lambda name: sum(found[name]))
    if 2 * sum(map(bool, found[language])) >= len(head):
        return [f"Function words crowd the top. Try --stopwords {language}."]
    return []


def nothing_found(reader: Reader, node: Item | None, layer: str) -> list[str]:
    passing = ["No pair passes. Try a wider window, fewer filters or more text."]
    return (node and not_a_word(reader, node, layer)) or passing


def not_a_word(reader: Reader, node: Item, layer: str) -> list[str]:
    steps = Steps()
    if reader.rows(steps.finish(rows_of(terms_of(steps, [node], layer)).limit(1))):
        return []
    if not (word := node.word):
        return [f"No word of this corpus fits {node.text}."]
    near = reader.rows(
        "SELECT term FROM terms LEFT JOIN word_frequencies USING (term_id)"
        " WHERE freq > 0 OR term_id IN (SELECT term_id FROM stored_margins)"
        " ORDER BY jaro_winkler_similarity(term, lower($word)) DESC, freq DESC LIMIT 20",
        word=word,
    )
    guesses = get_close_matches(word.lower(), [term for (term,) in near], 3, 0.65)
    advice = f" Did you mean {', '.join(guesses)}?" if guesses else ""
    return [f"{word!r} is not a word of this corpus.{advice}"]
