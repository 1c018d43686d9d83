"""A word's table in each unit of one database."""

from dataclasses import replace

from colldb.counting.by_unit import ByUnit
from colldb.counting.nodes import parse_nodes
from colldb.counting.plan import WIDE
from colldb.counting.sampling import Sample
from colldb.counting.table import Table
from colldb.errors import flag
from colldb.options import Comparing
from colldb.query.items import parse_list
from colldb.reports.choosing import filter_of
from colldb.reports.planning import plan_for
from colldb.store.steps import Step, macro, rows_of


class Profile:
    def __init__(self, sample: Sample, word: str, options: Comparing) -> None:
        database = sample.database
        plan = plan_for(database, options, WIDE, sample.spans)
        plan, nodes = parse_nodes(database, plan, [word], options.cql)
        self.database, self.sample, self.word, self.node = database, sample, word, nodes[0]
        self.followed = []
        if options.collocates is not None:
            self.followed = list(dict.fromkeys(parse_list(options.collocates, flag("collocates"))))
        self.words = filter_of(options)
        items = [*self.followed, *self.words.kinds]
        self.table, self.rows = Table.around(database, plan, nodes, items)
        self.source, self.steps = self.table.text, self.table.steps
        # The frequency limits are for all the groups together, and so come later.
        _, self.columns = self.table.passing(replace(self.words, least_freq=None, most_freq=None))
        if self.followed:
            self.columns = self.table.pooled(self.followed)

    def cells(self, *, only_met: bool) -> Step:
        """`unit_cells`, for every word or only for those that this one meets."""
        units = ByUnit(self.table, self.rows, self.columns)
        counts = self.steps.add("met", rows_of(units.counts()), materialized=None)
        cells = macro(
            "unit_cells",
            self.sample.groups(self.steps),
            counts,
            units.margins(are_words=True),
            units.margins(are_words=False, only=counts if only_met else None),
            self.source.unit_totals(),
            self.table.axis_margins(self.columns),
        )
        return self.steps.add("in_units", cells)

    @property
    def pairing(self) -> str:
        return self.table.caption.removeprefix(str(self.source.view.spans)).lstrip(",; ")
