"""Each command's options."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, ClassVar

from colldb.errors import flag
from colldb.options.declaration import group, option
from colldb.options.groups import (
    ABOUT_BIN,
    ABOUT_BY,
    ABOUT_MEASURES,
    ABOUT_MIN_DOCS,
    ABOUT_MIN_FREQ,
    ABOUT_SELF_PAIRS,
    MAX_SIDE,
    Asking,
    Binned,
    Bounded,
    Candidates,
    Counting,
    FrequencyFilters,
    Grammar,
    InLanguage,
    Matching,
    Measuring,
    PairFilters,
    Pairing,
    Scope,
    Sides,
    Significance,
    Sketched,
    Subcorpus,
    Top,
    TwoLayers,
    Weighing,
    WordFilters,
)
from colldb.options.sources import Opening, Resources, Tokenising

PLOTS = ("arrows", "heatmap", "map", "bars", "network", "scatter")
ABOUT_DROP = "Remove what is stored."
ABOUT_ROWS = "The words, such as war,peace*."
ABOUT_SEED = "The seed for what is random."
ABOUT_TO = "The language of the translations. Default: the other one, where there are two."
ABOUT_TEST = (
    "What to take as independent: documents, a column or attribute such as author or turn.speaker, or "
    "tokens. Default: speakers where turns tell the sides apart, else documents."
)


@group
class Storing(InLanguage, Counting):
    drop: bool = option(False, ABOUT_DROP)


@group
class Distributing(Tokenising):
    """For a count on Spark, which reads and tokenises the documents itself."""

    spark: str | Any = option(
        None, f"Count {flag('input')} on Spark: local[*], spark://HOST:PORT, yarn...", "MASTER"
    )
    input: str | PathLike[str] | None = option(
        None, f"With {flag('spark')}: a folder or glob of text or Parquet files.", "PATH"
    )
    input_format: str | None = option(
        None,
        f"With {flag('spark')}: the files to read. Default: by extension.",
        choices=("text", "parquet"),
    )
    encoding: str = option("utf-8", "The files' encoding. A byte-order mark overrides it.", "NAME")
    text_column: str | None = option(None, "A table's column of text. Default: text.", "NAME")
    min_freq: int = option(1, f"With {flag('spark')}: store only the pairs seen this often.", low=0)
    spark_output: str | PathLike[str] | None = option(
        None,
        "Where Spark writes its Parquet, for this machine to read. Default, for a local master: a "
        "temporary folder.",
        "FOLDER",
    )
    spark_conf: list[str] | tuple[str, ...] | str | Mapping[str, object] | None = option(
        None, "A setting, such as spark.executor.memory=8g. May be repeated.", "KEY=VALUE"
    )


@group
class Count(Resources, Distributing, Storing):
    pass


@group
class Annotating(InLanguage):
    replace: bool = option(False, "Change the codes that are already held.")
    drop: bool = option(False, "Remove the kind; with a table, only the codes of its rows.")
    encoding: str = option("utf-8", "The table's encoding. A byte-order mark overrides it.", "NAME")


@group
class Annotate(Resources, Annotating):
    pass


@group
class Describing(Asking, Subcorpus):
    pass


@group
class Words(Top, Matching, Binned, WordFilters, Bounded):
    rows: str | Sequence[str] | None = option(None, ABOUT_ROWS, "ITEMS")
    query: str | None = option(
        None, 'List each word or phrase that matches this, such as "*ness".', "QUERY"
    )
    pos: str | Sequence[str] | None = option(
        None, "Count only the words of these parts of speech, such as ADJ,ADV.", "TAGS"
    )
    pooled: bool = option(
        False, f"Count as one word all the hits of {flag('query')} or {flag('pos')}."
    )


@group
class Ranking(TwoLayers, Top, Candidates):
    dispersion: bool = option(False, "Add each pair's documents, its largest one's share, and DP.")
    stability: bool = option(
        False, "Resample the documents: add the score's interval, and how often the pair stays."
    )
    resamples: int = option(200, f"Resamples for {flag('stability')}.", low=20, high=10_000)
    seed: int = option(0, ABOUT_SEED, low=0, high=2**31 - 1)


@group
class Collocates(Matching, Ranking):
    pass


@group
class Breakdown(Top, Matching, Bounded):
    group: str | Sequence[str] = option(
        "match",
        "What to count by, with commas between: match, length, match.pos, a label's a.lemma, a "
        "neighbour such as L1 or R2.pos, document, a metadata column, an attribute such as "
        "turn.sex, or none.",
        "NAMES",
    )
    bin: float | None = option(None, ABOUT_BIN, low=1e-9)


@group
class Ngrams(Top, Matching, WordFilters, Significance, Measuring, Bounded):
    length: str | int = option("3", "Words in a sequence, up to 12: such as 4, or 3-5.", "N|M-N")
    within: str = option(
        "phrase",
        "What no sequence may cross: document, sentence, phrase, or a kind of region.",
        "KIND",
    )
    by: str | Sequence[str] = option(
        "freq", "What to rank by: freq, or a measure at the weakest split.", "MEASURES"
    )
    min_docs: int = option(1, "Least number of documents that hold the sequence.", low=0)
    containing: str | None = option(None, "Keep the sequences that hold a hit of this.", "QUERY")
    maximal: bool = option(False, "Drop a sequence that a longer one, as frequent, holds.")
    open_slots: bool = option(False, "List frames with one inner word open, such as at the * of.")
    alpha: float = option(0.75, "The exponent in ppmi_alpha.", low=0, high=1)
    shift: float = option(1, "Take log2 K from PMI, before any clipping.", "K", low=1e-9)


@group
class Explaining(Asking, TwoLayers, Matching, Weighing):
    measures: str | Sequence[str] | None = option(None, ABOUT_MEASURES, "MEASURES")
    to: str | None = option(None, "Take the collocate as a translation into this language.", "CODE")


@group
class Comparing(Top, Matching, PairFilters, Significance, Binned, Sides, Counting):
    min_freq: int = option(5, ABOUT_MIN_FREQ, low=0)
    collocates: str | Sequence[str] | None = option(
        None, "Follow just these, significant or not, such as cold,civil.", "ITEMS"
    )
    min_docs: int = option(1, ABOUT_MIN_DOCS, low=0)
    test: str | None = option(None, ABOUT_TEST, "NAME")
    by: str = option(
        "difference",
        f"With {flag('across')}, log_dice lists each bin's strongest "
        "collocates, typical of it or not.",
        choices=("difference", "log_dice"),
    )


@group
class Keywords(Top, WordFilters, Significance, Measuring, Sides, Pairing):
    pairs: bool = option(False, "Look at pairs: adjacent words, unless a window is given.")
    length: str | int | None = option(
        None, "Look at sequences of so many words within a phrase, such as 3 or 2-4.", "N|M-N"
    )
    min_docs: int = option(
        1, f"Least number of documents of {flag('a')} that hold the item.", low=0
    )
    test: str | None = option(None, ABOUT_TEST, "NAME")
    both_sides: bool = option(False, "List what is typical of b too. The sides alternate.")


@group
class Terminology(Top, WordFilters, Subcorpus):
    min_docs: int = option(1, "Least number of documents that hold the term.", low=0)
    lang: str | None = option(
        None, "The text's language: en, fr, de... Default: the corpus's, or else a guess.", "CODE"
    )
    reference: str | Any = option(
        None, "A corpus of general language, in place of the built-in frequencies.", "SOURCE"
    )
    to: str | None = option(None, "Add each term's translation into this language.", "CODE")


@group
class Translating(Top, Matching, Scope):
    to: str | None = option(None, ABOUT_TO, "CODE")
    length: int = option(4, "Most words in a translation.", low=1, high=8)
    min_freq: int = option(1, "Least number of translation units that a row rests on: f12.", low=0)


@group
class Evaluating(Asking, PairFilters, Weighing):
    measures: str | Sequence[str] | None = option(None, ABOUT_MEASURES, "MEASURES")
    self_pairs: bool = option(False, ABOUT_SELF_PAIRS)
    min_docs: int = option(1, ABOUT_MIN_DOCS, low=0)
    at: str | Sequence[int] | int = option("10,100,1000", "The N for precision at N.", "NUMBERS")
    label: str | None = option(None, "A table's column that marks the true pairs.", "COLUMN")


@group
class Evaluate(Opening, Evaluating):
    pass


@group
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


@group
class Transposing(Cells):
    transpose: bool = option(False, "Turn the matrix, so that the contexts are its rows.")


@group
class Matrices(Asking, Transposing):
    rows: str | Sequence[str] | None = option(None, ABOUT_ROWS, "ITEMS")
    columns: str | Sequence[str] | None = option(None, "The contexts, likewise.", "ITEMS")
    rows_file: str | PathLike[str] | None = option(None, "The words, an item a line.", "FILE")
    columns_file: str | PathLike[str] | None = option(None, "The contexts, likewise.", "FILE")
    top_rows: int | None = option(None, "The N most frequent words.", low=1)
    top_columns: int | None = option(None, "The N most frequent or longest contexts.", low=1)
    margins: bool = option(False, "Add the whole table's sums, as a row and a column Σ.")


@group
class Similarity(Top, Transposing):
    dense: bool = option(False, f"Use the vectors that `vectors` made with {flag('store')}.")


@group
class Embedding(Top, Cells):
    dimensions: int = option(300, "The length of a vector.", low=1, high=2000)
    singular_weight: float = option(
        0, "The power of the singular values: 0 for none, 1 for plain SVD.", low=0, high=1
    )
    frequency_weight: float = option(
        0.2, "Fit a word's row by this power of its frequency: 0 for all alike.", low=0, high=1
    )
    seed: int = option(0, ABOUT_SEED, low=0, high=2**31 - 1)
    store: bool = option(False, "Keep the vectors in the database, in place of any there.")
    drop: bool = option(False, ABOUT_DROP)


@group
class Plotting(Similarity, Matrices, Collocates):
    """Those of every command that a plot can show."""

    # A picture has no columns. A ClassVar is no field, and so no option.
    select: ClassVar[None] = None  # type: ignore[misc]
    digits: ClassVar[None] = None  # type: ignore[misc]


@group
class Concordance(Top, Matching, Pairing):
    width: int = option(8, "Words of context on each side.", low=0, high=MAX_SIDE)
    sentence: bool = option(
        False, f"Show the rest of the hit's sentence, in place of {flag('width')} words."
    )
    near: str | None = option(
        None, "Keep the lines that have a hit of this in the window.", "QUERY"
    )
    not_near: str | None = option(None, "Keep the lines that have no hit of this there.", "QUERY")
    mark: str | None = option(
        None,
        f"Put this on both sides of each hit of {flag('near')}, and of the likely translation.",
        "TEXT",
    )
    show_near: bool = option(
        False,
        f"Where a line is too short to hold the hit of {flag('near')}, "
        "add that beyond an ellipsis.",
    )
    sort: str = option(
        "position",
        "Order the lines by their place, by the words on one side, by the match, or with the best "
        "examples first.",
        choices=("position", "left", "right", "match", "good"),
    )
    sample: int | None = option(None, "Draw this many lines at random.", low=1)
    seed: int = option(0, ABOUT_SEED, low=0, high=2**31 - 1)
    page: int = option(
        1, f"Which page to give. The lines of a page are set by {flag('top')}.", low=1
    )
    show: str | Sequence[str] | None = option(None, "Metadata columns to add, or all.", "COLUMNS")
    lengths: bool = option(False, "Add each match's length in tokens, as `context` takes it.")
    to: str | None = option(None, "Add each line's translation unit in this language.", "CODE")
    aligned: str | None = option(
        None, "Keep the lines whose translation has a hit of this.", "QUERY"
    )
    not_aligned: str | None = option(
        None, "Keep the lines whose translation has no hit of this.", "QUERY"
    )


@group
class Passage(Asking):
    position: int = option(1, "The place of the first token, from 1, as `kwic` gives it.", low=1)
    length: int = option(1, "How many tokens from there are the match.", low=1, high=100_000)
    width: int = option(50, "Words of context on each side.", low=0, high=2000)
    annotation: bool = option(False, "Give a row to each token, with its lemma, tags and head.")
    paragraphs: bool = option(False, "Give a row to each turn or paragraph, with its speaker.")


@group
class Sketching(Sketched, Top, Matching, PairFilters, Measuring, Scope):
    by: str | Sequence[str] = option("log_dice", ABOUT_BY, "MEASURES")
    min_freq: int = option(3, ABOUT_MIN_FREQ, low=0)
    versus: str | None = option(None, "A second word, to contrast with the first.", "WORD")
    min_docs: int = option(1, ABOUT_MIN_DOCS, low=0)
    layer: str | None = option(
        None, "lemma (the default, where there are lemmas), word, form, or one from merge.", "NAME"
    )


@group
class Drafting(Asking, Subcorpus):
    top: int = option(40, "Rows of a word's whole entry.", low=0)
    pos: str | Sequence[str] | None = option(
        None, "The word's own part of speech: NOUN, VERB, ADJ or ADV.", "TAGS"
    )
    parser: str | None = option(
        None,
        "What parses the word's sentences, where the corpus has no dependencies: spacy:MODEL, or "
        "none. Default: an installed model for the language.",
        "NAME",
    )
    lang: str | None = option(
        None, "The text's language: en, fr, de... Default: the corpus's, or else a guess.", "CODE"
    )
    sample: int | None = option(
        None, "Sentences to read at most. Default: 1,000 with a parser, else 10,000.", low=1
    )
    seed: int = option(0, ABOUT_SEED, low=0, high=2**31 - 1)
    min_freq: int = option(2, ABOUT_MIN_FREQ, low=0)
    min_docs: int | None = option(
        None, f"{ABOUT_MIN_DOCS} Default: leave out one document's habits.", low=0
    )
    lines: bool = option(False, "Give the lines that each row counts, the best example first.")
    relation: str | None = option(None, "Give just this relation, such as adjectives.", "NAME")
    collocate: str | None = option(None, "Give just this collocate.", "WORD")


@group
class Senses(Top, Matching, Scope):
    clusters: int | None = option(
        None, "How many senses. Default: the data decide.", low=1, high=50
    )
    lines: bool = option(False, "Give a row to each hit, with its sense.")
    sense: int | None = option(None, "Give only this sense, or its lines.", low=1)
    width: int = option(
        8, f"With {flag('lines')}: words of context on each side.", low=0, high=MAX_SIDE
    )
    seed: int = option(0, ABOUT_SEED, low=0, high=2**31 - 1)


@group
class Choosing(Top, FrequencyFilters, Measuring, Grammar):
    """Which pairs to merge."""


@group
class Merging(Choosing):
    rounds: int = option(1, "Times to merge, each on the result of the last.", low=1, high=10)
    expressions: str | PathLike[str] | Sequence[str] | None = option(
        None, "Merge the expressions in this file, one a line, and no others.", "FILE"
    )
    drop: bool = option(False, ABOUT_DROP)


@group
class Merge(Resources, Merging):
    pass


@group
class Completing(Top, Scope):
    pass


@group
class Browsing(Top):
    containing: str | None = option(
        None, "List only the documents with this in their name.", "TEXT"
    )


@group
class Serve(Opening):
    host: str = option(
        "127.0.0.1", f"The address to listen on. Any but loopback needs {flag('token')}.", "NAME"
    )
    port: int = option(8000, "The port to listen on; 0 for any free one.", low=0, high=65535)
    token: str | None = option(None, "A secret that every client must give.", "TEXT")
    allow_sql: bool = option(
        False, f"Take SQL from clients, though the service has a {flag('token')}."
    )
    allow_host: list[str] | tuple[str, ...] | None = option(
        None, "A further name by which clients know the service. May be repeated.", "NAME"
    )
    time_limit: float = option(30, "Seconds after which a query is stopped.", low=0.1, high=86_400)
    max_queries: int = option(8, "Queries that may run at once.", low=1, high=256)
    max_rows: int = option(1_000_000, "Rows that a client may have of one result.", low=1)
    library: str | PathLike[str] | None = option(
        None, "Serve each database in this folder, in place of a SOURCE, and take uploads.", "DIR"
    )
    allow_upload: bool = option(
        False,
        "Let clients code lines, name subcorpora and change a library, also where there is a token.",
    )
    max_upload: float = option(500, "Megabytes in one upload, also when unpacked.", low=0.001)
    max_files: int = option(10_000, "Files in one upload, those in a zip included.", low=1)
    max_corpora: int = option(100, "Corpora that uploads may bring the library to.", low=1)
