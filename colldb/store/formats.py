"""The file's format version, and the way from any earlier one to the current."""

import re
from pathlib import Path

import duckdb

from colldb.errors import DataError, NoCorpusError
from colldb.runtime.resources import folder
from colldb.store.executor import MAIN
from colldb.store.session import Session

_SHARED = ("sources", "languages", "named_subcorpora", "keyed_rows")  # by all languages, in main


def _scripts() -> list[Path]:
    """Each migration's SQL. The first makes format 1."""
    return sorted((folder("migrations") / "versions").glob("[0-9]*.sql"))


def current_version() -> int:
    return len(_scripts())


def stored_version(session: Session, database: object) -> int:
    """The format version of a colldb database that this colldb can open."""
    is_ours = session.value("SELECT 1 FROM duckdb_tables() WHERE table_name = 'colldb_format'")
    version = str(session.value("SELECT version_num FROM colldb_format")) if is_ours else ""
    if not version:
        raise NoCorpusError(
            f"{database} is a DuckDB file, but not a colldb database. It was left untouched."
        )
    if not version.isdecimal() or int(version) > current_version():
        raise DataError(
            f"{database} has format {version}, from a newer colldb; this one reads formats up to "
            f"{current_version()}. Update colldb. The file was left untouched."
        )
    return int(version)


def create_tables(session: Session) -> None:
    """Every revision's SQL, with no Alembic: for a new database, or a further language."""
    for path in _scripts():
        session.run(path.read_text("utf-8"))
    if session.schema == MAIN:
        session.run(  # as Alembic makes it
            "CREATE TABLE colldb_format (version_num VARCHAR PRIMARY KEY);"
            f"INSERT INTO colldb_format VALUES ('{current_version()}')"
        )
    else:
        session.run("".join(f"DROP TABLE {table};" for table in _SHARED))


def added_tables(version: int) -> str | None:
    """A script that makes the tables of all later formats as temporary ones. None if their SQL does
    more than create tables."""
    script = ""
    for path in _scripts()[version:]:
        with duckdb.connect() as parser:
            statements = parser.extract_statements(path.read_text("utf-8"))
        for statement in statements:
            found = re.match(r"(?:\s|--.*\n)*CREATE (TABLE (?s:.*))", statement.query)
            if not found:
                return None
            script += f"CREATE OR REPLACE TEMP {found[1].strip().removesuffix(';')};\n"
    return script


def migrate(session: Session) -> None:
    # Alembic is slow to import, and a query never needs it.
    from alembic import command
    from alembic.config import Config
    from duckdb_sqlalchemy import alembic_impl  # noqa: F401 (registers the dialect with Alembic)
    from sqlalchemy.exc import DBAPIError

    from colldb.store.engines import inside_transaction

    try:
        with inside_transaction(session.connection.native).begin() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(folder("migrations")).replace("%", "%%"))
            command.upgrade(config, "head")
    except DBAPIError as error:
        raise error.orig or error from error
