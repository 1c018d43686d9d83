"""One-line advice on a result that shows a well-known trap."""

import pyarrow as pa

from colldb.errors import flag
from colldb.options import Ranking
from colldb.query.layers import has_annotation
from colldb.query.parsing import Parsed
from colldb.query.view import CorpusView
from colldb.reports.lemmas import lemma_meant, uses_of
from colldb.runtime.progress import counted
from colldb.store.executor import SqlExecutor
from colldb.store.steps import Steps, macro, rows_of
from colldb.text.homographs import kept_apart
from colldb.text.stopwords import LANGUAGES, function_words

_ROWS_NEEDED = 5
_FORMS_SHOWN = 8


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
    """For a query that is one word form, or one lemma: what else belongs with it."""
    item, word = parsed.item, parsed.query.text
    if item is None or not item.word or not has_annotation(executor, "lemmas"):
        return []
    if view.layer == "lemma":
        if lemma := lemma_meant(executor, word):
            return [f"{word} is a form of {lemma}: ask for that, or use {flag('layer', 'word')}."]
        return _forms_apart(executor, word)
    if view.layer not in ("word", "form") or view.spans.named:
        return []
    return _further_forms(executor, view, item.word, word)


def _forms_apart(executor: SqlExecutor, lemma: str) -> list[str]:
    """simplemma sees no context, so a form that is also another word is never the lemma's."""
    settings = executor.settings()
    if settings.get("tagger") != "simplemma":
        return []
    forms = [use.form for use in uses_of(executor, lemma) if use.is_lemma]
    if not forms:
        return []
    if (pairs := kept_apart(lemma, settings.get("lang") or "")) is None:
        shown = ", ".join(forms[:_FORMS_SHOWN]) + ("…" if forms[_FORMS_SHOWN:] else "")
        return [
            f"The lemma {lemma} counts {shown}. simplemma gives each form one lemma, so a form "
            "that is also another word may stay apart."
        ]
    apart: dict[str, dict[str, str]] = {}  # for a lemma, its forms and the lemmas that they have
    for form, other in pairs:
        given = [use.lemma for use in uses_of(executor, form) if use.is_form]
        if given and other not in given and any(use.is_lemma for use in uses_of(executor, other)):
            apart.setdefault(other, {})[form] = given[0]
    return [
        f"simplemma gives each form one lemma, so {', '.join(its)} "
        f"{'stay' if len(its) > 1 else 'stays'} apart from {other}. Lemmas that may belong together: "
        f"{'|'.join(dict.fromkeys([other, *its.values()]))}"
        for other, its in apart.items()
    ]


def _further_forms(executor: SqlExecutor, view: CorpusView, word: str, form: str) -> list[str]:
    steps = Steps()
    documents = steps.add("chosen", view.spans.document_ids())
    found = executor.rows(steps.finish(rows_of(macro("lemma_of", word, documents))))
    if not found or not found[0][2]:
        return []
    lemma, hits = found[0][0], counted(found[0][1], "hit")
    if lemma == form:
        hint = f"The lemma {lemma} has further forms, and {hits} in all"
    else:
        hint = f"{form} is a form of {lemma}, which has {hits}"
    return [f"{hint}: {flag('layer', 'lemma')}", *_forms_apart(executor, lemma)]
