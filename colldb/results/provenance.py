"""Where a result comes from: the call and the corpus. An export's stamp is made of that, and none
of it is worked out until then."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from inspect import Parameter
from pathlib import Path
from typing import Any, Self

from colldb.errors import ColldbError, UsageError
from colldb.export import files
from colldb.export.stamps import Stamp
from colldb.options import File, Reading, Resources
from colldb.results.commands import NOT_COMMANDS, Command
from colldb.store import fingerprints
from colldb.store.database import Database
from colldb.wording import caller

_UNKNOWN = "unknown, as the corpus changed or was gone before this was written"
_PYTHON_ONLY = ("params", "tables")


class _Fingerprint:
    """That of a corpus as it is now, for whoever asks later."""

    def __init__(self, database: Database) -> None:
        self._database, self._revision = database, database.storage.revision
        self._value: str | None = None
        database.storage.before_change(self)

    def _fetch_before_change(self) -> None:
        self.value  # noqa: B018

    @property
    def value(self) -> str:
        if self._value is None:
            with suppress(ColldbError), self._database.session() as session:
                if self._value is None and self._revision in (
                    None,
                    self._database.storage.revision,
                ):
                    self._value = fingerprints.of_corpus(session)
        return self._value or _UNKNOWN


@dataclass
class Provenance:
    command: Command
    corpus: _Fingerprint | None = None
    reference: _Fingerprint | None = None
    first_rows: int | None = None  # of the command's, if the result has no more

    def head(self, rows: int) -> Self:
        options = self.command.options
        if self.command.counts_rows and "page" not in options:
            return replace(self, command=self.command.with_options(top=rows))
        return replace(self, first_rows=rows)

    def of_file(self, kind: str, path: Path | None) -> Stamp:
        if path is None and kind in ("parquet", "xlsx"):
            path = Path(f"{self.command.name}.{kind}")
        with suppress(UsageError):
            if path and files.format_of(path, None) == kind:
                return self._stamp(output=path)
        return self._stamp(format=kind, **{"output": path} if path else {})

    def of_picture(self, path: File) -> Stamp:
        if caller.get() == "http":  # the path is that of a scratch file
            path = self.command.name + Path(path).suffix
        if self.command.name == "plot":
            return self._stamp(output=path)
        if "top" in self.command.options or self.command.name == "evaluate":
            return self._stamp(plot=path)
        return self._stamp(plot=path, format="csv")  # a table would be cut short

    def _stamp(self, **destination: Any) -> Stamp:
        from importlib.metadata import version

        options = {name: self.command.options[name] for name in sorted(self.command.options)}
        options.pop("output", None)
        command, notes = replace(self.command, options=options | destination), []
        if stand_ins := command.stand_ins:
            names = " and ".join(stand_ins)
            notes.append(f"A program gave the data of {names}, and no command line names it.")
        if isinstance(command.source, str) and command.source == "-":
            notes.append("The text came from standard input.")
        if self.first_rows is not None:
            notes.append(f"These are the first {self.first_rows:,} rows of the command's.")
        line = None
        if command.name in NOT_COMMANDS:
            notes = [f"No command line gives these rows. In Python, `{command.name}` does."]
        elif command.options.keys() & _PYTHON_ONLY:
            notes = ["No command line gives these rows, as their query took values from Python."]
        else:
            line = command.line()
        return Stamp(
            command=line,
            note=" ".join(notes) or None,
            version=version("colldb"),
            fingerprint=self.corpus.value if self.corpus else None,
            reference_fingerprint=self.reference.value if self.reference else None,
        )


_current: ContextVar[Provenance | None] = ContextVar("provenance", default=None)


def current() -> Provenance | None:
    return _current.get()


@contextmanager
def recording(command: Command, database: Database | None = None) -> Iterator[None]:
    """The results and pictures that are made within come from this command."""
    resources = Resources.pick(command.options)  # which change no row
    options = {name: given for name, given in command.options.items() if name not in resources}
    corpus = _Fingerprint(database) if database else None
    before = _current.set(Provenance(replace(command, options=options), corpus))
    try:
        yield
    finally:
        _current.reset(before)


def add_reference(database: Database, opening: Mapping[str, Any]) -> None:
    if (provenance := current()) is not None:
        # A command line has no way to say how a reference's files are read.
        source = None if Reading.pick(opening) else opening["source"]
        provenance.command = provenance.command.with_options(reference=source)
        provenance.reference = _Fingerprint(database)


def command_of(
    name: str,
    parameters: Mapping[str, Parameter],
    opening: Mapping[str, Any],
    arguments: Sequence[Any],
    keywords: Mapping[str, Any],
) -> Command:
    """A call of a corpus's method. `opening` has the corpus's source, and the options of `open`."""
    positional = [p.name for p in parameters.values() if p.kind == p.POSITIONAL_OR_KEYWORD][1:]
    named = [keywords[name] for name in positional if name in keywords]
    options = {**opening}
    for option, given in keywords.items():
        if option in parameters and option not in positional and given is not None:
            default = parameters[option].default
            if not (isinstance(given, str | int | float) and given == default):
                options[option] = given
    source = options.pop("source")
    words = [_as_it_is_now(given) for given in (*arguments, *named) if given is not None]
    return Command(name, source, words, {k: _as_it_is_now(v) for k, v in options.items()})


def _as_it_is_now(given: Any) -> Any:
    """A program may go on to change its list, before the stamp is written."""
    return given.copy() if isinstance(given, list | dict | set) else given
