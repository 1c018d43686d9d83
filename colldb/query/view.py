"""The text that a query runs on: a layer, some documents, and the units that no pair may cross."""

import json
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Protocol

import pyarrow as pa
from sqlalchemy import func, table

from colldb.errors import UsageError, unknown
from colldb.ingest.readers.grids import key
from colldb.options import Scope
from colldb.progress import counted
from colldb.store import attributes, ordering
from colldb.store.memory import Kept
from colldb.store.session import Statement, parsed_expression, quoted
from colldb.store.sql_mistakes import kind_of
from colldb.store.steps import Expression, Query, Step, Steps, call, column, macro, rows_of, sql
from colldb.waiting import Done, Item
from colldb.wording import as_given

BASE_LAYERS = ("word", "form", "lemma")
SPELT_LAYERS = (*BASE_LAYERS, "cased_lemma")  # whose terms are words, and not tags
_ATTRIBUTES = ("cased_lemma", "pos", "upos", "xpos", "tag", "feats", "deprel")
# The column of `blocks` that holds an attribute, or that a document must have to have it.
_ANNOTATIONS = {
    "lemma": "lemmas",
    "lemma_lc": "lemmas",
    "pos": "tags",
    "deprel": "relations",
    "head": "heads",
}
_NOT_IN_FORMAT_1 = {
    "cased_lemma": "lemmas",
    "upos": "tags",
    "xpos": "tags",
    "tag": "tags",
    "feats": "tags",
}
LOAD_AGAIN = (
    "Load the same files again with --replace (remove and add any texts that have no name)."
)


class SqlExecutor(Protocol):
    """A database, or a session in one."""

    @property
    def has_positions(self) -> bool: ...

    @property
    def spare_bytes(self) -> int: ...

    def rows(self, statement: Statement, **values: object) -> list[tuple[Any, ...]]: ...

    def value(self, statement: Statement, **values: object) -> Any: ...

    def table(self, statement: Statement, **values: object) -> pa.Table: ...

    def facts(self, query: str, **values: Hashable) -> list[tuple[Any, ...]]: ...

    def remembered(self, key: Hashable, work_out: Callable[[], Kept]) -> Kept: ...

    def each(self, work: Callable[[Item], Done], items: Iterable[Item]) -> Iterator[Done]: ...

    def settings(self) -> dict[str, str]: ...


def has_annotation(executor: SqlExecutor, name: str) -> bool:
    """Whether any document has `lemmas`, `tags` or `heads`."""
    return bool(executor.facts(f"SELECT 1 FROM blocks WHERE {name} IS NOT NULL LIMIT 1"))


def merged_layers(executor: SqlExecutor) -> dict[str, str]:
    """Each one's base."""
    return dict(executor.facts("SELECT layer, base FROM merged_layers ORDER BY layer"))


def base_of(executor: SqlExecutor, layer: str) -> str:
    """The layer whose spelling a layer has: itself, unless it is merged."""
    if layer in BASE_LAYERS:
        return layer
    merged = merged_layers(executor)
    if layer in merged:
        return merged[layer]
    if layer in _ATTRIBUTES or layer in attributes.stored(executor.settings()):
        return layer
    # What was made from an attribute outlives the last document that had it.
    counts = executor.facts("SELECT options FROM stored_counts")
    if layer in merged.values() or any(json.loads(how).get("layer") == layer for (how,) in counts):
        return layer
    raise unknown("layer", layer, layers(executor))


def stream_macro(base: str) -> str:
    """The macro that gives the blocks of a layer that is not merged."""
    return "word_blocks" if base in BASE_LAYERS else "attribute_blocks"


def word_layers(executor: SqlExecutor) -> list[str]:
    """The layers whose tokens are words, or units of words."""
    found = ["word", "form"]
    if has_annotation(executor, "lemmas"):
        found.append("lemma")
    return [*found, *merged_layers(executor)]


def token_attributes(executor: SqlExecutor) -> list[str]:
    """The attributes that can be asked for, besides the word layers."""
    known = [*_ATTRIBUTES, *attributes.further(executor.settings())]
    return [name for name in known if _has(executor, name) and not _is_outdated(executor, name)]


def layers(executor: SqlExecutor) -> list[str]:
    return list(dict.fromkeys([*word_layers(executor), *token_attributes(executor)]))


def outdated_documents(executor: SqlExecutor) -> int:
    """How many annotated documents were loaded in format 1, which kept only some annotations."""
    return int(executor.facts("SELECT count(*) FROM outdated_documents")[0][0])


def _has(executor: SqlExecutor, name: str) -> bool:
    if name == "tag":
        return _has(executor, "xpos") or _has(executor, "pos")
    if name in _ANNOTATIONS:
        return has_annotation(executor, _ANNOTATIONS[name])
    return name in ("word", "form", "lc", *attributes.stored(executor.settings()))


def _is_outdated(executor: SqlExecutor, name: str) -> bool:
    """Whether some documents may have had an attribute that was not stored."""
    if name not in _NOT_IN_FORMAT_1 or not outdated_documents(executor):
        return False
    annotated = f"SELECT document_id FROM blocks WHERE {_NOT_IN_FORMAT_1[name]} IS NOT NULL"
    return bool(
        executor.facts(f"FROM outdated_documents WHERE document_id IN ({annotated}) LIMIT 1")
    )


def is_attribute(executor: SqlExecutor, name: str) -> bool:
    """Whether this corpus has it, or any might."""
    return name in (*BASE_LAYERS, *_ATTRIBUTES) or _has(executor, name)


def check_attribute(executor: SqlExecutor, name: str) -> None:
    """Refuse an attribute that the corpus lacks. `lemma` is the layer here, in lower case."""
    if _is_outdated(executor, name):
        what = "lemmas in their own case" if name == "cased_lemma" else name
        raise UsageError(
            f"This text was loaded by an earlier colldb, which did not store {what}. {LOAD_AGAIN} "
            "Until then, lemma_lc (the layer lemma) and pos work."
        )
    if _has(executor, name):
        return
    if name in ("lemma", "lemma_lc", "cased_lemma"):
        raise UsageError(
            "This corpus has no lemmas. Load annotated text, or load with "
            "--tagger simplemma --lang LANG."
        )
    if name in (*_ATTRIBUTES, "head"):
        column = "" if name == "head" else f", a vertical file with {name} in --vrt-columns"
        raise UsageError(
            f"This corpus has no {name}. Load CoNLL-U{column}, or load with --tagger spacy:MODEL."
        )
    known = ", ".join(token_attributes(executor)) or "none but its words"
    again = f" An earlier colldb stored none. {LOAD_AGAIN}" if outdated_documents(executor) else ""
    raise UsageError(
        f"This corpus has no attribute {name!r}; it has {known}. A vertical file's further columns "
        f"are named by --vrt-columns.{again}"
    )


def metadata_columns(executor: SqlExecutor) -> dict[str, str]:
    """Each metadata column's type."""
    return {name: kind for name, kind, *_ in executor.facts("DESCRIBE typed_metadata")[3:]}


def metadata_column(
    executor: SqlExecutor, option: str, name: str | None, *others: str
) -> Expression:
    """The column that an option names. `others` are the option's own values, for the message."""
    known = metadata_columns(executor)
    if (found := key(str(name))) not in known:
        raise unknown(f"metadata column for {option}", name, [*others, *known])
    return sql(quoted(found))


def check_has_text(executor: SqlExecutor) -> None:
    if executor.facts("FROM stored_counts WHERE is_imported AND NOT EXISTS (FROM catalogue)"):
        raise UsageError(
            "This needs running text, and here are only imported counts. `pairs`, `collocates`, "
            "`matrix`, `similar` and `vectors` work on those."
        )


@dataclass(frozen=True)
class Documents:
    """The documents of a subcorpus, or all."""

    condition: str | None
    count: int
    tokens: int
    layer: str = "word"  # whose tokens are counted
    is_merged: bool = False

    @classmethod
    def of(cls, executor: SqlExecutor, options: Scope) -> "Documents":
        return cls.where(executor, options.subcorpus, "--subcorpus", options.layer or "word")

    @classmethod
    def where(
        cls, executor: SqlExecutor, written: str | None, option: str, layer: str
    ) -> "Documents":
        is_merged = base_of(executor, layer) != layer  # refuses a layer that does not exist
        given = (written or "").strip()
        condition = ordering.checked(executor, parsed_expression(given, option)) if given else None
        # Read first: inside a transaction, nothing can be read after an error.
        known = metadata_columns(executor) if condition else {}
        unmeasured = cls(condition, 0, 0, layer, is_merged)
        sizes = func.count(), func.coalesce(func.sum(unmeasured.size), sql("0"))
        try:
            ((count, tokens),) = executor.remembered(
                unmeasured, lambda: executor.rows(unmeasured.rows(*sizes))
            )
        except UsageError as error:
            described = ", ".join(f"{n} ({kind_of(kind)})" for n, kind in known.items())
            raise UsageError(
                f"{as_given(option, given)}: {str(error).splitlines()[0]}\n"
                "The columns are document, tokens and the metadata: "
                f"{described or 'there is none; load it with --metadata'}."
                " Text and dates go in straight single quotes, as in 'Ann' and '1999-12-31'."
            ) from error
        return cls(condition, count, tokens, layer, is_merged)

    @property
    def size(self) -> Expression:
        """For `rows`: a document's `tokens` in the layer. In a condition, `tokens` are words."""
        if not self.is_merged:
            return column("tokens")
        return call("merged_size", self.layer, sql("typed_metadata.document_id")).label("tokens")

    def narrowed(self, executor: SqlExecutor, other: "Documents") -> "Documents":
        conditions = (f"({each.condition})" for each in (self, other) if each.condition)
        return self.where(executor, " AND ".join(conditions), "--subcorpus", self.layer)

    def rows(self, *columns: Any) -> Query:
        every = rows_of(table("typed_metadata"), *columns)
        return every.where(sql(f"({self.condition})")) if self.condition else every

    def __str__(self) -> str:
        where = f" where {self.condition}" if self.condition else ""
        return f"{counted(self.tokens, 'token')} in {counted(self.count, 'document')}{where}"


@dataclass(frozen=True)
class CorpusView:
    layer: str
    base: str  # the layer whose spelling it has
    within: str
    documents: Documents
    annotated: Step  # the stream, with tags, heads and relations
    stream: Step
    untagged: Step
    collocate_layer: str | None = None  # if it is not `layer`

    @classmethod
    def of(
        cls, steps: Steps, layer: str, base: str, within: str, documents: Documents
    ) -> "CorpusView":
        rows = rows_of(
            macro(stream_macro(layer) if layer == base else "merged_layer", layer, within)
        )
        if documents.condition:
            chosen = steps.add("subcorpus", documents.rows("document_id"), materialized=True)
            rows = rows.where(column("document_id").in_(rows_of(chosen)))
        annotated = steps.add("annotated", rows)
        stream = _bare(steps, annotated)
        return cls(layer, base, within, documents, annotated, stream, stream)

    @property
    def is_merged(self) -> bool:
        return self.layer != self.base

    @property
    def is_tagged(self) -> bool:
        return self.stream is not self.untagged

    @property
    def caption(self) -> str:
        layer = "" if self.layer == "word" else f", {self.layer} layer"
        other = f", collocates as {self.collocate_layer}" if self.collocate_layer else ""
        return f"{self.documents}{layer}{other}"

    @property
    def limits(self) -> str:
        return "" if self.within == "document" else f" within a {self.within}"

    def tagged(self, steps: Steps, is_wanted: bool) -> "CorpusView":
        """The same text, in which each id holds the part of speech too, or else the token's term in
        the `collocate_layer`."""
        if not is_wanted or self.is_tagged:
            return self
        blocks = macro("tagged_blocks", self.annotated)
        if layer := self.collocate_layer:
            other = steps.add("other_layer", macro(stream_macro(layer), layer, self.within))
            blocks = macro("two_layer_blocks", self.annotated, other)
        annotated = steps.add("tagged", blocks)
        return replace(self, annotated=annotated, stream=_bare(steps, annotated))

    def whole_stream(self, steps: Steps) -> Step:
        """DuckDB gives a table of so few rows one thread, and a materialised step all of them."""
        return steps.add("whole_stream", self.stream, materialized=True)

    def blocks_holding(
        self, steps: Steps, terms: Step | None, most: int | None = None
    ) -> Step | None:
        """The ids of the blocks, or of the first ones, that may hold some terms. None means all."""
        if terms is None:
            if most is None:
                return None
            blocks = rows_of(self.stream, "block_id")
        else:
            blocks = rows_of(macro("blocks_holding", terms, self.layer))
        if most is not None:
            blocks = blocks.order_by(column("block_id")).limit(sql(f"{most:d}"))
        return steps.add("wanted_blocks", blocks, materialized=True)

    def frequencies(self, steps: Steps, *, by_tag: bool = False) -> Step:
        is_all = self.layer == "word" and not self.documents.condition and not by_tag
        found = macro(
            "term_frequencies", self.stream if by_tag else self.untagged, is_all_words=is_all
        )
        return steps.add("term_freqs", found, materialized=None)


def _bare(steps: Steps, annotated: Step) -> Step:
    return steps.add("stream", rows_of(annotated, "block_id", "document_id", "ids", "starts"))


def view_of(
    executor: SqlExecutor,
    steps: Steps,
    options: Scope,
    within: str | None = None,
    *,
    strict: bool = True,
) -> CorpusView:
    """Without `strict`, the corpus may have lost the layer, as under a stored count."""
    layer = options.layer or "word"
    if strict and layer in ("lemma", *_ATTRIBUTES) and base_of(executor, layer) == layer:
        check_attribute(executor, layer)
    base, documents = base_of(executor, layer), Documents.of(executor, options)
    if strict and not documents.count:
        check_has_text(executor)
    return CorpusView.of(steps, layer, base, within or "document", documents)
