"""The text that a query runs on: a layer, some documents, and the units that no pair may cross."""

from dataclasses import dataclass
from typing import Any, Protocol

from sqlalchemy import func, table

from colldb.analysis.steps import Expression, Query, Step, Steps, column, macro, rows_of, sql
from colldb.errors import UsageError, unknown
from colldb.options import Scope, Subcorpus
from colldb.progress import counted
from colldb.readers.grids import key
from colldb.store.session import Statement, parsed_expression, quoted


class Reader(Protocol):
    """A database, or a session in one."""

    def rows(self, statement: Statement, **values: object) -> list[tuple[Any, ...]]: ...

    def value(self, statement: Statement, **values: object) -> Any: ...


def has_annotation(reader: Reader, name: str) -> bool:
    """Whether any document has `lemmas`, `tags` or `heads`."""
    return bool(reader.rows(f"SELECT 1 FROM blocks WHERE {name} IS NOT NULL LIMIT 1"))


def layers(reader: Reader) -> list[str]:
    return ["word", "form", *["lemma"] * has_annotation(reader, "lemmas")]


def metadata_columns(reader: Reader) -> dict[str, str]:
    """Each metadata column's type."""
    return {name: kind for name, kind, *_ in reader.rows("DESCRIBE typed_metadata")[3:]}


def metadata_column(reader: Reader, option: str, name: str | None, *others: str) -> Expression:
    """The column that an option names. `others` are the option's own values, for the message."""
    known = metadata_columns(reader)
    if (found := key(str(name))) not in known:
        raise unknown(f"metadata column for {option}", name, [*others, *known])
    return sql(quoted(found))


def check_has_text(reader: Reader) -> None:
    if reader.rows("FROM stored_counts WHERE is_imported AND NOT EXISTS (FROM catalogue)"):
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

    @classmethod
    def of(cls, reader: Reader, options: Subcorpus) -> "Documents":
        given = (options.subcorpus or "").strip()
        condition = parsed_expression(given, "--subcorpus") if given else None
        sizes = func.count(), func.coalesce(func.sum(column("tokens")), sql("0"))
        try:
            return cls(condition, *reader.rows(cls(condition, 0, 0).rows(*sizes))[0])
        except UsageError as error:
            described = ", ".join(f"{n} ({kind})" for n, kind in metadata_columns(reader).items())
            raise UsageError(
                f"--subcorpus {given}: {str(error).splitlines()[0]}\nThe columns are document, "
                f"tokens and the metadata: {described or 'there is none; load it with --metadata'}."
                " Text goes in single quotes."
            ) from error

    def rows(self, *columns: Any) -> Query:
        every = rows_of(table("typed_metadata"), *columns)
        return every.where(sql(f"({self.condition})")) if self.condition else every

    def __str__(self) -> str:
        where = f" where {self.condition}" if self.condition else ""
        return f"{counted(self.tokens, 'token')} in {counted(self.count, 'document')}{where}"


@dataclass(frozen=True)
class Text:
    layer: str
    within: str
    stream: Step
    documents: Documents

    @property
    def caption(self) -> str:
        return f"{self.documents}" + ("" if self.layer == "word" else f", {self.layer} layer")

    def whole_stream(self, steps: Steps) -> Step:
        """DuckDB gives a table of so few rows one thread, and a materialised step all of them."""
        return steps.add("whole_stream", self.stream, keep=True)

    def frequencies(self, steps: Steps) -> Step:
        is_all = self.layer == "word" and not self.documents.condition
        return steps.add("term_freqs", macro("term_frequencies", self.stream, is_all_words=is_all))


def text_of(
    reader: Reader, steps: Steps, options: Scope, within: str | None = None, *, strict: bool = True
) -> Text:
    """Without `strict`, a layer may have lost its last document, as a stored count's can."""
    layer, within = options.layer or "word", within or "document"
    if strict and layer not in ("word", "form") and layer not in layers(reader):
        if layer == "lemma":
            raise UsageError(
                "This corpus has no lemmas. Load annotated text, or load with "
                "--tagger simplemma --lang LANG."
            )
        raise unknown("layer", layer, layers(reader))
    documents = Documents.of(reader, options)
    if strict and not documents.count:
        check_has_text(reader)
    stream = rows_of(macro("layer_blocks", layer=layer, within=within))
    if documents.condition:
        chosen = steps.add("subcorpus", documents.rows("document_id"), keep=True)
        stream = stream.where(column("document_id").in_(rows_of(chosen)))
    return Text(layer, within, steps.add("stream", stream), documents)
