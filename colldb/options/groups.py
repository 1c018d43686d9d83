"""The options that several commands share: what to count, how to score it, and what to keep."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

from colldb.errors import flag
from colldb.options.declaration import Options, group, option
from colldb.options.sources import ABOUT_COUNTS

ABOUT_BY = (
    "The measure to rank by: a name, or your own as in 'my=f12 / expected'. With two (ll,pmi), a "
    "pair's better rank."
)
ABOUT_BIN = "Join the last column's values into bins this wide; for dates, in years."
ABOUT_MIN_FREQ = "Least frequency of a row: f12, for pairs."
ABOUT_MEASURES = "The measures to show, such as pmi,ll, or all."
ABOUT_MIN_DOCS = "Least number of documents that hold the pair."
ABOUT_SELF_PAIRS = "Also list a word paired with itself in a wide window."
MAX_SIDE = 100


@group
class Subcorpus(Options):
    subcorpus: str | None = option(
        None, 'Use only the text that passes, such as "year >= 1900" or "turn.age > 18".', "SQL"
    )


@group
class Scope(Subcorpus):
    layer: str | None = option(
        None, "word (lower case; the default), form (as written), lemma, or one from merge.", "NAME"
    )


@group
class Bounded(Scope):
    within: str | None = option(
        None,
        "What no pair may cross: document (the default; in merge, phrase), sentence, phrase, or a kind "
        "of region such as p or turn.",
        "KIND",
    )


@group
class Cql(Options):
    cql: bool = option(False, "Read queries and patterns as CQL, the language of CQP.")


@group
class Matching(Cql):
    matching: str = option(
        "longest",
        "Which matches are hits: the longest from each start, or the shortest, as in CQP.",
        choices=("longest", "standard"),
    )


@group
class Grammar(Cql, Bounded):
    pattern: str | None = option(
        None, 'Pair X and Y in a pattern, such as "X of Y" or "X/ADJ Y/NOUN".', "ITEMS"
    )
    relation: str | None = option(
        None,
        'Pair heads with their dependents, such as obj; or as a sketch does, such as "object of".',
        "NAME",
    )


@group
class Sketched(Options):
    grammar: str | PathLike[str] | None = option(
        None,
        "A sketch's relations: dependencies, patterns, neighbours, or a file of them. Default: the "
        "first that the corpus allows.",
        "NAME|FILE",
    )


@group
class Windows(Bounded):
    window: int | None = option(None, "Words on each side.", low=1, high=MAX_SIDE)
    left: int | None = option(None, "Words on the left.", low=0, high=MAX_SIDE)
    right: int | None = option(None, "Words on the right.", low=0, high=MAX_SIDE)
    min_distance: int | None = option(
        None, "Least distance between the two words. Default: 1, adjacent.", low=1, high=MAX_SIDE
    )


@group
class Pairing(Sketched, Grammar, Windows):
    segment: str | None = option(
        None,
        "In place of a window, count those that hold both words: sentence, document, or a kind of "
        "region such as p or turn.",
        "KIND",
    )


@group
class TwoLayers(Options):
    collocate_layer: str | None = option(
        None,
        f"Show collocates in another layer or attribute, such as pos. Default: {flag('layer')}.",
        "NAME",
    )


@group
class Counting(Pairing):
    convention: str | None = option(
        None,
        "Where f1, f2 and n come from: the table's sums (matrix, the default), word frequencies "
        "(tokens), or those with the window's size, as in CQPweb or UCS (span).",
        "NAME",
        choices=("matrix", "tokens", "cqpweb", "span"),
    )


@group
class Shaping(Options):
    """For every result. `Corpus` applies these, so no report sees them."""

    select: str | Sequence[str] | None = option(
        None, "Give just these columns, in this order, such as collocate,f12,ll.", "COLUMNS"
    )
    digits: int | None = option(None, "Round to this many decimals.", low=0, high=15)


@group
class InLanguage(Options):
    """`Corpus` applies this too."""

    lang: str | None = option(None, "In a parallel corpus, the language to ask about.", "CODE")


@group
class Asking(InLanguage, Shaping):
    """For every result from a corpus."""


@group
class Top(Asking):
    top: int | None = option(None, "Rows to give. Default: 25 in a table, else all.", low=0)


@group
class WordFilters(Options):
    min_freq: int = option(1, ABOUT_MIN_FREQ, low=0)
    stopwords: str | PathLike[str] | Sequence[str] | None = option(
        None, "Words to leave out: de, en, es, fr, it, nl, pt, or a file of them.", "LANG|FILE"
    )


@group
class Significance(Options):
    significance: float = option(
        0.05, "The chance of error in tests, in intervals and in lrc.", low=1e-12, high=1
    )


@group
class Weighing(Significance, Counting):
    counts: str | None = option(None, ABOUT_COUNTS, "NAME")
    alpha: float = option(0.75, "The exponent in ppmi_alpha.", low=0, high=1)
    shift: float = option(1, "Take log2 K from PMI, before any clipping.", "K", low=1e-9)
    add_k: float | None = option(None, "Add K to every cell before scoring.", "K", low=0, high=1e6)
    good_turing: bool = option(False, "Score on Simple Good-Turing estimates of the cells.")
    distance_weighting: bool = option(False, "Score a meeting as 1/distance, as GloVe does.")


@group
class Measuring(Options):
    by: str | Sequence[str] = option("ll", ABOUT_BY, "MEASURES")
    measures: str | Sequence[str] | None = option(None, ABOUT_MEASURES, "MEASURES")
    min: list[str] | tuple[str, ...] | str | Mapping[str, float] | None = option(
        None, "Least score, such as ll=10.83. May be repeated.", "MEASURE=X"
    )


@group
class FrequencyFilters(WordFilters):
    min_word_freq: int | None = option(
        None, "Least corpus frequency of both words (of the collocate, in collocates).", low=0
    )
    max_word_freq: int | None = option(None, "Greatest corpus frequency, likewise.", low=0)


@group
class PairFilters(FrequencyFilters):
    pos: str | Sequence[str] | None = option(
        None, "Keep collocates of these parts of speech, such as NOUN,ADJ.", "TAGS"
    )


@group
class Candidates(PairFilters, Measuring, Weighing):
    """Which pairs to score, and how."""

    self_pairs: bool = option(False, ABOUT_SELF_PAIRS)
    min_docs: int = option(1, ABOUT_MIN_DOCS, low=0)


@group
class Binned(Options):
    across: str | Sequence[str] | None = option(
        None,
        "Split the corpus by this metadata column or attribute, or by two, as in party,year.",
        "COLUMNS",
    )
    bin: float | None = option(None, ABOUT_BIN, low=1e-9)


@group
class Sides(Options):
    a: str | None = option(None, 'The documents to look at, such as "year >= 1945".', "SQL")
    b: str | None = option(None, "The documents to set against those. Default: the rest.", "SQL")
    reference: str | Any = option(None, "Another corpus to set against this one.", "SOURCE")
