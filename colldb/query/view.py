"""The text that a query runs on: some spans of a layer, and the edges that no pair may cross."""

from dataclasses import dataclass, replace

from colldb.query import regions
from colldb.query.layers import ATTRIBUTES, base_of, check_attribute, check_has_text, stream_macro
from colldb.query.spans import Spans
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import column, sql
from colldb.store.steps import Step, Steps, macro, rows_of

BUILT_IN_EDGES = ("document", "sentence", "phrase")


def kind_within(executor: SqlExecutor, within: str | None, *, strict: bool = True) -> str | None:
    """The kind of region that --within or --segment names, if it is one."""
    if within is None or within in BUILT_IN_EDGES:
        return None
    if not strict:
        return regions.find_kind(executor, within) or within
    return regions.kind_named(executor, within, *BUILT_IN_EDGES)


@dataclass(frozen=True)
class CorpusView:
    spans: Spans
    base: str  # the layer whose spelling it has
    within: str
    blocks: Step  # the layer's, with tags, heads and relations
    stream: Step
    untagged: Step
    collocate_layer: str | None = None  # if it is not `layer`
    kind: str | None = None  # of the regions at which its spans were cut for --within

    @classmethod
    def of(
        cls,
        executor: SqlExecutor,
        steps: Steps,
        spans: Spans,
        within: str | None = None,
        *,
        strict: bool = True,
    ) -> "CorpusView":
        """Without `strict`, the corpus may have lost the layer, as under a stored count."""
        if strict and spans.layer in ("lemma", *ATTRIBUTES) and not spans.is_merged:
            check_attribute(executor, spans.layer)
        if strict and not spans.documents:
            check_has_text(executor)
        base, kind = base_of(executor, spans.layer), kind_within(executor, within, strict=strict)
        if kind is None or kind == regions.SENTENCE:
            return cls.unchecked(steps, spans, base, "sentence" if kind else within or "document")
        cut = spans.cut_at(executor, kind)
        return replace(cls.unchecked(steps, cut, base, "document"), kind=kind)

    @classmethod
    def unchecked(cls, steps: Steps, spans: Spans, base: str, within: str) -> "CorpusView":
        name = "merged_layer" if spans.is_merged else stream_macro(spans.layer)
        blocks = steps.add("layer", macro(name, spans.layer, within))
        stream = spans.stream(steps, blocks)
        return cls(spans, base, within, blocks, stream, stream)

    @property
    def layer(self) -> str:
        return self.spans.layer

    @property
    def is_merged(self) -> bool:
        return self.spans.is_merged

    @property
    def edges(self) -> str:
        """`within` for a macro that is quicker where only documents have edges."""
        return "span" if self.spans.has_inner_edges else self.within

    @property
    def is_tagged(self) -> bool:
        return self.stream is not self.untagged

    @property
    def caption(self) -> str:
        layer = "" if self.layer == "word" else f", {self.layer} layer"
        other = f", collocates as {self.collocate_layer}" if self.collocate_layer else ""
        return f"{self.spans}{layer}{other}"

    @property
    def limits(self) -> str:
        if self.kind:
            return f" within a {'paragraph' if self.kind == 'p' else self.kind}"
        return "" if self.within == "document" else f" within a {self.within}"

    def tagged(self, steps: Steps, is_wanted: bool) -> "CorpusView":
        """The same text, in which each id holds the part of speech too, or else the token's term in
        the `collocate_layer`."""
        if not is_wanted or self.is_tagged:
            return self
        blocks = macro("tagged_blocks", self.blocks)
        if layer := self.collocate_layer:
            other = steps.add("other_layer", macro(stream_macro(layer), layer, self.within))
            blocks = macro("two_layer_blocks", self.blocks, other)
        return replace(self, stream=self.spans.stream(steps, steps.add("tagged", blocks)))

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
        is_all = self.layer == "word" and self.spans.is_everything and not by_tag
        found = macro(
            "term_frequencies", self.stream if by_tag else self.untagged, is_all_words=is_all
        )
        return steps.add("term_freqs", found, materialized=None)
