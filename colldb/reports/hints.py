"""One-line advice on a ranking whose top rows show a well-known trap."""

import pyarrow as pa

from colldb.ingest.text.stopwords import LANGUAGES, function_words
from colldb.options import Ranking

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
