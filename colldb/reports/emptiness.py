"""Finds out why a result has no rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any, Generic, TypeVar

from colldb.errors import ColldbError, flag
from colldb.options import Matching, Options, Top
from colldb.query import checks
from colldb.query.entries import entries_of
from colldb.query.items import Item
from colldb.query.layers import base_of
from colldb.query.parsing import Parsed
from colldb.query.plain import PlainReader, token_of
from colldb.query.regions import values_of
from colldb.query.search import Search
from colldb.query.spans import Spans
from colldb.query.tree import Node, Query, Regex, Token
from colldb.query.view import CorpusView
from colldb.results import Result
from colldb.store import languages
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
_SIZE = "SELECT greatest((SELECT sum(tokens) FROM catalogue), (SELECT count(*) FROM stored_pairs))"
_MOST_TOKENS_TO_ASK_AGAIN = 5_000_000  # past this, a query with no filters may take minutes


@dataclass(frozen=True)
class Causes(Generic[Asked]):
    """Those of one question, which is about some spans. Each method gives none, where its own does
    not hold. The options serve only to name the filters, and to ask again without them."""

    executor: SqlExecutor
    options: Asked
    spans: Spans
    has_text: bool = True  # imported counts have none

    def first(
        self,
        ask: Callable[[Asked], Result],
        otherwise: str,
        items: Sequence[Item] = (),
        **more_filters: object,
    ) -> list[str]:
        """The first cause that holds. `ask` runs the command with other options. `otherwise` is the
        cause if neither a filter is to blame, nor one of the `items` that were sought."""
        return (
            self.nothing_to_find()
            or self.absent(items)
            or self._filtered(ask, otherwise, _OPEN | more_filters)
        )

    def nothing_to_find(self) -> list[str]:
        return none_asked_for(self.options) or self.no_text()

    def no_text(self) -> list[str]:
        if self.spans.tokens or not self.has_text:
            return []
        if not Spans.where(self.executor, None).tokens:
            return ["The corpus is empty: it has no words. Load some text first."]
        given = self.options.given()
        written = self.spans.condition if "counts" in given else given.get("subcorpus")
        if self.spans.documents:
            return [f"The subcorpus is empty: the documents where `{written}` have no words."]
        if self.spans.named:
            values = values_of(self.executor, self.spans.named)
            return [f"The subcorpus is empty: no text has `{written}`.{values}"]
        return [f"The subcorpus is empty: no document has `{written}`."]

    def no_hit(self, parsed: Parsed, view: CorpusView) -> list[str]:
        """For a query that has none."""
        if causes := self.no_text() or self.lacking(parsed):
            return causes
        if parsed.items:
            return [
                f"Each of the words occurs, but no line has them in this sequence{view.limits}."
            ]
        return [f"No run of tokens{view.limits} meets all the conditions of the query."]

    def lacking(self, parsed: Parsed) -> list[str]:
        """Like `absent`, for a query in either language."""
        if parsed.items:
            return self.absent(parsed.items)
        lines = [
            self._no_such_value(condition)
            for token in checks.needed(parsed.query.root)
            for condition in checks.own_conditions(token)
            if isinstance(condition, Regex) and not condition.attribute.label
            if not self._occurs(Token(condition))
        ]
        return list(dict.fromkeys(lines))

    def absent(self, items: Sequence[Item], *, are_rows: bool = False) -> list[str]:
        """A line for each item that nothing fits, which says where it is missing. Items that
        `are_rows` of a table, or stand in a command that takes no query, are one token each."""
        is_query = isinstance(self.options, Matching) and not are_rows
        needed = (item for item in items if item.least and (item.words or item.tags))
        return list(dict.fromkeys(filter(None, (self._missing(item, is_query) for item in needed))))

    def not_a_word(self, item: Item) -> str | None:
        steps, base = Steps(), base_of(self.executor, self.spans.layer)
        if self.executor.rows(steps.finish(rows_of(entries_of(steps, [item], base)).limit(1))):
            return None
        if not (word := item.word):
            return f"No word of this corpus fits {item.text}."
        if lang := self._language_with(word):
            own = languages.own(self.executor)
            return f"{word!r} is a word of {lang}, and not of {own}. See {flag('lang', lang)}."
        near = self.executor.rows(_NEAR, word=word)
        by_letters: dict[str, list[str]] = {}  # without their accents, so that cafe leads to café
        for entry, letters, _ in near:
            by_letters.setdefault(letters, []).append(entry)
        closest = get_close_matches(near[0][2], by_letters, 3, 0.65) if near else []
        guesses = [entry for letters in closest for entry in by_letters[letters]][:3]
        advice = f" Did you mean {', '.join(guesses)}?" if guesses else ""
        return f"{word!r} is not a word of this corpus.{advice}"

    def _language_with(self, word: str) -> str | None:
        """Another language of a parallel corpus that has this word."""
        for lang, schema in languages.listed(self.executor).items():
            query = f"SELECT 1 FROM {schema}.terms WHERE term = lower($word)"
            if schema != self.executor.schema and self.executor.rows(query, word=word):
                return lang
        return None

    def _missing(self, item: Item, is_query: bool) -> str | None:
        if not self.has_text:
            return self.not_a_word(item)
        sought = self._as_query(item) if is_query else token_of(item)
        if sought is None or self._occurs(sought):
            return None
        if self._occurs_elsewhere(sought):
            return f"{item.label!r} is in the corpus, but not in the subcorpus."
        if (cut := self._as_query(item)) and self._occurs(cut):
            return (
                f"{item.label!r} is in the text, but not as one token, and so has no row here. "
                "`hits` counts it, and `collocates` ranks the words around it."
            )
        if unknown := self.not_a_word(item):
            return unknown
        if item.tags and self._occurs(token_of(replace(item, tags=()))):
            return f"No token fits {item.label!r}: none has that part of speech."
        return f"{item.label!r} does not occur in the {self.spans.layer} layer."

    def _no_such_value(self, condition: Regex) -> str:
        written = f'"{condition.pattern}"'
        if self._occurs_elsewhere(Token(condition)):
            return f"{written} is in the corpus, but not in the subcorpus."
        if self._occurs(Token(replace(condition, ignores_case=True))):
            return f"No token fits {written}, as CQL tells upper from lower case. Put %c after it."
        return f"No token fits {written}."

    def _as_query(self, item: Item) -> Node | None:
        """An item, which a query may cut into several tokens. None if it takes no position."""
        return PlainReader(self.executor, self._view(self.spans)).node(item)

    def _view(self, spans: Spans) -> CorpusView:
        return CorpusView.of(self.executor, Steps(), spans, strict=False)

    def _occurs(self, sought: Node, spans: Spans | None = None) -> bool:
        view = self._view(spans or self.spans)
        return any(Search(self.executor, view, Query(sought, ""), strict=False))

    def _occurs_elsewhere(self, sought: Node) -> bool:
        everything = Spans(self.spans.layer, self.spans.is_merged)
        return not self.spans.is_everything and self._occurs(sought, everything)

    def _filtered(
        self, ask: Callable[[Asked], Result], otherwise: str, opened: dict[str, Any]
    ) -> list[str]:
        """Ask again with the filters lifted, to blame only those that removed the rows."""
        if not (filters := _filters(self.options, opened)):
            return [otherwise]
        if self.executor.value(_SIZE) > _MOST_TOKENS_TO_ASK_AGAIN:
            return [untried(self.options, opened)]

        def has_rows_without(*names: str) -> bool:
            changes = {name: opened[name] for name in names}
            if isinstance(self.options, Top):
                changes["top"] = 1
            return len(ask(replace(self.options, **changes))) > 0

        try:
            if not has_rows_without(*filters):
                return [otherwise]
            blamed = [name for name in filters if len(filters) == 1 or has_rows_without(name)]
        except ColldbError:  # such as too little memory for the rows that the filters kept out
            return [untried(self.options, opened)]
        if not blamed:
            return [f"Together, {' and '.join(filters.values())} remove every row."]
        return [
            f"{filters[name]} removes every row. "
            + ("Try without it." if opened[name] is None else f"Try {flag(name, opened[name])}.")
            for name in blamed
        ]


def none_asked_for(options: Options) -> list[str]:
    return (
        [f"{flag('top', 0)} asks for no rows."]
        if isinstance(options, Top) and options.top == 0
        else []
    )


def untried(options: Options, opened: dict[str, Any] = _OPEN) -> str:
    """Names all the filters in force, if any, for a command that is too costly to ask again."""
    filters = _filters(options, opened)
    return f"Nothing is left after {' and '.join(filters.values())}." if filters else ""


def _filters(options: Options, opened: dict[str, Any]) -> dict[str, str]:
    """The filters that are in force, each as it is written."""
    found = {}
    for name, lets_all_pass in opened.items():
        given = getattr(options, name, None)
        if given is not None and given != lets_all_pass:
            found[name] = flag(name, given) if isinstance(given, int | float) else flag(name)
    return found
