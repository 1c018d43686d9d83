"""Finds out why a result has no rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, TypeVar

from colldb.counting.stored import imported_name
from colldb.errors import ColldbError
from colldb.options import Counting, Matching, Options, Scope, Top, Weighing, flag
from colldb.query import checks
from colldb.query.items import Item
from colldb.query.parsing import Parsed
from colldb.query.plain import PlainReader, token_of
from colldb.query.search import Search
from colldb.query.terms import terms_of
from colldb.query.tree import Node, Query, Regex, Token
from colldb.query.view import CorpusView
from colldb.reports.planning import counting_again, spans_of, view_of
from colldb.results import Result
from colldb.store.executor import SqlExecutor
from colldb.store.steps import Steps, rows_of

Asked = TypeVar("Asked", bound=Options)

# For each option that removes rows, the value with which it removes none.
_OPEN: dict[str, Any] = {
    "min_freq": 1,
    "min_docs": 1,
    "min_word_freq": None,
    "max_word_freq": None,
    "min": None,
    "stopwords": None,
    "pos": None,
}
_NEAR = """
SELECT term, strip_accents(term) AS letters, strip_accents(lower($word)) AS sought
FROM terms LEFT JOIN word_frequencies USING (term_id)
WHERE freq > 0 OR term_id IN (SELECT term_id FROM stored_margins)
ORDER BY jaro_winkler_similarity(letters, sought) DESC, freq DESC LIMIT 20
"""
_MOST_TOKENS_TO_ASK_AGAIN = 5_000_000  # past this, a query with no filters may take minutes


def why(
    executor: SqlExecutor,
    options: Asked,
    items: Sequence[Item],
    base: str,
    ask: Callable[[Asked], Result],
    otherwise: str,
    **more_filters: object,
) -> list[str]:
    """The first cause that holds. `items` are the words sought, which the layer `base` spells. `ask`
    runs the command with other options. `otherwise` is the cause if no filter is to blame."""
    return (
        none_asked_for(options)
        or no_text(executor, options)
        or absent(executor, options, items, base)
        or _filtered(executor, options, ask, otherwise, _OPEN | more_filters)
    )


def none_asked_for(options: Options) -> list[str]:
    return ["--top 0 asks for no rows."] if isinstance(options, Top) and options.top == 0 else []


def _scope(executor: SqlExecutor, options: Options) -> Scope | None:
    """The text behind a query. Imported counts have none."""
    if isinstance(options, Weighing) and options.counts is not None:
        if imported_name(executor, options.counts):
            return None
        options = counting_again(executor, options.counts, options)
    elif executor.rows("FROM stored_counts WHERE is_imported AND NOT EXISTS (FROM catalogue)"):
        return None
    return Scope(**options.given(Scope)) if isinstance(options, Scope) else None


def no_text(executor: SqlExecutor, options: Options) -> list[str]:
    if (scope := _scope(executor, options)) is None:
        return []
    spans = spans_of(executor, scope)
    if spans.tokens:
        return []
    if not spans_of(executor, Scope()).tokens:
        return ["The corpus is empty: it has no words. Load some text first."]
    if spans.documents:
        return [f"The subcorpus is empty: the documents where `{scope.subcorpus}` have no words."]
    return [f"The subcorpus is empty: no document has `{scope.subcorpus}`."]


def absent(
    executor: SqlExecutor,
    options: Options,
    items: Sequence[Item],
    base: str,
    *,
    are_rows: bool = False,
) -> list[str]:
    """A line for each item that nothing fits, which says where it is missing. Items that `are_rows`
    of a table, or stand in a command that takes no query, are one token each."""
    scope = _scope(executor, options)
    lines = []
    for item in items:
        if not (item.least and (item.words or item.tags)):
            continue
        sought: Node | None = token_of(item)
        if scope and isinstance(options, Matching) and not are_rows:
            sought = _as_a_query(executor, scope, item)
        if sought is None or (scope and _occurs(executor, scope, sought)):
            continue
        if scope and scope.subcorpus and _occurs(executor, Scope(layer=scope.layer), sought):
            lines.append(f"{item.label!r} is in the corpus, but not in the subcorpus.")
        elif (
            scope
            and (node := _as_a_query(executor, scope, item))
            and _occurs(executor, scope, node)
        ):
            lines.append(
                f"{item.label!r} is in the text, but not as one token, and so has no row here. "
                "`hits` counts it, and `collocates` ranks the words around it."
            )
        elif unknown := not_a_word(executor, item, base):
            lines.append(unknown)
        elif scope:
            lines.append(_what_is_missing(executor, scope, item))
    return list(dict.fromkeys(lines))


def lacking(executor: SqlExecutor, options: Options, parsed: Parsed, base: str) -> list[str]:
    """Like `absent`, for a query in either language."""
    if parsed.items:
        return absent(executor, options, parsed.items, base)
    if (scope := _scope(executor, options)) is None:
        return []
    lines = []
    for token in checks.needed(parsed.query.root):
        for condition in checks.own_conditions(token):
            if not isinstance(condition, Regex) or condition.attribute.label:
                continue
            if not _occurs(executor, scope, Token(condition)):
                lines.append(_no_such_value(executor, scope, condition))
    return list(dict.fromkeys(lines))


def _no_such_value(executor: SqlExecutor, scope: Scope, condition: Regex) -> str:
    written = f'"{condition.pattern}"'
    if scope.subcorpus and _occurs(executor, Scope(layer=scope.layer), Token(condition)):
        return f"{written} is in the corpus, but not in the subcorpus."
    if _occurs(executor, scope, Token(replace(condition, ignores_case=True))):
        return f"No token fits {written}, as CQL tells upper from lower case. Put %c after it."
    return f"No token fits {written}."


def no_hit(parsed: Parsed, view: CorpusView) -> str:
    """The cause, where no part of a query is `lacking`."""
    if parsed.items:
        return f"Each of the words occurs, but no line has them in this sequence{view.limits}."
    return f"No run of tokens{view.limits} meets all the conditions of the query."


def not_a_word(executor: SqlExecutor, item: Item, base: str) -> str | None:
    steps = Steps()
    if executor.rows(steps.finish(rows_of(terms_of(steps, [item], base)).limit(1))):
        return None
    if not (word := item.word):
        return f"No word of this corpus fits {item.text}."
    near = executor.rows(_NEAR, word=word)
    by_letters: dict[str, list[str]] = {}  # without their accents, so that cafe leads to café
    for term, letters, _ in near:
        by_letters.setdefault(letters, []).append(term)
    closest = get_close_matches(near[0][2], by_letters, 3, 0.65) if near else []
    guesses = [term for letters in closest for term in by_letters[letters]][:3]
    advice = f" Did you mean {', '.join(guesses)}?" if guesses else ""
    return f"{word!r} is not a word of this corpus.{advice}"


def _as_a_query(executor: SqlExecutor, scope: Scope, item: Item) -> Node | None:
    """An item, which a query may cut into several tokens. None if it takes no position."""
    view = view_of(executor, Steps(), scope, strict=False)
    return PlainReader(executor, view).node(item)


def _occurs(executor: SqlExecutor, scope: Scope, sought: Node) -> bool:
    view = view_of(executor, Steps(), scope, strict=False)
    return any(Search(executor, view, Query(sought, ""), strict=False))


def _what_is_missing(executor: SqlExecutor, scope: Scope, item: Item) -> str:
    if item.tags and _occurs(executor, scope, token_of(replace(item, tags=()))):
        return f"No token fits {item.label!r}: none has that part of speech."
    return f"{item.label!r} does not occur in the {scope.layer or 'word'} layer."


def _filters(options: Options, opened: dict[str, Any]) -> dict[str, str]:
    """The filters that are in force, each as it is written."""
    found = {}
    for name, lets_all_pass in opened.items():
        given = getattr(options, name, None)
        if given is not None and given != lets_all_pass:
            found[name] = f"{flag(name)} {given}" if isinstance(given, int | float) else flag(name)
    return found


def untried(options: Options, opened: dict[str, Any] = _OPEN) -> str:
    """Names all the filters in force, if any, for a command that is too costly to ask again."""
    filters = _filters(options, opened)
    return f"Nothing is left after {' and '.join(filters.values())}." if filters else ""


def _filtered(
    executor: SqlExecutor,
    options: Asked,
    ask: Callable[[Asked], Result],
    otherwise: str,
    opened: dict[str, Any],
) -> list[str]:
    """Ask again with the filters lifted, to blame only those that removed the rows."""
    if not (filters := _filters(options, opened)):
        return [otherwise]
    size = (
        "SELECT greatest((SELECT sum(tokens) FROM catalogue), (SELECT count(*) FROM stored_pairs))"
    )
    if executor.value(size) > _MOST_TOKENS_TO_ASK_AGAIN:
        return [untried(options, opened)]

    def has_rows_without(*names: str) -> bool:
        changes = {name: opened[name] for name in names}
        if isinstance(options, Top):
            changes["top"] = 1
        return len(ask(replace(options, **changes))) > 0

    try:
        if not has_rows_without(*filters):
            return [otherwise]
        blamed = [name for name in filters if len(filters) == 1 or has_rows_without(name)]
    except ColldbError:  # such as too little memory for the rows that the filters kept out
        return [untried(options, opened)]
    if not blamed:
        return [f"Together, {' and '.join(filters.values())} remove every row."]
    return [
        f"{filters[name]} removes every row. "
        + ("Try without it." if opened[name] is None else f"Try {flag(name)} {opened[name]}.")
        for name in blamed
    ]


def no_pairs(executor: SqlExecutor, options: Counting) -> str:
    """The cause, where there is text and no filter is to blame."""
    if isinstance(options, Weighing) and (options.counts or imported_name(executor)):
        return "The stored counts hold no such pair."
    if options.pattern is not None:
        return "No such pair matches the pattern."
    if options.relation is not None:
        return "No such pair stands in that relation."
    if options.segment is not None:
        return f"No {options.segment} holds such a pair."
    return "No such pair lies within the window. Try a wider window."
