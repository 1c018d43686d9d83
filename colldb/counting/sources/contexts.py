"""Words against the documents that hold them, or against groups of documents."""

from collections.abc import Sequence

from colldb.counting.sources.base import among
from colldb.counting.sources.text import TextSource
from colldb.errors import flag
from colldb.query.columns import described_by
from colldb.query.entries import entries_of
from colldb.query.items import Item
from colldb.query.view import CorpusView
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import Expression, cast, column, func, sql
from colldb.store.queries import table, union_all
from colldb.store.steps import Step, Steps, macro, rows_of


class ContextPairs(TextSource):
    """A context's id is negative, so that it is no word's."""

    has_documents = True

    def __init__(self, executor: SqlExecutor, steps: Steps, view: CorpusView, name: str) -> None:
        """`name` is `documents`, or the metadata column that groups them."""
        super().__init__(executor, steps, view)
        self.caption = self.view.caption
        key = column("document")
        if name != "documents":
            key = described_by(executor, flag("contexts"), name, "words", "documents")
            self.caption += f", grouped by {name}"
        order = column("document_id") if name == "documents" else key
        term = func.coalesce(cast(key, "VARCHAR"), sql("'(none)'"))
        groups = steps.add("groups", view.spans.groups({"place": order, "term": term}))
        contexts = rows_of(groups, "unit_id", sql("-group_id AS term_id"), "term")
        self._contexts = steps.add("contexts", contexts, materialized=True)
        named = rows_of(self._contexts, "term_id", "term").distinct()
        self._context_names = steps.add("context_names", named)
        self.names = steps.add(
            "all_names", union_all(rows_of(table("terms"), "term_id", "term"), named)
        )

    def margins(self) -> Step:
        sums = macro("context_margins", self.view.stream, self.frequencies, self._contexts)
        return self.steps.add("sums", sums, materialized=True)

    def counts(self, words: Step | None = None, collocates: Step | None = None) -> Step:
        return self._tally(self.view.whole_stream(self.steps), words, collocates)

    def rows(self, nodes: Step, collocates: Step | None = None) -> Step:
        holding = column("block_id").in_(rows_of(macro("blocks_holding", nodes, self.layer)))
        stream = self.steps.where("node_blocks", self.view.stream, [holding])
        return self._tally(stream, nodes, collocates)

    def _tally(self, stream: Step, words: Step | None, contexts: Step | None) -> Step:
        tokens = self.steps.add("all_tokens", macro("stream_tokens", stream))
        tokens = self.steps.where("wanted_tokens", tokens, among("word_id", words))
        chosen = self.steps.where("wanted_contexts", self._contexts, among("term_id", contexts))
        return self.steps.add("tallied", macro("context_counts", tokens, chosen), materialized=None)

    def members(self, items: Sequence[Item], *, are_words: bool) -> Step:
        if are_words:
            return super().members(items, are_words=True)
        return entries_of(self.steps, items, self.base, self._context_names)

    def order(self, *, are_words: bool) -> list[Expression]:
        return super().order(are_words=True) if are_words else [column("term_id").desc()]

    def listed(self, *, are_words: bool) -> Expression:
        return column("term_id") > 0 if are_words else column("term_id") < 0
