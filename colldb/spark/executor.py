"""What runs on the executors: from documents' bytes to stretches of words.

A stretch is a run of tokens within one document, sentence or phrase. Its first `borrowed` tokens
repeat the end of the stretch before, so that each of its own tokens has its whole window behind it.
"""

import io
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from colldb.errors import ColldbError, DataError
from colldb.ingest.readers import text
from colldb.ingest.readers.files import InputFile
from colldb.ingest.readers.piece import CLOSE, Piece
from colldb.ingest.text.language import Language
from colldb.ingest.text.stream import PHRASE, SENTENCE, running_total, runs, strings
from colldb.ingest.text.tokeniser import Tokeniser
from colldb.ingest.text.words import VERSION
from colldb.options import Reading
from colldb.store.spelling import Speller
from colldb.wording import speaking_to

SCHEMA = "words array<string>, borrowed int"
_OWN_TOKENS = 1024  # of a stretch, at most
_STRETCHED_AT_ONCE = 200_000  # tokens, which bounds the size of a batch that Spark is given
_LEVELS = {"sentence": SENTENCE, "phrase": PHRASE}


def shown(uri: str) -> str:
    """A file as Spark names it, put as a user would."""
    return unquote("/" + uri[5:].lstrip("/") if uri.startswith("file:") else uri)


@dataclass(frozen=True)
class Job:
    """All that an executor needs to know."""

    language: Language
    version: str  # of the driver's word rules
    encoding: str | None  # None for rows of Parquet
    layer: str
    within: str
    reach: int
    notices: Any  # a Spark accumulator of `Notices`

    def __call__(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """The stretches of documents that come as `file` and `content`."""
        if self.version != VERSION:
            raise ColldbError(
                f"The executors have version {VERSION} of colldb's word rules, and the driver has "
                f"version {self.version}. Install the same colldb on all of them."
            )
        stretcher = Stretcher(self.within, self.reach)
        with (
            _unworded(),
            closing(Speller(self.language.lang, self.language.tokeniser)) as speller,
            _passed_on(self.notices.add),
        ):
            for table in Tokeniser(self.language, threads=1).stream(self._texts(batches)):
                forms, levels = table["form"].chunk(0), table["level"].to_numpy()
                if self.layer == "word":
                    words = speller.normalised(forms.dictionary)
                    forms = pa.DictionaryArray.from_arrays(forms.indices, words)
                for start in range(0, len(forms), _STRETCHED_AT_ONCE):
                    part = slice(start, start + _STRETCHED_AT_ONCE)
                    yield stretcher.cut(forms[part].dictionary_decode(), levels[part])

    def _texts(self, batches: Iterable[pa.RecordBatch]) -> Iterator[object]:
        for batch in batches:
            for file, content in zip(batch["file"].to_pylist(), batch["content"], strict=True):
                for piece in self._pieces(shown(file), content.as_py() or b""):
                    yield piece.content

    def _pieces(self, name: str, content: bytes) -> Iterator[Piece]:
        if self.encoding is not None:
            file = InputFile(name, name, "text", len(content), partial(io.BytesIO, content))
            return text.read(file, Reading(encoding=self.encoding))
        try:
            return text.running_text([content.decode()], Piece(CLOSE), name)
        except UnicodeDecodeError as error:
            raise DataError(
                f"{name} has a row whose text is not valid UTF-8 (byte "
                f"0x{content[error.start]:02X}). Write the column as strings."
            ) from error


class Stretcher:
    """Cuts a token stream into stretches, a part at a time."""

    def __init__(self, within: str, reach: int) -> None:
        self._level, self._reach = _LEVELS.get(within), reach
        self._tail = strings([])  # the last tokens of the unit that is still open

    def cut(self, tokens: pa.Array, levels: Any) -> pa.RecordBatch:
        """`tokens` has a null at the end of each document."""
        held = len(self._tail)
        tokens = pa.concat_arrays([self._tail, tokens])
        is_end = tokens.is_null().to_numpy(zero_copy_only=False)
        opens = np.concatenate([[True], is_end])
        if self._level is not None:
            opens[held:-1] |= levels >= self._level
        # Units, of which the last is open, and may be empty.
        starts = np.flatnonzero(opens)
        ends = np.append(starts[1:] - np.append(False, is_end)[starts[1:]], len(tokens))
        self._tail = pa.concat_arrays([tokens[max(starts[-1], len(tokens) - self._reach) :]])

        own_starts = np.maximum(starts, held)
        pieces = np.maximum(0, -(-(ends - own_starts) // _OWN_TOKENS))
        unit = np.repeat(np.arange(len(starts)), pieces)
        own = own_starts[unit] + runs(np.zeros_like(pieces), pieces) * _OWN_TOKENS
        first = np.maximum(starts[unit], own - self._reach)
        sizes = np.minimum(ends[unit], own + _OWN_TOKENS) - first
        offsets = running_total(sizes).astype(np.int32)
        words = pa.ListArray.from_arrays(offsets, tokens.take(runs(first, sizes)))
        return pa.record_batch({"words": words, "borrowed": (own - first).astype(np.int32)})


class Notices:
    """How Spark adds up the executors' remarks: each is kept once."""

    def zero(self, value: set[str]) -> set[str]:
        return set()

    def addInPlace(self, known: set[str], more: set[str]) -> set[str]:
        return known | more


@contextmanager
def _unworded() -> Iterator[None]:
    """Messages reach the driver as text. They keep their flags, as only it knows who reads them."""
    with speaking_to("shell"):
        try:
            yield
        except ColldbError as error:
            raise RuntimeError(
                f"{type(error).__module__}.{type(error).__name__}: {error}"
            ) from None


@contextmanager
def _passed_on(send: Callable[[set[str]], None]) -> Iterator[None]:
    def divert(record: logging.LogRecord) -> bool:
        send({record.getMessage()})
        return False

    logger = logging.getLogger("colldb")
    logger.addFilter(divert)
    try:
        yield
    finally:
        logger.removeFilter(divert)
