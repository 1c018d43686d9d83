"""Long stretches of documents, which a test takes as its units where the documents are too few."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from colldb.ingest.text.stream import Numbers
from colldb.query.segments import Segment
from colldb.query.view import CorpusView
from colldb.store.steps import Step, Steps, macro, rows_of
from colldb.store.supplied import Supplied


@dataclass(frozen=True)
class Stretches:
    rows: pa.Table  # of the macro `long_stretches`, by unit_id
    block_size: int

    def parts(self, steps: Steps) -> Step:
        return steps.add("parts", Supplied(lambda: [self.rows]), materialized=True)

    def in_place_of_documents(self, steps: Steps, view: CorpusView) -> CorpusView:
        starts = rows_of(self.parts(steps), "document_id", "unit_id").distinct()
        relabelled = macro("by_stretch", view.annotated, steps.add("stretches", starts))
        annotated = steps.add("by_stretch", relabelled)
        stream = steps.add("stream", rows_of(annotated, "block_id", "document_id", "ids", "starts"))
        return replace(view, annotated=annotated, stream=stream, untagged=stream)

    def holding(self, segment: Segment, positions: Numbers) -> Numbers:
        """The stretch of each token, or -1."""
        ids, documents = (self.rows[name].to_numpy() for name in ("unit_id", "document_id"))
        blocks = (segment.addresses(positions) - 1) // self.block_size
        places = np.searchsorted(ids, blocks, "right") - 1
        return np.where(documents[places] == segment.document_ids(positions), ids[places], -1)
