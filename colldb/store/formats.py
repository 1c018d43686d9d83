"""The file's format version, and the way from any earlier one to the current."""

from sqlalchemy import Connection

from colldb.errors import DataError
from colldb.runtime.resources import folder
from colldb.store.session import Session


def current_version() -> int:
    revisions = (folder("migrations") / "versions").glob("[0-9]*.py")
    return max(int(path.name.partition("_")[0]) for path in revisions)


def stored_version(session: Session, database: object) -> int:
    """The format version of a colldb database that this colldb can open."""
    is_ours = session.value("SELECT 1 FROM duckdb_tables() WHERE table_name = 'colldb_format'")
    version = str(session.value("SELECT version_num FROM colldb_format")) if is_ours else ""
    if not version:
        raise DataError(
            f"{database} is a DuckDB file, but not a colldb database. It was left untouched."
        )
    if not version.isdecimal() or int(version) > current_version():
        raise DataError(
            f"{database} has format {version}, from a newer colldb; this one reads formats up to "
            f"{current_version()}. Update colldb. The file was left untouched."
        )
    return int(version)


def create_tables(session: Session) -> None:
    """Every revision's SQL, for a database that will never be migrated, and so needs no Alembic."""
    for path in sorted((folder("migrations") / "versions").glob("[0-9]*.sql")):
        session.run(path.read_text("utf-8"))
    session.run(f"CREATE TABLE colldb_format AS SELECT '{current_version()}' AS version_num")


def migrate(connection: Connection) -> None:
    # Alembic is slow to import, and a query never needs it.
    from alembic import command
    from alembic.config import Config
    from duckdb_sqlalchemy import alembic_impl  # noqa: F401 (registers the dialect with Alembic)

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(folder("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")
