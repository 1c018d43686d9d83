"""The two doors to the tree: a query, and a pattern with X and Y."""

import re
from dataclasses import dataclass, replace

from colldb.errors import QueryError, UsageError, flag
from colldb.query import cql
from colldb.query.items import Item, parse_sequence, parse_word
from colldb.query.plain import PlainReader, as_pasted, token_of
from colldb.query.search import Search
from colldb.query.spans import Spans
from colldb.query.tree import Query, Series, Token, labels_in
from colldb.query.view import CorpusView
from colldb.query.vocabulary import is_normal
from colldb.store.executor import SqlExecutor

_READ_AS_CQL = "The query was read as CQL."
_CQL_TOKEN = re.compile(r"[\"\[]|'.*'")
_CQL_MARK = re.compile(r"(?<![\w\\])[XY]\s*:\s*[\"'\[]")
_SPELLING = (
    "SELECT _internal.spellings_of($text, $layer, lang, rules)[1] FROM _internal.corpus_language()"
)


@dataclass(frozen=True)
class Parsed:
    query: Query
    items: tuple[Item, ...] = ()  # as it was written, unless in CQL
    hints: tuple[str, ...] = ()

    @classmethod
    def of_item(cls, item: Item) -> "Parsed":
        """An item as one token, whatever the corpus has."""
        return cls(Query(token_of(item), item.label), (item,))

    @property
    def item(self) -> Item | None:
        """The item, if each hit is one token that fits it. It then names a table's rows too."""
        is_one = len(self.items) == 1 and isinstance(self.query.root, Token)
        return self.items[0] if is_one else None

    @property
    def lone_items(self) -> list[Item]:
        """Those that stand for one token each, and so can be looked for to explain a lack of hits."""
        root = self.query.root
        tokens = root.parts if isinstance(root, Series) and len(self.items) > 1 else (root,)
        return [item for item in self.items if token_of(item) in tokens or len(self.items) == 1]


def parse_query(
    executor: SqlExecutor,
    view: CorpusView,
    text: str,
    is_cql: bool = False,
    what: str = "QUERY",
    *,
    is_node: bool = False,
) -> Parsed:
    """As a node, one item may hold `?`, or in a merged layer both a space and a wildcard."""
    if not isinstance(text, str):
        raise UsageError(f"{what} takes text, not {text!r}.")
    if is_cql:
        return Parsed(cql.parse(text, what))
    if not cql.looks_like_cql(text):
        return _plain(executor, view, text, what, is_node)
    # Words in quotes, and what is no valid CQL, may have been pasted from the text.
    pasted = _if_in_text(executor, view, text, what, is_node)
    if pasted and not set(text) & set("[%"):
        return pasted
    try:
        return Parsed(cql.parse(text, what), hints=(_READ_AS_CQL,))
    except QueryError:
        if pasted and "[]" not in text.split():
            return pasted
        raise


def parse_second(
    executor: SqlExecutor, view: CorpusView, text: str, is_cql: bool, what: str
) -> Parsed:
    """Beside a query in CQL, a further one may still be a plain word."""
    is_cql = is_cql and bool(_CQL_TOKEN.search(str(text)))
    return parse_query(executor, view, text, is_cql, what, is_node=True)


def _plain(executor: SqlExecutor, view: CorpusView, text: str, what: str, is_node: bool) -> Parsed:
    reader = PlainReader(executor, view)
    items = _as_one_token(reader, view, text, is_node) or parse_sequence(text, what)
    items = [as_pasted(executor, item, view.base) for item in items]
    return Parsed(Query(reader.tree(items), _label(executor, view, text, items)), tuple(items))


def _if_in_text(
    executor: SqlExecutor, view: CorpusView, text: str, what: str, is_node: bool
) -> Parsed | None:
    """The plain reading, if it has hits."""
    try:
        parsed = _plain(executor, view, text, what, is_node)
    except UsageError:
        return None
    whole = replace(view, spans=Spans(view.layer, view.is_merged))
    return parsed if any(Search(executor, whole, parsed.query).with_neighbours(0)) else None


def _as_one_token(reader: PlainReader, view: CorpusView, text: str, is_node: bool) -> list[Item]:
    """A multiword unit, or another token with a space in it, stands for itself."""
    if len(text.split()) < 2 and not (is_node and set(text) & set("?{")):
        return []
    try:
        item = parse_word(text)
    except UsageError:
        return []
    is_wild = any(word.is_wild for word in item.words)
    if not item.words or (is_wild and not (is_node and view.is_merged)):
        return []
    # `a b|c` is a, then b or c, unless each alternative is a token.
    if len(text.split()) > 1 and not view.is_merged and len(item.words) > 1:
        return []
    spaced = [word for word in item.words if " " in "".join(word.parts)] or item.words
    return [item] if reader.has(replace(item, words=tuple(spaced), tags=())) else []


def _label(executor: SqlExecutor, view: CorpusView, text: str, items: list[Item]) -> str:
    if not all(item.word and item.least == item.most == 1 for item in items):
        return items[0].label if len(items) == 1 and items[0].most == 1 else " ".join(text.split())
    written = " ".join(item.label for item in items)
    if is_normal(written):
        return written
    return executor.facts(_SPELLING, text=written, layer=view.base)[0][0]


def parse_pattern(
    executor: SqlExecutor,
    view: CorpusView,
    text: str,
    is_cql: bool = False,
    what: str = flag("pattern"),
    *,
    strict: bool = True,
) -> Query:
    """Its marks tell whether it is CQL, in which they are labels. Without `strict`, its tags need not
    be in the corpus."""
    if _CQL_MARK.search(text) or (is_cql and re.search(r"[\"\[:]", text)):
        return parse_cql_pattern(text, what)
    items = _trimmed(parse_sequence(text, what, marks="XY"))
    root = PlainReader(executor, view).tree(items, check_tags=strict)
    return Query(root, " ".join(text.split()))


def parse_cql_pattern(text: str, what: str) -> Query:
    query = cql.parse(text, what)
    if missing := {"X", "Y"} - set(labels_in(query.root)):
        raise UsageError(
            f"{what}: the label {min(missing)}: is missing. X: marks the word and Y: the "
            'collocate, as in X:[] "of" Y:[].'
        )
    return query


def _trimmed(items: list[Item]) -> list[Item]:
    """A pattern that finds the same pairs: what it may have at its ends, it need not look for."""
    required = [place for place, item in enumerate(items) if item.least]
    kept = items[required[0] : required[-1] + 1]
    for end in (0, -1):
        kept[end] = replace(kept[end], most=kept[end].least)
    return kept
