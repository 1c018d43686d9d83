"""The errors that colldb raises. Each message says what is wrong and how to mend it."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

from colldb.urls import without_passwords
from colldb.wording import Option, marked, worded


class ColldbError(Exception):
    """Base of all colldb's errors."""

    exit_code = 1

    def __init__(self, message: str = "") -> None:
        super().__init__(worded(without_passwords(marked(worded(message).parts))))

    def __str__(self) -> str:
        return str(worded(self.args[0]))

    @property
    def options(self) -> dict[str, object]:
        """The options that the message names, each with the value that it gives, or None."""
        return worded(self.args[0]).options

    @property
    def marked(self) -> str:
        """The message with its options not yet spelt, to go into another message."""
        return marked(worded(self.args[0]).parts)


class UsageError(ColldbError, ValueError):
    """A bad call: an unknown name, a missing file, or options that do not go together."""

    exit_code = 2


class QueryError(UsageError):
    """A mistake in the text of a `query`, after `at` of its characters."""

    query = ""
    at = 0

    @classmethod
    def of(cls, message: str, query: str, at: int) -> "QueryError":
        error = cls(message)
        error.query, error.at = query, at
        return error


class DataError(ColldbError):
    """A file or database that cannot be read as it is."""


class NoCorpusError(DataError):
    """A DuckDB file that another program made."""


class LockedError(ColldbError):
    """Another program is using the database."""


def flag(name: str, value: object = None, *, example: str | None = None) -> str:
    """Names an option in a message, to be spelt for its reader. The value may be a user's text."""
    return str(Option(name, value, example))


def bad_line(file: object, line: int, problem: str) -> DataError:
    return DataError(f"{file}, line {line}: {problem}")


def unknown(kind: str, name: object, known: Iterable[str]) -> UsageError:
    """The error for a name that is not among the known ones."""
    from difflib import get_close_matches

    names = list(known)
    guess = "".join(f" Did you mean {m}?" for m in get_close_matches(str(name), names, 1))
    choice = f"Choose from: {', '.join(names[:40])}." if names else "There are none yet."
    return UsageError(f"There is no {kind} named {str(name)!r}.{guess} {choice}")


def require(module: str, extra: str) -> Any:
    """Import a library that one of colldb's extras provides."""
    try:
        return import_module(module)
    except ImportError as error:
        raise UsageError(
            f"This needs {module.partition('.')[0]}, from colldb's `{extra}` extra. In colldb's "
            f'folder, run: uv sync --extra {extra} (or: pip install ".[{extra}]")'
        ) from error
