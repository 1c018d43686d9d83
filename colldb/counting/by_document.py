"""A table's numbers, document by document. They add up to the table's own."""

from functools import cached_property

from sqlalchemy import and_, tuple_

from colldb.counting.sources import TextPairs, UnitPairs
from colldb.counting.sources.base import among, among_both
from colldb.counting.table import Side, Table
from colldb.store.steps import Expression, Step, Steps, column, macro, rows_of, sql

SPREAD = ("docs", "top_doc_share", "dp")
_PAIR = ("word_id", "collocate_id")


def same_pair(steps: Steps, rows: Step, others: Step, *added: str) -> Step:
    """Rows with more columns, from the same pair's row in another step."""
    on = and_(*(sql(f"r.{name}") == sql(f"o.{name}") for name in _PAIR))
    columns = sql("r.*"), *(sql(f"o.{name}") for name in added)
    return steps.add("extended", rows_of(rows.alias("r").join(others.alias("o"), on), *columns))


class ByDocument:
    def __init__(self, table: Table, rows: Side, columns: Side) -> None:
        assert isinstance(table.source, TextPairs)
        self.table, self.source, self.steps = table, table.source, table.steps
        self.rows, self.columns = rows, columns

    @cached_property
    def documents(self) -> Step:
        documents = self.source.view.documents
        listed = documents.rows("document_id", "document", documents.size)
        return self.steps.add("sampled", listed, materialized=True)

    def _ids(self, pairs: Step, name: str) -> Step:
        return self.steps.add("ids", rows_of(pairs, column(name).label("term_id")))

    def counts(self, only: Step | None = None) -> Step:
        """`document_id, word_id, collocate_id, f12`, for every pair or `only` for some."""
        steps, source, rows, columns = self.steps, self.source, self.rows, self.columns
        if only is not None:
            rows = rows if rows.nodes else self.table.narrowed(rows, self._ids(only, "word_id"))
            columns = self.table.narrowed(columns, self._ids(only, "collocate_id"))
        if isinstance(source, UnitPairs):
            is_few = only is not None or rows.nodes is not None
            met = source.meetings(rows.holdings(source), columns.holdings(source), is_few=is_few)
            counts = steps.add("by_document", macro("document_counts", met))
        else:
            counts = self._added_up(rows, columns, only)
        if only is None:
            return counts
        is_wanted = tuple_(*map(column, _PAIR)).in_(rows_of(only, *_PAIR))
        return steps.where("of_pairs", counts, [is_wanted])

    def _added_up(self, rows: Side, columns: Side, only: Step | None) -> Step:
        """The counts where a pool's is the sum of its words'."""
        steps, source = self.steps, self.source
        wanted = among_both(rows.terms, columns.terms)
        if self.rows.is_named:
            nodes = self.rows.nodes
            met = (
                nodes.cooccurrences("document_id")
                if nodes
                else source.cooccurrences(self.rows.terms)
            )
            counts = steps.add("by_document", macro("document_counts", met))
            counts = steps.where("wanted", counts, wanted)
        else:
            met = self._of_pairs(source.cooccurrences(), only, wanted)
            counts = source.in_both_orders(steps.add("by_document", macro("document_counts", met)))
            counts = steps.where("wanted", counts, wanted if source.is_symmetric else [])
        for side, are_words in ((rows, True), (columns, False)):
            if side.is_pooled:
                pooled = macro("pooled_document_counts", counts, side.terms, are_words)
                counts = steps.add("pooled", pooled)
        return counts

    def _of_pairs(self, met: Step, only: Step | None, wanted: list[Expression]) -> Step:
        """Co-occurrences less those that are sure to be unwanted. They may be in the other order."""
        if not self.source.is_symmetric:
            return self.steps.where("wanted_cooccurrences", met, wanted)
        if only is None or self.source.is_tagged:
            return met
        ids = rows_of(only, sql("unnest([word_id, collocate_id])").label("term_id"))
        either = self.steps.add("either", ids)
        return self.steps.where("wanted_cooccurrences", met, among_both(either, either))

    def spread(self, counts: Step) -> Step:
        return self.steps.add("spread", macro("dispersion", counts, self.documents))

    @cached_property
    def _marginals(self) -> Step:
        source = self.source
        how = macro(
            "document_marginals", source.document_margins(), source.convention, source.slots
        )
        return self.steps.add("by_document_marginals", how, materialized=None)

    def margins(self, *, are_words: bool, only: Step | None = None) -> Step:
        """`document_id, term_id, freq, f1, f2` for the rows or the columns, or those of some pairs."""
        side = self.rows if are_words else self.columns
        if only is not None and not side.nodes:
            side = self.table.narrowed(side, self._ids(only, _PAIR[not are_words]))
        if isinstance(self.source, UnitPairs):
            return self.source.in_documents(side.holdings(self.source))
        if side.nodes:
            return side.nodes.document_margins
        if side.is_pooled:
            pooled = macro("pooled_document_margins", self._marginals, side.terms)
            return self.steps.add("pooled_sums", pooled)
        return self.steps.where("wanted_sums", self._marginals, among("term_id", side.terms))

    @cached_property
    def totals(self) -> Step:
        """`document_id, n`."""
        if isinstance(self.source, UnitPairs):
            return self.source.totals
        return self.steps.add("totals", macro("document_totals", self._marginals))
