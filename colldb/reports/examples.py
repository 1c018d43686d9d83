"""Good examples: for many groups of hits at once, the sentence that shows each best.

Every hit gets a rough score from its batch's arrays. Only the best get their text, and then the
full score. Both formulas are in sql/internal/examples.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from colldb.query.batches import Batch
from colldb.query.hits import Hits
from colldb.query.view import CorpusView
from colldb.reports.lines import SENTENCE_ENDS, SENTENCE_WIDTH, sentences_of, with_text
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import sql
from colldb.store.queries import FromClause
from colldb.store.steps import STAR, Step, Steps, macro, rows_of
from colldb.store.supplied import Supplied
from colldb.text.stopwords import likely_language
from colldb.text.stream import Numbers, running_total, runs

FEATURES = {
    "size": pa.int32(),
    "rare": pa.int32(),
    "repeats": pa.int32(),
    "points_back": pa.bool_(),
    "neighbours": pa.int64(),
}
CANDIDATES = pa.schema(
    {"group_id": pa.int64(), "document_id": pa.int32()}
    | dict.fromkeys(("opening", "closing", *SENTENCE_ENDS), pa.int64())
    | FEATURES
)
EXAMPLES = pa.schema({"group_id": pa.int64(), "example": pa.string()})
_READ_FOR_EACH = 8
_READ_FOR_A_CONCORDANCE = 1000
_ROWS_AT_ONCE = 1 << 20
_RARE, _COMMON, _MARK, _POINTING = range(4)
_COMMONEST = (
    "SELECT term FROM _internal.common_words() WHERE NOT is_mark ORDER BY freq DESC, term LIMIT 50"
)
_KINDS = f"""
SELECT term_id, CASE WHEN is_mark THEN {_MARK} ELSE {_COMMON} END AS kind
FROM _internal.common_words()
UNION ALL
SELECT term_id, {_POINTING} FROM terms WHERE term IN (SELECT unnest(_internal.pointing_words($lang)))
ORDER BY kind
"""


class ExampleScorer:
    """Reads what the rough score needs from hits' sentences, and chooses among them."""

    def __init__(self, executor: SqlExecutor, view: CorpusView) -> None:
        self._executor, self._view = executor, view
        commonest = [word for (word,) in executor.facts(_COMMONEST)]
        self.lang = executor.settings().get("lang") or likely_language(commonest) or ""
        self._kinds = executor.remembered("kinds of words", lambda: _kinds(executor, self.lang))

    def candidates(self, hits: Hits, group_ids: Numbers | None = None) -> pa.Table:
        """Rows of `CANDIDATES`. Without `group_ids`, the hits are one group."""
        if group_ids is None:
            group_ids = np.zeros(len(hits), np.int64)
        places = map(hits.batch.addresses, (hits.first, hits.last, *sentences_of(hits)))
        columns = [group_ids, hits.batch.document_ids(hits.first), *places]
        return pa.table([*columns, *self.features(hits, group_ids)], schema=CANDIDATES)

    def best(self, steps: Steps, candidates: FromClause, width: int = SENTENCE_WIDTH) -> pa.Table:
        """`group_id, example, document_id`, from rows of `CANDIDATES`. Each group costs the text of
        a few sentences. One is cut, with an ellipsis, `width` words from the hit."""
        listed = macro("shortlisted", steps.add("candidates", candidates), _READ_FOR_EACH)
        shortlist, texts = self._with_sentences(steps, listed, width)
        best = macro("best_examples", shortlist, texts, self.lang)
        return self._executor.table(steps.finish(rows_of(best)))

    def best_first(self, parts: Iterable[pa.Table], most: int | None) -> Iterator[pa.Table]:
        """A concordance's spans, which have the `FEATURES`, or its first `most`. The best by their
        rough scores are read, and ordered anew. The rest follow."""
        held = list(parts)
        if not any(map(len, held)):
            return
        spans = pa.concat_tables(held)
        wanted = len(spans) if most is None else max(most, _READ_FOR_A_CONCORDANCE)
        ranking = self._roughly_ranked(spans, min(wanted, len(spans)))
        read, rest = np.split(ranking, [_READ_FOR_A_CONCORDANCE])
        yield spans.take(read[self._ranked(spans.take(read))])
        for start in range(0, len(rest), _ROWS_AT_ONCE):
            yield spans.take(rest[start : start + _ROWS_AT_ONCE])

    def _roughly_ranked(self, spans: pa.Table, most: int) -> Numbers:
        steps, rows = Steps(), _numbered(spans.select(list(FEATURES)))
        ranked = macro("rough_ranking", steps.add("candidates", Supplied(lambda: [rows])), most)
        return self._executor.table(steps.finish(rows_of(ranked)))["line"].to_numpy()

    def _ranked(self, spans: pa.Table) -> Numbers:
        names = [name for name in CANDIDATES.names if name != "group_id"]
        steps, rows = Steps(), _numbered(spans.select(names))
        shortlist, texts = self._with_sentences(steps, Supplied(lambda: [rows]), SENTENCE_WIDTH)
        ranked = macro("example_ranking", shortlist, texts, self.lang)
        return self._executor.table(steps.finish(rows_of(ranked)))["line"].to_numpy()

    def _with_sentences(self, steps: Steps, listed: FromClause, width: int) -> tuple[Step, Step]:
        spans = rows_of(listed, STAR, sql("[]::BIGINT[]").label("near"))
        return with_text(steps, self._view, spans, width, in_sentence=True)

    def features(self, hits: Hits, group_ids: Numbers) -> list[Numbers]:
        """The `FEATURES`. Each sentence is read once, however many hits it has."""
        batch = hits.batch
        first, last = batch.bounds(hits.first, "sentence")
        openings, one_hit, sentence = np.unique(first, return_index=True, return_inverse=True)
        sizes = last[one_hit] - openings + 1
        starts = running_total(sizes)[:-1]
        kinds = self._kinds_at(batch, runs(openings, sizes))
        marks = np.add.reduceat(kinds == _MARK, starts, dtype=np.int32)
        rare = np.add.reduceat(kinds == _RARE, starts, dtype=np.int32)
        first_word = starts + ((kinds[starts] == _MARK) & (sizes > 1))
        together = np.asarray(group_ids, np.int64) * len(openings) + sentence
        _, which, counts = np.unique(together, return_inverse=True, return_counts=True)
        return [
            (sizes - marks)[sentence] + np.maximum(hits.last - last, 0),
            rare[sentence] - (self._kinds_at(batch, hits.first) == _RARE),
            counts[which] - 1,
            (kinds[first_word] == _POINTING)[sentence],
            self._neighbours(hits, first, last),
        ]

    def _neighbours(self, hits: Hits, first: Numbers, last: Numbers) -> Numbers:
        """A hash of each hit's first word, and the two words on each side of it in its sentence."""
        ids, hashed = self._words(hits.batch), np.zeros(len(hits), np.int64)
        for at in (hits.first - 2, hits.first - 1, hits.first, hits.last + 1, hits.last + 2):
            hashed = hashed * 1_000_003 + ids[np.clip(at, first, last)]
        return hashed

    def _kinds_at(self, batch: Batch, positions: Numbers) -> Numbers:
        return self._kinds.take(self._words(batch)[positions], mode="clip")

    def _words(self, batch: Batch) -> Numbers:
        """A merged layer has only its own terms. Those that are no common word count as rare."""
        return batch.values() if self._view.is_merged else batch.values("word")


def _numbered(rows: pa.Table) -> pa.Table:
    return rows.append_column("line", pa.array(np.arange(len(rows))))


def _kinds(executor: SqlExecutor, lang: str) -> Numbers:
    """The kind of each term id. The last stands for all that are higher."""
    ids, found = (part.to_numpy() for part in executor.table(_KINDS, lang=lang).columns)
    kinds = np.full(ids.max(initial=0) + 2, _RARE, np.int8)
    kinds[ids] = found
    return kinds
