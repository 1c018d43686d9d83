"""One-line advice on a result that shows a well-known trap."""

import pyarrow as pa

from colldb.errors import flag
from colldb.options import Ranking
from colldb.query.layers import has_annotation
from colldb.query.parsing import Parsed
from colldb.query.view import CorpusView
from colldb.runtime.progress import counted
from colldb.store.executor import SqlExecutor
from colldb.store.steps import Steps, macro, rows_of
from colldb.text.stopwords import LANGUAGES, function_words

_ROWS_NEEDED = 5


def crowding(head: pa.Table, options: Ranking, columns: tuple[str, ...]) -> list[str]:
    """`columns` hold the words that the user did not choose."""
    if len(head) < _ROWS_NEEDED:
        return []
    if 2 * head["f12"].to_pylist().count(1) > len(head):
        return [f"Most of the top pairs were seen only once. Try {flag('min_freq', 3)}."]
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
        return [f"Function words crowd the top. Try {flag('stopwords', language)}."]
    return []


def other_forms(executor: SqlExecutor, view: CorpusView, parsed: Parsed) -> list[str]:
    """For a query that is one word form, whose lemma has further forms."""
    item, form = parsed.item, parsed.query.text
    if item is None or not item.word or view.layer not in ("word", "form"):
        return []
    if view.spans.named or not has_annotation(executor, "lemmas"):
        return []
    steps = Steps()
    documents = steps.add("chosen", view.spans.document_ids())
    found = executor.rows(steps.finish(rows_of(macro("lemma_of", item.word, documents))))
    if not found or not found[0][2]:
        return []
    lemma, hits = found[0][0], counted(found[0][1], "hit")
    if lemma == form:
        return [f"The lemma {lemma} has further forms, and {hits} in all: {flag('layer', 'lemma')}"]
    return [f"{form} is a form of {lemma}, which has {hits}: {flag('layer', 'lemma')}"]
