"""A word's table in each document of one database."""

from dataclasses import replace

from colldb.counting.by_document import ByDocument
from colldb.counting.nodes import parse_nodes
from colldb.counting.plan import plan_of
from colldb.counting.sampling import Sample
from colldb.counting.sources import TextPairs
from colldb.counting.table import Table
from colldb.counting.window import WIDE
from colldb.options import Comparing, Explaining, PairFilters
from colldb.query.annotations import part_of_speech
from colldb.query.items import parse_list
from colldb.store.steps import Step, macro, rows_of


class Profile:
    def __init__(self, sample: Sample, word: str, options: Comparing) -> None:
        database, scope = sample.database, {"subcorpus": sample.scope.subcorpus}
        counting = Explaining.parse(Explaining.pick(options.given()) | scope)
        plan = replace(plan_of(database, counting, WIDE), stretches=sample.stretches)
        plan, nodes = parse_nodes(database, plan, [word], options.cql)
        self.database, self.sample, self.word, self.node = database, sample, word, nodes[0]
        self.followed = []
        if options.collocates is not None:
            self.followed = list(dict.fromkeys(parse_list(options.collocates, "--collocates")))
        items = [*self.followed, *part_of_speech(options.pos)]
        self.table, self.rows = Table.around(database, plan, nodes, counting, items)
        assert isinstance(self.table.source, TextPairs)
        self.source, self.steps = self.table.source, self.table.steps
        _, self.columns = self.table.passing(
            PairFilters(stopwords=options.stopwords, pos=options.pos)
        )
        if self.followed:
            self.columns = self.table.pooled(self.followed)

    def cells(self, *, only_met: bool) -> Step:
        """`document_cells`, for every word or only for those that this one meets."""
        documents = ByDocument(self.table, self.rows, self.columns)
        counts = self.steps.add("met", rows_of(documents.counts()), materialized=None)
        cells = macro(
            "document_cells",
            self.sample.parts(self.steps),
            counts,
            documents.margins(are_words=True),
            documents.margins(are_words=False, only=counts if only_met else None),
            documents.totals,
            self.table.side_margins(self.columns),
        )
        return self.steps.add("in_documents", cells)

    @property
    def pairing(self) -> str:
        return self.table.caption.removeprefix(str(self.source.view.documents)).lstrip(",; ")
