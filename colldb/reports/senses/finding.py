"""Gives each hit a sense, and each sense its collocates."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from colldb.query.hits import Hits
from colldb.query.view import CorpusView
from colldb.reports.examples import ExampleScorer
from colldb.reports.senses.arrays import centres_of, k_means
from colldb.reports.senses.contexts import DISTANCES, REACH, Contexts, contexts_of
from colldb.reports.senses.space import Space
from colldb.reports.senses.splitting import FEWEST_HITS, MOST_TESTED, is_everywhere, split
from colldb.reports.senses.topics import supplied
from colldb.reports.senses.voting import Votes
from colldb.runtime.progress import task
from colldb.store.executor import SqlExecutor
from colldb.store.expressions import sql
from colldb.store.steps import Steps, macro, rows_of
from colldb.text.stream import Numbers

SPANS = pa.schema({"document_id": pa.int32(), "opening": pa.int64(), "closing": pa.int64()})
MOST_LEARNT_FROM = 5000  # hits
_STARTS = 25
_COLLOCATES = 8
_TYPICAL = 30


@dataclass(frozen=True)
class FoundSenses:
    """Senses are numbered from 1, the largest first."""

    spans: pa.Table  # a row of `SPANS` to each hit, in the order of the text
    numbers: Numbers  # each hit's sense
    collocates: list[list[str]]  # for each sense
    typical: Numbers  # the addresses of some hits of each sense that show it well

    @property
    def count(self) -> int:
        return len(self.collocates)

    @property
    def is_clear(self) -> bool:
        """Whether there are several. Unless their number was given, the data bear them out."""
        return self.count > 1

    def of(self, hits: Hits) -> Numbers:
        """The sense of each of some of the hits."""
        openings = self.spans["opening"].to_numpy()
        return self.numbers[np.searchsorted(openings, hits.batch.addresses(hits.first))]


def find_senses(
    executor: SqlExecutor,
    view: CorpusView,
    found: Iterable[Hits],
    clusters: int | None = None,
    seed: int = 0,
) -> FoundSenses:
    """`found` is read several times, as a `Search` or a list can be. It has whole batches."""
    spans = pa.concat_tables([SPANS.empty_table(), *map(_spans, found)]).combine_chunks()
    if not len(spans):
        return FoundSenses(spans, np.zeros(0, np.int64), [], np.zeros(0, np.int64))
    rng = np.random.default_rng(seed)
    is_drawn = _drawn(spans["document_id"].to_numpy(), rng)
    sample = Contexts.joined(list(_contexts(view, found, is_drawn)))
    freqs = _frequencies(executor, view)
    groups, fits = np.zeros(len(spans), np.int64), np.zeros(len(sample))
    if clusters is None:
        may_split = len(sample) >= FEWEST_HITS and not is_everywhere(len(spans), view.spans.tokens)
    else:
        may_split = min(clusters, len(sample)) > 1
    if may_split:
        with task("Finding senses"):
            space = Space(executor, view, sample, freqs)
            vectors = space.vectors(sample)
            if clusters is None:
                cut = split(space, sample, _elsewhere(view, found, len(spans), rng), rng)
                centres = centres_of(vectors, cut, cut.max() + 1)
            else:
                centres = k_means(vectors, min(clusters, len(sample)), _STARTS, rng)
            if len(centres) > 1:
                cosines = vectors @ centres.T
                nearest = cosines.argmax(1)
                votes = Votes(sample, nearest, len(centres))
                voted = votes.choose(sample, cosines, nearest)
                if len(np.unique(voted)) < len(np.unique(nearest)):  # a group of very few hits
                    voted = nearest
                groups[is_drawn], fits = voted, cosines[np.arange(len(voted)), voted]
                rest = _contexts(view, found, ~is_drawn)
                chosen = (votes.choose(part, space.vectors(part) @ centres.T) for part in rest)
                groups[~is_drawn] = np.concatenate([[], *chosen])
    largest_first = np.argsort(-np.bincount(groups), kind="stable")
    numbers = np.argsort(largest_first)[groups] + 1
    named = _collocates(executor, view, sample, numbers[is_drawn], freqs, is_drawn.mean())
    sense, term_id, term = (part.to_numpy() for part in named.columns)
    collocates, typical = [], []
    for number in range(1, numbers.max() + 1):
        collocates.append(term[sense == number].tolist())
        rows = np.flatnonzero(numbers[is_drawn] == number)
        typical.append(_typical(sample, rows, fits, term_id[sense == number]))
    return FoundSenses(spans, numbers, collocates, np.concatenate(typical))


def _spans(hits: Hits) -> pa.Table:
    places = map(hits.batch.addresses, (hits.first, hits.last))
    return pa.table([hits.batch.document_ids(hits.first), *places], schema=SPANS)


def _frequencies(executor: SqlExecutor, view: CorpusView) -> pa.Table:
    steps = Steps()
    own = CorpusView.unchecked(steps, view.spans, view.base, view.within)
    return executor.table(steps.finish(rows_of(own.frequencies(steps), "term_id", "freq")))


def _drawn(documents: Numbers, rng: np.random.Generator) -> Numbers:
    """Whether each hit is learnt from. Among ten or more documents, none gives over a tenth."""
    order = rng.permutation(len(documents))[: 4 * MOST_LEARNT_FROM]
    if len(np.unique(documents[order])) >= 10:
        by_document = np.argsort(documents[order], kind="stable")
        ids = documents[order][by_document]
        is_early = np.arange(len(ids)) - np.searchsorted(ids, ids) < max(10, len(ids) // 10)
        order = order[np.sort(by_document[is_early])]
    is_drawn = np.zeros(len(documents), bool)
    is_drawn[order[:MOST_LEARNT_FROM]] = True
    return is_drawn


def _contexts(view: CorpusView, found: Iterable[Hits], is_wanted: Numbers) -> Iterator[Contexts]:
    for hits in found:
        here, is_wanted = np.split(is_wanted, [len(hits)])
        if here.any():
            yield from contexts_of(view, hits, np.flatnonzero(here))


def _elsewhere(
    view: CorpusView, found: Iterable[Hits], total: int, rng: np.random.Generator
) -> Contexts | None:
    """Those of random places in the text, unless much of that is the hits' own contexts."""
    if 4 * total * len(DISTANCES) > view.spans.tokens:
        return None
    parts: list[Contexts] = []
    for hits in found:
        in_spans = hits.batch.in_spans()
        places = len(in_spans) if in_spans.all() else np.flatnonzero(in_spans)
        at = np.unique(rng.choice(places, MOST_TESTED * len(hits) // total + 1))
        parts += contexts_of(view, Hits(hits.batch, at, at, {}), np.arange(len(at)))
    return Contexts.joined(parts)


def _collocates(
    executor: SqlExecutor,
    view: CorpusView,
    sample: Contexts,
    numbers: Numbers,
    freqs: pa.Table,
    part: float,
) -> pa.Table:
    steps, rows = Steps(), sample.tokens()
    rows = rows.append_column("sense", pa.array(numbers[rows["hit"].to_numpy()]))
    tokens = supplied(steps, "context_tokens", rows)
    is_near = sql(f"abs(distance) <= {REACH} AND in_sentence")
    named = macro(
        "sense_collocates",
        steps.add("near_words", rows_of(tokens).where(is_near)),
        steps.add("general", macro("general_words", tokens)),
        supplied(steps, "freqs", freqs),
        float(part),
        ExampleScorer(executor, view).lang,
        _COLLOCATES,
    )
    return executor.table(steps.finish(rows_of(named)))


def _typical(sample: Contexts, rows: Numbers, fits: Numbers, collocates: Numbers) -> Numbers:
    """The addresses of the hits nearest their sense's centre, of those with one of its collocates."""
    is_near = sample.in_sentence[rows] & (abs(DISTANCES) <= REACH)
    shows_one = (np.isin(sample.ids[rows], collocates) & is_near).any(1)
    if shows_one.any():
        rows = rows[shows_one]
    return sample.addresses[rows[np.argsort(-fits[rows], kind="stable")[:_TYPICAL]]]
