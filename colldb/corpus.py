"""An open corpus. Each method is the command of the same name."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, closing, nullcontext
from types import TracebackType
from typing import Any, Self

from sqlalchemy import Engine

from colldb import loading, merging
from colldb.analysis import (
    compare,
    evaluate,
    explain,
    info,
    keywords,
    kwic,
    matrix,
    measures,
    overview,
    plot,
    ranking,
    similar,
    sketch,
    sql,
    stored,
    vectors,
    words,
)
from colldb.errors import UsageError
from colldb.options import (
    PATH_TYPES,
    Comparing,
    Completing,
    Concordance,
    Embedding,
    Evaluating,
    Explaining,
    File,
    Keywords,
    Matrices,
    Merging,
    Plotting,
    Ranking,
    Sides,
    Similarity,
    Sketching,
    Storing,
    Subcorpus,
    Top,
    Words,
    takes,
)
from colldb.results import Explanation, Matrix, Result, Vectors
from colldb.store.database import Database


class Corpus:
    """What `colldb.open` gives. Methods take the command line's options as keywords."""

    def __init__(self, database: Database) -> None:
        self._held: Database | None = database

    @property
    def _database(self) -> Database:
        return self._unindexed.indexed()

    @property
    def _unindexed(self) -> Database:
        if self._held is None:
            raise UsageError("This corpus is closed. Open it again with colldb.open.")
        return self._held

    @property
    def engine(self) -> Engine:
        """A SQLAlchemy engine on the database. A file's is read-only."""
        return self._database.engine

    def close(self) -> None:
        """Let go of the file. A temporary database lives on until its last result is dropped."""
        if self._held is not None and self._held.path:
            self._held.close()
        self._held = None

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<colldb.Corpus: {self._held or 'closed'}>"

    @takes(Subcorpus)
    def info(self, options: Subcorpus) -> Result:
        """Describe the corpus: its size, layers, stored counts and settings."""
        return info.info(self._database, options)

    def measures(self) -> Result:
        """List each measure, with its formula and its bias."""
        return measures.describe_measures()

    @takes(Words)
    def words(self, options: Words) -> Result:
        """List the words by frequency."""
        return words.words(self._database, options)

    @takes(Ranking)
    def pairs(self, options: Ranking) -> Result:
        """Rank the pairs of the whole corpus: adjacent words, unless a window is given."""
        uses_index = options.pattern is not None or options.counts is not None
        return ranking.pairs(self._database if uses_index else self._unindexed, options)

    @takes(Ranking)
    def collocates(self, word: str, options: Ranking) -> Result:
        """Rank a word's collocates: five words a side, unless a window is given."""
        return ranking.collocates(self._database, word, options)

    @takes(Concordance)
    def kwic(self, query: str, options: Concordance) -> Result:
        """Give the concordance of a word, a wildcard or a sequence of items."""
        return kwic.kwic(self._database, query, options)

    @takes(Sketching)
    def sketch(self, word: str, options: Sketching) -> Result:
        """Rank a word's collocates by grammatical relation. `top` is for each relation."""
        return sketch.sketch(self._database, word, options)

    @takes(Explaining)
    def explain(self, word: str, collocate: str, options: Explaining) -> Explanation:
        """Show everything behind a pair's scores: five words a side, unless a window is given."""
        return explain.explain(self._database, word, collocate, options)

    @takes(Comparing)
    def compare(self, word: str, options: Comparing) -> Result:
        """Compare a word's collocates in two subcorpora or corpora, or in a column's bins."""
        with self._reference(options) as reference:
            return compare.compare(self._database, reference, word, options)

    @takes(Keywords)
    def keywords(self, options: Keywords) -> Result:
        """List the words or pairs typical of a subcorpus, or of the corpus against a reference."""
        with self._reference(options) as reference:
            return keywords.keywords(self._database, reference, options)

    def _reference(self, options: Sides) -> AbstractContextManager[Database | None]:
        if isinstance(options.reference, Corpus):
            return nullcontext(options.reference._database)
        if options.reference is None:
            return nullcontext()
        return closing(loading.opened_like(self._database, options.reference).indexed())

    @takes(Evaluating)
    def evaluate(self, gold: Any, options: Evaluating) -> Result:
        """Tell which measure best finds the true collocations in `gold`."""
        return evaluate.evaluate(self._database, gold, options)

    @takes(Matrices)
    def matrix(self, options: Matrices) -> Matrix:
        """Give a term-term or term-document matrix, or some of its rows and columns."""
        return matrix.matrix(self._database, options)

    @takes(Similarity)
    def similar(self, word: str, options: Similarity) -> Result:
        """List the nearest words by cosine: two words a side, unless a window is given."""
        return similar.similar(self._database, word, options)

    @takes(Embedding)
    def vectors(self, options: Embedding) -> Vectors:
        """Make dense word vectors by SVD: two words a side, unless a window is given."""
        return vectors.vectors(self._database, options)

    @takes(Plotting)
    def plot(
        self, kind: str, word: str | None = None, *, output: File | None = None, options: Plotting
    ) -> Any:
        """Draw a command's result. Returns the matplotlib figure, and saves it to any `output`."""
        return plot.plot(self._database, kind, word, output, options)

    @takes(Top)
    def sql(self, query: str, options: Top) -> Result:
        """Run a query on the database's views and macros."""
        return sql.query(self._database, query, options.top)

    @takes(Completing)
    def complete(self, prefix: str, options: Completing) -> Result:
        """List the words that start so, the most frequent first."""
        return overview.complete(self._database, prefix, options)

    def overview(self) -> Result:
        """Give one row of what queries can choose from: layers, tags, metadata and its values."""
        return overview.overview(self._database)

    def schema(self) -> Result:
        """List the public views and macros, with their columns and comments."""
        return overview.schema(self._database)

    def remove(self, documents: str | Iterable[str]) -> int:
        """Remove documents, or all those of a file. Returns how many went."""
        names = [documents] if isinstance(documents, PATH_TYPES) else documents
        return loading.remove(self._database, [str(name) for name in names])

    @takes(Merging)
    def merge(self, name: str, options: Merging) -> Result:
        """Join the adjacent pairs that pass the filters into units, as a layer. Lists the units."""
        return merging.merge(self._database, name, options)

    @takes(Storing)
    def count(self, name: str, options: Storing) -> int:
        """Store a window's counts under a name, and return the number of pairs stored."""
        with self._database.writing() as session:
            return (
                stored.drop(session, name) if options.drop else stored.count(session, name, options)
            )
