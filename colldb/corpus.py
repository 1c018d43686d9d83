"""An open corpus. Each method is the command of the same name, and imports its own report, so that
no command waits for the others' code."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from copy import copy
from functools import wraps
from inspect import signature
from threading import RLock
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack, cast

from colldb.build.opening import in_language, opened_like, warn_if_unlike
from colldb.errors import UsageError
from colldb.options import (
    PATH_TYPES,
    Annotating,
    Asking,
    Breakdown,
    Browsing,
    Collocates,
    Comparing,
    Completing,
    Concordance,
    Describing,
    Drafting,
    Embedding,
    Evaluating,
    Explaining,
    File,
    InLanguage,
    Keywords,
    Matrices,
    Merging,
    Ngrams,
    Passage,
    Plotting,
    Ranking,
    Senses,
    Shaping,
    Sides,
    Similarity,
    Sketching,
    Storing,
    Terminology,
    Top,
    Translating,
    Words,
    typed,
    with_keywords,
)
from colldb.results import Explanation, Matrix, Result, Vectors, provenance
from colldb.results.shaping import Shape
from colldb.runtime import overwriting, staging
from colldb.store import languages, origins
from colldb.store.database import Database
from colldb.text.language import Language

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from colldb.build.annotating import AnnotateReport

Method = TypeVar("Method", bound=Callable[..., Any])
# Python may raise an error where one thread imports a package, and another one of its modules.
_importing = RLock()
_TOLD_THE_LANGUAGE = ("terms", "entry")  # by `lang`, which the text need not have been loaded with


def _shaped(method: Method) -> Method:
    """Spell out the keywords. Ask the corpus in the language of `lang`, and apply `select` and
    `digits` to the result, which learns of the call for its stamp."""
    method = with_keywords(method)
    known = signature(method).parameters

    @wraps(method)
    def call(corpus: "Corpus", *arguments: Any, **keywords: Any) -> Any:
        if method.__name__ in ("count", "annotate"):  # they give no rows
            return answer(corpus, *arguments, **keywords)
        asked = provenance.command_of(method.__name__, known, corpus._opening, arguments, keywords)
        with provenance.recording(asked, None if asked.name == "measures" else corpus._unindexed):
            return answer(corpus, *arguments, **keywords)

    def answer(corpus: "Corpus", *arguments: Any, **keywords: Any) -> Any:
        if "lang" in known and InLanguage.parse(InLanguage.pick(keywords)).lang:
            if languages.listed(corpus._unindexed):
                corpus = corpus._in_language(keywords.pop("lang"))
            elif method.__name__ not in _TOLD_THE_LANGUAGE:
                recorded = Language.recorded(corpus._unindexed.settings())
                recorded.check_fits(Language.of(keywords.pop("lang")), corpus._unindexed)
        own = Shaping.pick(keywords) if "select" in known else {}
        shape = Shape.of(Shaping.parse(own))
        others = {name: value for name, value in keywords.items() if name not in own}
        if shape.changes_nothing:
            return method(corpus, *arguments, **others)
        with staging.all_or_nothing():  # an unknown column undoes a merge
            return method(corpus, *arguments, **others).shaped(shape)

    return cast(Method, call)


def _query(method: Method) -> Method:
    """No other thread changes the corpus during the call, and the result knows what was read."""
    shaped = _shaped(method)

    @wraps(method)
    def call(corpus: "Corpus", *arguments: Any, **keywords: Any) -> Any:
        with corpus._unindexed.reading(), overwriting.watching(corpus._inputs):
            return shaped(corpus, *arguments, **keywords)

    return cast(Method, call)


class Corpus:
    """What `colldb.open` gives. Methods take the command line's options as keywords. Any number
    of threads may call them at once."""

    def __init__(self, database: Database, opening: Mapping[str, Any] | None = None) -> None:
        """`opening` has what `colldb.open` was given: the source, and any options."""
        self._open: Database | None = database
        self._opening = {"source": database.name or None, **(opening or {})}
        with overwriting.watching() as self._inputs:
            origins.protect(database)

    @property
    def _database(self) -> Database:
        return self._unindexed.indexed()

    @property
    def _unindexed(self) -> Database:
        if self._open is None:
            raise UsageError("This corpus is closed. Open it again with colldb.open.")
        return self._open

    def _in_language(self, lang: str) -> Self:
        other = copy(self)
        other._open = self._unindexed.in_language(lang)
        return other

    @property
    def engine(self) -> "Engine":
        """A SQLAlchemy engine on the database. A file's is read-only."""
        return self._database.engine

    def close(self) -> None:
        """Let go of the file. A temporary database lives on until its last result is dropped."""
        if self._open is not None and self._open.path:
            self._open.close()
        self._open = None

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
        return f"<colldb.Corpus: {self._open or 'closed'}>"

    @_query
    def info(self, **given: Unpack[typed.Describing]) -> Result:
        """Describe the corpus: its size, layers, stored counts and settings."""
        with _importing:
            from colldb.reports import info

        return info.info(self._database, Describing.parse(given))

    @_shaped
    def measures(self, **given: Unpack[typed.Shaping]) -> Result:
        """List each measure, with its formula and its bias."""
        with _importing:
            from colldb.reports import measures

        Shaping.parse(given)
        return measures.describe_measures()

    @_query
    def words(self, **given: Unpack[typed.Words]) -> Result:
        """List the words by frequency."""
        with _importing:
            from colldb.reports import words

        return words.words(self._database, Words.parse(given))

    @_query
    def pairs(self, **given: Unpack[typed.Ranking]) -> Result:
        """Rank the pairs of the whole corpus: adjacent words, unless a window is given."""
        with _importing:
            from colldb.reports import ranking

        options = Ranking.parse(given)
        uses_index = options.pattern is not None or options.counts is not None
        return ranking.pairs(self._database if uses_index else self._unindexed, options)

    @_query
    def collocates(self, word: str | Sequence[str], **given: Unpack[typed.Collocates]) -> Result:
        """Rank the collocates of a word or any query: five words a side, unless a window is given.
        For a list of words, `top` is for each."""
        with _importing:
            from colldb.reports import ranking

        return ranking.collocates(self._database, word, Collocates.parse(given))

    @_query
    def kwic(self, query: str, **given: Unpack[typed.Concordance]) -> Result:
        """Give the concordance of a word, a wildcard or a sequence of items."""
        with _importing:
            from colldb.reports import kwic

        return kwic.kwic(self._database, query, Concordance.parse(given))

    @_query
    def context(self, document: str, **given: Unpack[typed.Passage]) -> Result:
        """Give the text around a place in a document, with the document's metadata; or the
        annotation of the tokens there."""
        with _importing:
            from colldb.reports import context

        return context.context(self._database, document, Passage.parse(given))

    @_query
    def hits(self, query: str, **given: Unpack[typed.Breakdown]) -> Result:
        """Count a query's hits: by what matched, by a neighbour, or by metadata."""
        with _importing:
            from colldb.reports import hits

        return hits.hits(self._database, query, Breakdown.parse(given))

    @_query
    def ngrams(self, **given: Unpack[typed.Ngrams]) -> Result:
        """List sequences of words, or frames with an open slot: three words, unless told."""
        with _importing:
            from colldb.reports import ngrams

        options = Ngrams.parse(given)
        uses_index = options.containing is not None
        return ngrams.ngrams(self._database if uses_index else self._unindexed, options)

    @_query
    def sketch(self, word: str, **given: Unpack[typed.Sketching]) -> Result:
        """Rank a word's collocates by grammatical relation. `top` is for each relation."""
        with _importing:
            from colldb.reports import sketch

        return sketch.sketch(self._database, word, Sketching.parse(given))

    @_query
    def entry(self, word: str | Sequence[str], **given: Unpack[typed.Drafting]) -> Result:
        """Draft a word's entry in a collocation dictionary. A list of words gives one for each."""
        with _importing:
            from colldb.reports import entry

        return entry.entry(self._database, word, Drafting.parse(given))

    @_query
    def senses(self, query: str, **given: Unpack[typed.Senses]) -> Result:
        """Sort a query's hits into groups of like use, each named by its collocates."""
        with _importing:
            from colldb.reports import senses

        return senses.senses(self._database, query, Senses.parse(given))

    @_query
    def explain(
        self, word: str, collocate: str | None = None, **given: Unpack[typed.Explaining]
    ) -> Explanation:
        """Show everything behind a pair's scores: five words a side, unless a window is given.
        With no collocate, `word` is a phrase, which is scored at its weakest split. With `to`,
        the collocate is a translation."""
        with _importing:
            from colldb.reports import explain, explain_ngram, translate

        options = Explaining.parse(given)
        if options.to is not None:
            return translate.explain_translation(self._database, word, collocate, options)
        if collocate is None:
            return explain_ngram.explain_ngram(self._database, word, options)
        return explain.explain(self._database, word, collocate, options)

    @_query
    def compare(self, word: str, **given: Unpack[typed.Comparing]) -> Result:
        """Compare a word's collocates in two subcorpora or corpora, or in a column's bins."""
        with _importing:
            from colldb.reports import compare

        options = Comparing.parse(given)
        with self._reference(options) as reference:
            return compare.compare(self._database, reference, word, options)

    @_query
    def keywords(self, **given: Unpack[typed.Keywords]) -> Result:
        """List the words or pairs typical of a subcorpus, or of the corpus against a reference."""
        with _importing:
            from colldb.reports import keywords

        options = Keywords.parse(given)
        with self._reference(options) as reference:
            return keywords.keywords(self._database, reference, options)

    @_query
    def terms(self, **given: Unpack[typed.Terminology]) -> Result:
        """List a field's terms, of one word or several, best first, each with an example."""
        with _importing:
            from colldb.reports import terms

        options = Terminology.parse(given)
        with self._reference(options) as reference:
            return terms.terms(self._database, reference, options)

    @_query
    def translate(self, query: str | Sequence[str], **given: Unpack[typed.Translating]) -> Result:
        """List the translations of a word or any query, in a parallel corpus. For a list of
        queries, `top` is for each."""
        with _importing:
            from colldb.reports import translate

        return translate.translate(self._database, query, Translating.parse(given))

    def _reference(self, options: Sides | Terminology) -> AbstractContextManager[Database | None]:
        if isinstance(options.reference, Corpus):
            overwriting.protect_all(options.reference._inputs)
            lang = languages.own(self._database) or self._database.settings().get("lang")
            other = in_language(options.reference._database, lang)
            warn_if_unlike(self._database, other)
            provenance.add_reference(other, options.reference._opening)
            return nullcontext(other)
        if options.reference is None:
            return nullcontext()
        other = opened_like(self._database, options.reference).indexed()
        provenance.add_reference(other, {"source": options.reference})
        return (
            closing(other) if other.path else nullcontext(other)
        )  # a temporary one, as in `close`

    @_query
    def evaluate(self, gold: Any, **given: Unpack[typed.Evaluating]) -> Result:
        """Tell which measure best finds the true collocations in `gold`."""
        with _importing:
            from colldb.reports import evaluate

        return evaluate.evaluate(self._database, gold, Evaluating.parse(given))

    @_query
    def matrix(self, **given: Unpack[typed.Matrices]) -> Matrix:
        """Give a term-term or term-document matrix, or some of its rows and columns."""
        with _importing:
            from colldb.reports import matrix

        return matrix.matrix(self._database, Matrices.parse(given))

    @_query
    def similar(self, word: str, **given: Unpack[typed.Similarity]) -> Result:
        """List the nearest words by cosine: two words a side, unless a window is given."""
        with _importing:
            from colldb.reports import similar

        return similar.similar(self._database, word, Similarity.parse(given))

    @_shaped
    def vectors(self, **given: Unpack[typed.Embedding]) -> Vectors:
        """Make dense word vectors by SVD: two words a side, unless a window is given."""
        with _importing:
            from colldb.reports import vectors

        with overwriting.watching(self._inputs):
            return vectors.vectors(self._database, Embedding.parse(given))

    @_query
    def plot(
        self,
        kind: str,
        word: str | None = None,
        *,
        output: File | None = None,
        **given: Unpack[typed.Plotting],
    ) -> Any:
        """Draw a command's result. Returns the matplotlib figure, and saves it to any `output`."""
        with _importing:
            from colldb.reports import plot

        return plot.plot(self._database, kind, word, output, Plotting.parse(given))

    @_query
    def sql(
        self,
        query: str,
        *,
        params: Mapping[str, Any] | Sequence[Any] | None = None,
        tables: Mapping[str, Any] | None = None,
        **given: Unpack[typed.Top],
    ) -> Result:
        """Run a query on the database's views and macros. `params` are the values of its `$name` or
        `?` marks, and `tables` are pandas, Polars or Arrow tables that it may read by name."""
        with _importing:
            from colldb.reports import sql

        return sql.query(self._database, query, params, tables, Top.parse(given).top)

    @_query
    def complete(self, prefix: str = "", **given: Unpack[typed.Completing]) -> Result:
        """List the words that start so, the most frequent first."""
        with _importing:
            from colldb.reports import overview

        return overview.complete(self._database, prefix, Completing.parse(given))

    @_query
    def documents(self, **given: Unpack[typed.Browsing]) -> Result:
        """List the documents by name, with their sizes and metadata."""
        with _importing:
            from colldb.reports import overview

        return overview.documents(self._database, Browsing.parse(given))

    @_query
    def codes(self, column: str, **given: Unpack[typed.Asking]) -> Result:
        """List the places that have a value for an attribute, such as `code.use`."""
        with _importing:
            from colldb.reports import coded

        Asking.parse(given)
        return coded.codes(self._database, str(column))

    @_query
    def overview(self, **given: Unpack[typed.Asking]) -> Result:
        """Give one row of what queries can choose from: layers, tags, metadata and its values."""
        with _importing:
            from colldb.reports import overview

        Asking.parse(given)
        return overview.overview(self._database)

    @_query
    def schema(self, **given: Unpack[typed.Asking]) -> Result:
        """List the public views and macros, with their columns and comments."""
        with _importing:
            from colldb.reports import overview

        Asking.parse(given)
        return overview.schema(self._database)

    def remove(self, documents: File | Iterable[File] = (), *, column: str | None = None) -> int:
        """Remove documents, or all those of a file; or a metadata `column`. Returns how many
        documents went."""
        with _importing:
            from colldb.build.remove import remove

        names = [documents] if isinstance(documents, PATH_TYPES) else documents
        return remove(self._database, [str(name) for name in names], column)

    @_shaped
    def annotate(
        self, kind: str, table: Any = None, **given: Unpack[typed.Annotating]
    ) -> "AnnotateReport":
        """Add the coded lines of a concordance as regions. `table` is a file or a data frame."""
        with _importing:
            from colldb.build import annotating

        options = Annotating.parse(given)
        return annotating.annotate(
            self._database,
            kind,
            table,
            replace=options.replace,
            drop=options.drop,
            encoding=options.encoding,
        )

    def subcorpus(self, name: str, condition: str | None = None, *, drop: bool = False) -> int:
        """Keep a condition under a name, which then works as a boolean metadata column. Returns
        the number of tokens that pass."""
        with _importing:
            from colldb.build import subcorpora

        return subcorpora.keep(self._unindexed, name, condition, drop=bool(drop))

    @_shaped
    def merge(self, name: str, **given: Unpack[typed.Merging]) -> Result:
        """Join the adjacent pairs that pass the filters into units, as a layer. Lists the units."""
        with _importing:
            from colldb.build import merging

        with overwriting.watching(self._inputs):
            return merging.merge(self._database, name, Merging.parse(given))

    @_shaped
    def count(self, name: str, **given: Unpack[typed.Storing]) -> int:
        """Store a window's counts under a name, and return the number of pairs stored."""
        with _importing:
            from colldb.build import counts

        options = Storing.parse(given)
        with self._database.writing() as session:
            return (
                counts.drop(session, name) if options.drop else counts.count(session, name, options)
            )
