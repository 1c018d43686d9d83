"""The sentences of a word that are read: drawn from its documents in turn, and given their text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from colldb.query.hits import Hits
from colldb.query.items import Spelling
from colldb.query.search import Search
from colldb.query.tree import OWN, Attribute, Query, Spelt, Token
from colldb.query.view import CorpusView
from colldb.reports.entry.words import Word
from colldb.reports.examples import ExampleScorer
from colldb.reports.lines import SENTENCE_WIDTH, sentences_of, with_text
from colldb.store.database import Database
from colldb.store.expressions import column, sql
from colldb.store.steps import STAR, Steps, rows_of
from colldb.store.supplied import Supplied
from colldb.text.stream import Numbers, running_total, runs

_TERMS = "SELECT term_id, term FROM terms WHERE term_id IN (SELECT unnest($ids::INTEGER[]))"
# Besides the classes that queries know: particles, numbers and the "to" of an infinitive.
_CLASSES = """
SELECT label, coalesce(
    CASE
        WHEN regexp_full_match(upper(label), 'RP|AVP|PTKVZ') THEN 'PRT'
        WHEN regexp_full_match(upper(label), 'TO0?|PART|PTKZU|PTKNEG|XX0?') THEN 'PART'
        WHEN regexp_full_match(upper(label), 'NUM|CD|CRD|CARD|MC') THEN 'NUM'
    END, min(word_class), 'X')
FROM labels LEFT JOIN _internal.word_classes() USING (label_id) GROUP BY label
"""


@dataclass(frozen=True)
class Drawn:
    every: list[Hits]
    hits: list[Hits]  # those of the sentences that were drawn
    sentences: int  # how many those are
    of_sentences: int


def draw(
    database: Database, view: CorpusView, spellings: Iterable[str], most: int, seed: int
) -> Drawn:
    """Each document gives one sentence at random, then two, and so on: no book fills the sample."""
    wanted = Spelt(Attribute(OWN), tuple(Spelling((each,)) for each in sorted(spellings)))
    every = list(Search(database, view, Query(Token(wanted), "")))
    if not every:
        return Drawn([], [], 0, 0)
    openings = np.concatenate([hits.batch.addresses(sentences_of(hits)[0]) for hits in every])
    _, one_hit, sentence = np.unique(openings, return_index=True, return_inverse=True)
    documents = np.concatenate([hits.batch.document_ids(hits.first) for hits in every])[one_hit]
    lots = np.random.default_rng(seed).random(len(documents))
    order = np.lexsort((lots, documents))
    turns = np.empty(len(order), np.int64)
    turns[order] = np.arange(len(order)) - np.searchsorted(documents[order], documents[order])
    is_drawn = np.zeros(len(order), bool)
    is_drawn[np.lexsort((lots, turns))[:most]] = True
    parts = np.split(is_drawn[sentence], np.cumsum([len(hits) for hits in every])[:-1])
    drawn = [hits[part] for hits, part in zip(every, parts, strict=True) if part.any()]
    return Drawn(every, drawn, int(is_drawn.sum()), len(order))


def with_sentences(
    database: Database, scorer: ExampleScorer, view: CorpusView, drawn: Drawn
) -> pa.Table:
    """A row to each hit, numbered by `line`: its sentence, and what makes that a good example."""
    spans = pa.concat_tables([scorer.candidates(hits) for hits in drawn.hits])
    spans = spans.append_column("line", pa.array(np.arange(len(spans))))
    texts = _texts(database, view, spans, SENTENCE_WIDTH, in_sentence=True)
    for name in ("position", "left_context", "match", "right_context", "whole"):
        spans = spans.append_column(name, texts[name])
    return spans


def wordings(database: Database, view: CorpusView, spans: list[tuple[int, int, int]]) -> list[str]:
    """The text of each document's id, first address and last."""
    if not spans:
        return []
    columns = np.array(spans, np.int64).T
    rows = pa.table(
        [*columns, np.arange(len(spans))], ["document_id", "opening", "closing", "line"]
    )
    return _texts(database, view, rows, 0, in_sentence=False)["match"].to_pylist()


def _texts(
    database: Database, view: CorpusView, spans: pa.Table, width: int, *, in_sentence: bool
) -> pa.Table:
    steps = Steps()
    given = steps.add("hits", Supplied(lambda: [spans]))
    listed = rows_of(given, STAR, sql("[]::BIGINT[]").label("near"))
    _, texts = with_text(steps, view, listed, width, in_sentence=in_sentence)
    return database.table(steps.finish(rows_of(texts).order_by(column("line"))))


def stored_words(
    database: Database, hits: Hits, reach: int, *, has_tags: bool, has_heads: bool
) -> Iterator[tuple[list[Word], int, list[bool]]]:
    """For each hit: the words of its sentence within `reach`, as the corpus has them; its own place
    among them; and whether each opens a phrase."""
    batch, (first, last) = hits.batch, sentences_of(hits)
    first, last = np.maximum(first, hits.first - reach), np.minimum(last, hits.first + reach)
    sizes = last - first + 1
    at = runs(first, sizes)

    def spelt(ids: Numbers) -> list[str]:
        terms = dict(database.rows(_TERMS, ids=str(np.unique(ids).tolist())))
        return ["" if each == batch.missing else terms.get(each, "") for each in ids.tolist()]

    forms, lemmas = spelt(batch.values("form")[at]), spelt(batch.values()[at])
    # TreeTagger gives several lemmas where it is in doubt, and <unknown> where it has none.
    lemmas = [
        form.lower() if lemma in ("", "<unknown>") else lemma.rpartition("|")[2] or lemma
        for form, lemma in zip(forms, lemmas, strict=True)
    ]
    classes = labels = [""] * len(at)
    heads = np.full(len(at), -1)
    if has_tags:
        class_of = dict(database.facts(_CLASSES))
        classes = [class_of.get(tag, "") for tag in spelt(batch.values("pos")[at])]
    if has_heads:
        labels, offsets = spelt(batch.values("deprel")[at]), batch.heads()[at]
        heads = at + offsets - np.repeat(first, sizes)
        heads[(offsets == 0) | (heads < 0) | (heads >= np.repeat(sizes, sizes))] = -1
    addresses = batch.addresses(at).tolist()
    words = list(map(Word, forms, lemmas, classes, addresses, addresses, heads.tolist(), labels))
    opens, edges = batch.starts("phrase")[at].tolist(), running_total(sizes).tolist()
    for start, stop, own in zip(edges, edges[1:], (hits.first - first).tolist(), strict=False):
        yield words[start:stop], own, opens[start:stop]
