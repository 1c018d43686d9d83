"""Every option, declared once. A field is a Python keyword and a command-line flag."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

from colldb.options.declaration import Options, flag, option, takes

__all__ = ["Options", "flag", "option", "takes"]

File = str | PathLike[str]
PATH_TYPES = (str, PathLike)
INPUT_FORMATS = (
    *("text", "tokens", "conllu", "vrt", "tei", "csv", "tsv", "xlsx", "jsonl", "parquet"),
    *("counts", "matrix"),
)
_COUNTS = "The stored count to use in place of counting again; in load, the name for an import."
_DROP = "Remove what is stored."
PLOTS = ("arrows", "heatmap", "map", "bars", "network", "scatter")
_BY = "The measure to rank by. With two (ll,pmi), a pair's better rank."
_MIN_FREQ = "Least frequency of a row: f12, for pairs."
_SEED = "The seed for what is random."
MAX_SIDE = 100


@dataclass(frozen=True, kw_only=True)
class Resources(Options):
    memory_limit: str | None = option(
        None, "Memory for DuckDB, such as 2GB; past it, work spills to disk.", "SIZE"
    )
    threads: int | None = option(None, "Threads to use. Default: all cores.", low=1, high=1024)


@dataclass(frozen=True, kw_only=True)
class Reading(Options):
    input_format: str | None = option(
        None, f"{', '.join(INPUT_FORMATS)}. Default: by extension.", "NAME", choices=INPUT_FORMATS
    )
    encoding: str = option("utf-8", "The files' encoding. A byte-order mark overrides it.", "NAME")
    text_column: str | None = option(None, "A table's column of text. Default: text.", "NAME")
    vrt_columns: str = option(
        "word,pos,lemma", "A vertical file's columns; any other name skips one.", "NAMES"
    )
    metadata: str | Any = option(None, "A table with a `file` column and any others.", "FILE")


@dataclass(frozen=True, kw_only=True)
class Tokenising(Options):
    lang: str | None = option(None, "Add a language's own word rules: en, fr, tr, zh...", "CODE")
    token_pattern: str | None = option(None, "What a word is, in place of the rules.", "REGEX")
    keep_punctuation: bool = option(False, "Make each punctuation mark a token.")
    tagger: str | None = option(
        None, "Annotate plain text: simplemma (lemmas) or spacy:MODEL (all).", "NAME"
    )


@dataclass(frozen=True, kw_only=True)
class Opening(Resources, Tokenising, Reading):
    """For a SOURCE: a database, or input files."""


@dataclass(frozen=True, kw_only=True)
class Loading(Opening):
    replace: bool = option(False, "Replace documents whose files have changed.")
    counts: str | None = option(None, _COUNTS, "NAME")


@dataclass(frozen=True, kw_only=True)
class Subcorpus(Options):
    subcorpus: str | None = option(
        None, 'Use only the documents whose metadata passes, such as "year >= 1900".', "SQL"
    )


@dataclass(frozen=True, kw_only=True)
class Scope(Subcorpus):
    layer: str | None = option(
        None, "word (lower case; the default), form (as written), lemma, or one from merge.", "NAME"
    )


@dataclass(frozen=True, kw_only=True)
class Bounded(Scope):
    within: str | None = option(
        None,
        "What no pair may cross. Default: document; in merge, phrase.",
        choices=("document", "sentence", "phrase"),
    )


@dataclass(frozen=True, kw_only=True)
class Grammar(Bounded):
    pattern: str | None = option(
        None, 'Pair X and Y in a pattern, such as "X of Y" or "X/ADJ Y/NOUN".', "ITEMS"
    )
    relation: str | None = option(None, "Pair heads with their dependents, such as obj.", "NAME")


@dataclass(frozen=True, kw_only=True)
class Windows(Bounded):
    window: int | None = option(None, "Words on each side.", low=1, high=MAX_SIDE)
    left: int | None = option(None, "Words on the left.", low=0, high=MAX_SIDE)
    right: int | None = option(None, "Words on the right.", low=0, high=MAX_SIDE)
    min_distance: int | None = option(
        None, "Least distance between the two words. Default: 1, adjacent.", low=1, high=MAX_SIDE
    )


@dataclass(frozen=True, kw_only=True)
class Pairing(Grammar, Windows):
    pass


@dataclass(frozen=True, kw_only=True)
class Counting(Pairing):
    convention: str | None = option(
        None,
        "Where f1, f2 and n come from: the table's sums (matrix, the default) or word "
        "frequencies (tokens).",
        choices=("matrix", "tokens"),
    )


@dataclass(frozen=True, kw_only=True)
class Storing(Counting):
    drop: bool = option(False, _DROP)


@dataclass(frozen=True, kw_only=True)
class Count(Resources, Storing):
    pass


@dataclass(frozen=True, kw_only=True)
class Top(Options):
    top: int | None = option(None, "Rows to give. Default: 25 in a table, else all.", low=0)


@dataclass(frozen=True, kw_only=True)
class WordFilters(Options):
    min_freq: int = option(1, _MIN_FREQ, low=0)
    stopwords: str | PathLike[str] | Sequence[str] | None = option(
        None, "Words to leave out: de, en, es, fr, it, nl, pt, or a file of them.", "LANG|FILE"
    )


@dataclass(frozen=True, kw_only=True)
class Words(Top, WordFilters, Scope):
    pass


@dataclass(frozen=True, kw_only=True)
class Weighing(Counting):
    counts: str | None = option(None, _COUNTS, "NAME")
    alpha: float = option(0.75, "The exponent in ppmi_alpha.", low=0, high=1)
    shift: float = option(1, "Take log2 K from PMI, before any clipping.", "K", low=1e-9)
    add_k: float | None = option(None, "Add K to every cell before scoring.", "K", low=0, high=1e6)
    good_turing: bool = option(False, "Score on Simple Good-Turing estimates of the cells.")
    distance_weighting: bool = option(False, "Score a meeting as 1/distance, as GloVe does.")

    @property
    def fills_cells(self) -> bool:
        return bool(self.add_k or self.good_turing)

    @property
    def is_smoothed(self) -> bool:
        return self.fills_cells or self.distance_weighting


@dataclass(frozen=True, kw_only=True)
class Measuring(Options):
    by: str | Sequence[str] = option("ll", _BY, "MEASURES")
    measures: str | Sequence[str] | None = option(
        None, "More measures to show, such as pmi,ll, or all.", "MEASURES"
    )
    min: list[str] | tuple[str, ...] | str | Mapping[str, float] | None = option(
        None, "Least score, such as ll=10.83. May be repeated.", "MEASURE=X"
    )


@dataclass(frozen=True, kw_only=True)
class FrequencyFilters(WordFilters):
    min_word_freq: int | None = option(
        None, "Least corpus frequency of both words (of the collocate, in collocates).", low=0
    )
    max_word_freq: int | None = option(None, "Greatest corpus frequency, likewise.", low=0)


@dataclass(frozen=True, kw_only=True)
class PairFilters(FrequencyFilters):
    pos: str | Sequence[str] | None = option(
        None, "Keep collocates of these parts of speech, such as NOUN,ADJ.", "TAGS"
    )


@dataclass(frozen=True, kw_only=True)
class Ranking(Top, PairFilters, Measuring, Weighing):
    self_pairs: bool = option(False, "Also list a word paired with itself in a wide window.")


@dataclass(frozen=True, kw_only=True)
class Cells(PairFilters, Weighing):
    contexts: str | None = option(
        None, "words (the default), documents, or a metadata column to group them by.", "NAME"
    )
    weight: str | None = option(
        None,
        "What a cell holds: count, relative, probability, tfidf or a measure. Default: count in a "
        "matrix, else ppmi_alpha.",
        "NAME",
    )


@dataclass(frozen=True, kw_only=True)
class Transposing(Cells):
    transpose: bool = option(False, "Turn the matrix, so that the contexts are its rows.")


@dataclass(frozen=True, kw_only=True)
class Matrices(Transposing):
    rows: str | Sequence[str] | None = option(None, "The words, such as war,peace*.", "ITEMS")
    columns: str | Sequence[str] | None = option(None, "The contexts, likewise.", "ITEMS")
    rows_file: str | PathLike[str] | None = option(None, "The words, an item a line.", "FILE")
    columns_file: str | PathLike[str] | None = option(None, "The contexts, likewise.", "FILE")
    top_rows: int | None = option(None, "The N most frequent words.", low=1)
    top_columns: int | None = option(None, "The N most frequent or longest contexts.", low=1)
    margins: bool = option(False, "Add the whole table's sums, as a row and a column Σ.")


@dataclass(frozen=True, kw_only=True)
class Similarity(Top, Transposing):
    dense: bool = option(False, "Use the vectors that `vectors --store` made.")


@dataclass(frozen=True, kw_only=True)
class Embedding(Top, Cells):
    dimensions: int = option(300, "The length of a vector.", low=1, high=2000)
    singular_weight: float = option(
        0, "The power of the singular values: 0 for none, 1 for plain SVD.", low=0, high=1
    )
    frequency_weight: float = option(
        0.2, "Fit a word's row by this power of its frequency: 0 for all alike.", low=0, high=1
    )
    seed: int = option(0, _SEED, low=0, high=2**31 - 1)
    store: bool = option(False, "Keep the vectors in the database, in place of any there.")
    drop: bool = option(False, _DROP)


@dataclass(frozen=True, kw_only=True)
class Plotting(Similarity, Matrices, Ranking):
    """Those of every command that a plot can show."""


@dataclass(frozen=True, kw_only=True)
class Concordance(Top, Pairing):
    width: int = option(8, "Words of context on each side.", low=0, high=MAX_SIDE)
    near: str | None = option(None, "Keep the lines that have this word in the window.", "WORD")
    mark: str | None = option(None, "Put this on both sides of each --near word.", "TEXT")
    sort: str = option(
        "position",
        "Order the lines by their place, by the words on one side, or by the match.",
        choices=("position", "left", "right", "match"),
    )
    sample: int | None = option(None, "Draw this many lines at random.", low=1)
    seed: int = option(0, _SEED, low=0, high=2**31 - 1)
    page: int = option(1, "Which page of --top lines to give.", low=1)
    show: str | Sequence[str] | None = option(None, "Metadata columns to add, or all.", "COLUMNS")


@dataclass(frozen=True, kw_only=True)
class Sketching(Top, PairFilters, Measuring, Scope):
    by: str | Sequence[str] = option("log_dice", _BY, "MEASURES")
    min_freq: int = option(3, _MIN_FREQ, low=0)
    versus: str | None = option(None, "A second word, to contrast with the first.", "WORD")
    grammar: str | PathLike[str] | None = option(
        None,
        "dependencies, patterns, neighbours, or a file of patterns. Default: the first that the "
        "corpus allows.",
        "NAME|FILE",
    )


@dataclass(frozen=True, kw_only=True)
class Choosing(Top, FrequencyFilters, Measuring, Grammar):
    """Which pairs to merge."""


@dataclass(frozen=True, kw_only=True)
class Merging(Choosing):
    rounds: int = option(1, "Times to merge, each on the result of the last.", low=1, high=10)
    expressions: str | PathLike[str] | Sequence[str] | None = option(
        None, "Merge the expressions in this file, one a line, and no others.", "FILE"
    )
    drop: bool = option(False, _DROP)


@dataclass(frozen=True, kw_only=True)
class Merge(Resources, Merging):
    pass
