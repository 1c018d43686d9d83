"""What runs on the executors: from documents' bytes to stretches of words."""

import io
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import unquote

import pyarrow as pa

from colldb.build.cleaning import Cleaner
from colldb.errors import ColldbError, DataError, flag
from colldb.readers import signs, text
from colldb.readers.decoding import start_of
from colldb.readers.files import InputFile
from colldb.readers.piece import CLOSE, Piece
from colldb.readers.settings import Settings
from colldb.spark.stretches import Stretcher, WholeSentences
from colldb.store.spelling import Speller
from colldb.text.language import Language
from colldb.text.tokeniser import Tokeniser
from colldb.text.words import VERSION
from colldb.wording import Caller, caller, speaking_to

_STRETCHED_AT_ONCE = 200_000  # tokens, which bounds the size of a batch that Spark is given


def shown(uri: str) -> str:
    """A file as Spark names it, put as a user would."""
    return unquote("/" + uri[5:].lstrip("/") if uri.startswith("file:") else uri)


@dataclass(frozen=True)
class Job:
    """All that an executor needs to know."""

    language: Language
    version: str  # of the driver's word rules
    encoding: str | None  # None for rows of Parquet
    is_format_named: bool
    layer: str
    within: str
    reach: int | None  # None for whole sentences
    notices: Any  # a Spark accumulator of `Notices`
    reader: Caller = field(default_factory=caller.get)  # of the driver's messages

    def __call__(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """The stretches of documents that come as `file` and `content`."""
        if self.version != VERSION:
            raise ColldbError(
                f"The executors have version {VERSION} of colldb's word rules, and the driver has "
                f"version {self.version}. Install the same colldb on all of them."
            )
        stretcher = WholeSentences() if self.reach is None else Stretcher(self.within, self.reach)
        with (
            speaking_to(self.reader),
            _as_text(),
            closing(Speller(self.language.lang)) as speller,
            _passed_on(self.notices.add),
        ):
            texts = Cleaner(self.language.cleanings).stream(self._texts(batches))
            for table in Tokeniser(self.language, threads=1).stream(texts):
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
            if not self.is_format_named and (sign := signs.sign_in(start_of(file, self.encoding))):
                raise DataError(
                    f"{name} is {sign.described}, which Spark cannot read. Use `colldb load`, or "
                    f"count it as prose with {flag('input_format', 'text')}."
                )
            return text.read(file, Settings(encoding=self.encoding))
        try:
            return text.running_text([content.decode()], Piece(CLOSE), name)
        except UnicodeDecodeError as error:
            raise DataError(
                f"{name} has a row whose text is not valid UTF-8 (byte "
                f"0x{content[error.start]:02X}). Write the column as strings."
            ) from error


class Notices:
    """How Spark adds up the executors' remarks: each is kept once."""

    def zero(self, value: set[str]) -> set[str]:
        return set()

    def addInPlace(self, known: set[str], more: set[str]) -> set[str]:
        return known | more


@contextmanager
def _as_text() -> Iterator[None]:
    """An error reaches the driver as a line of a traceback."""
    try:
        yield
    except ColldbError as error:
        raise RuntimeError(f"{type(error).__module__}.{type(error).__name__}: {error}") from None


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
