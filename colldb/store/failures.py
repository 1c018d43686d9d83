"""DuckDB's errors, put as messages that name the cause and the fix."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from colldb.errors import ColldbError, DataError, LockedError, UsageError, flag
from colldb.store.sql_mistakes import in_plain_words

# POSIX systems; Windows in English; and what DuckDB adds on Windows in any language.
_LOCKED = re.compile("Could not set lock|used by another process|File is already open in")
_FULL = (
    "No space left|not enough space on the disk|File too large|quota exceeded|max_temp_directory"
)


class AlreadyOpenError(LockedError):
    """The other user of the file is this program, so waiting will not help."""

    @classmethod
    def of(cls, database: object) -> "AlreadyOpenError":
        return cls(
            f"{database} is already open in this program. A file can have many readers or one "
            "writer: close the other corpus or connection first."
        )


def locked_by_another(database: object, holder: str = "") -> LockedError:
    return LockedError(
        f"{database} is locked by another program{holder}. A file can have many readers or one "
        "writer: close that program, or wait until it is done."
    )


@contextmanager
def plain_errors(database: object) -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise _explain(error, database) from error
    except (RuntimeError, OSError) as error:
        # An error in the middle of a result comes through Arrow, as text in one of these.
        if "interrupt" in str(error).lower():
            raise KeyboardInterrupt from error
        if re.match(r"[A-Z][\w ]+ Error: ", str(error)):
            raise _explain(error, database) from error
        raise


def _explain(error: BaseException, database: object) -> BaseException:
    message = str(error).strip()
    first_line = message.partition("\n")[0]
    if isinstance(error, duckdb.InterruptException) or "UDF: KeyboardInterrupt" in message:
        return KeyboardInterrupt()
    if "UDF: UsageError: " in first_line:
        return UsageError(first_line.partition("UDF: UsageError: ")[2])
    if isinstance(error, duckdb.PermissionException) or "Permission Error: " in first_line:
        return UsageError("A query to this service can read the corpus, and no file.")
    first_line = in_plain_words(first_line)
    if _LOCKED.search(message):
        holder = re.search(r"\(PID \d+\)", message)
        return locked_by_another(database, f" {holder[0]}" if holder else "")
    if "with a different configuration" in message or "file handle conflict" in message:
        return AlreadyOpenError.of(database)
    if re.search(_FULL, message):
        return ColldbError(
            f"The disk is full, and {database} is as it was. Free some space. Large counts "
            f"spill into the folder that TMPDIR names; a higher {flag('memory_limit')} "
            f"spills less. ({first_line})"
        )
    if "Out of Memory" in message or "failed to pin block" in message:
        return ColldbError(
            f"This needs more memory than it may use. Raise {flag('memory_limit')} or lower "
            f"{flag('threads')}; a higher floor ({flag('min_word_freq')} for pairs, "
            f"{flag('min_freq')} for n-grams) and a narrower window need less. ({first_line})"
        )
    if "read-only mode" in message:
        return UsageError(
            f"Queries never write to {database}. To change it by SQL, open it in a DuckDB client."
        )
    if isinstance(
        error, duckdb.IOException | duckdb.SerializationException | duckdb.FatalException
    ):
        return DataError(f"{database}: {first_line}")
    return UsageError(in_plain_words(message))
