"""Any database that SQLAlchemy has a URL for. No error from here holds the URL's password."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, TypeVar
from urllib.parse import parse_qs, unquote

from colldb import urls
from colldb.errors import DataError, UsageError
from colldb.readers.databases import statements
from colldb.readers.tables.rows import Columns

T = TypeVar("T")

_READ_ONLY = {
    "postgresql": "SET TRANSACTION READ ONLY",
    "oracle": "SET TRANSACTION READ ONLY",
    "mysql": "START TRANSACTION READ ONLY",
    "mariadb": "START TRANSACTION READ ONLY",
    "sqlite": "PRAGMA query_only = true",
}
_PACKAGES = {
    "psycopg": '"psycopg[binary]", which is colldb\'s `postgres` extra',
    "psycopg2": "psycopg2-binary",
    "MySQLdb": "mysqlclient",
    "mysql": "mysql-connector-python",
}
_NO_DATABASES = ("http", "https", "ftp", "file", "s3", "gs", "hdfs")


def _parts(url: str) -> urls.Url:
    if url.partition(":")[0].lower() in _NO_DATABASES:
        raise UsageError(
            f"There is no file or folder named {urls.shown(url)}. colldb fetches no files: save "
            "it, and give its path."
        )
    if (parts := urls.parts(url)) is None:
        raise UsageError(
            f"{urls.shown(url)} is not a database's URL. Write it as "
            "postgresql://USER@HOST:PORT/DATABASE, with any sign in a password percent-encoded."
        )
    return parts


def name_of(url: str) -> str:
    """The same whoever connects, and by whichever of the server's addresses."""
    parts = _parts(url)
    named = unquote(parts.database) or parse_qs(urls.private_parts(url)[1]).get("dbname", [""])[0]
    return urls.without_passwords(named).rpartition("/")[2] or parts.scheme.partition("+")[0]


def _guarded(url: str, work: Callable[[], T]) -> T:
    """A driver's error may echo the password, so ours is not chained to it."""
    try:
        return work()
    except ImportError as error:
        driver = (error.name or urls.scrubbed(str(error), url)).partition(".")[0]
        failure: Exception = UsageError(
            f"{urls.shown(url)} needs the driver {driver}, which is not installed. "
            f"Install {_PACKAGES.get(driver, driver)}."
        )
    except Exception as error:
        said = urls.scrubbed(str(getattr(error, "orig", None) or error), url)
        failure = DataError(f"{urls.shown(url)} cannot be read: {said.strip()}")
        if "Can't load plugin" in said:
            failure = UsageError(
                f"{urls.shown(url)} needs SQLAlchemy's driver for {_parts(url).scheme}, which is "
                "not installed. Check its spelling, or install it."
            )
    raise failure


class Server:
    def __init__(self, url: str, connection: Any, asked: str) -> None:
        self._guarded = partial(_guarded, url)
        self._connection, self._asked = connection, asked
        self._is_postgres = connection.dialect.name == "postgresql"

    def quoted(self, name: str) -> str:
        preparer = self._connection.dialect.identifier_preparer
        # It doubles a % for the sake of parameters, and these queries have none.
        return preparer.quote(name).replace(preparer.quote("%")[1:-1], "%")

    def tables(self) -> list[tuple[str, str, bool]]:
        return self._guarded(self._tables)

    def _tables(self) -> list[tuple[str, str, bool]]:
        """Outside PostgreSQL a schema may be another database, so only one that is asked for."""
        from sqlalchemy import inspect

        inspector = inspect(self._connection)
        default = inspector.default_schema_name
        found = []
        for schema in dict.fromkeys([default, *inspector.get_schema_names()]):
            is_own = self._is_postgres and schema != "information_schema"
            if schema == default or is_own or schema.lower() in self._asked.lower():
                names = inspector.get_table_names(schema) + inspector.get_view_names(schema)
                if self._is_postgres:
                    names += inspector.get_materialized_view_names(schema)
                    names += inspector.get_foreign_table_names(schema)
                found += [(schema or "", name, schema == default) for name in sorted(names)]
        return found

    def rows(self, query: str) -> Iterator[Columns]:
        statements.check_for_a_server(query, can_refuse_writes=self._is_postgres)
        how = {"stream_results": True, "no_parameters": True}
        result = self._guarded(lambda: self._connection.exec_driver_sql(query, None, how))
        try:
            names = list(self._guarded(result.keys))
            yield from statements.fetched(
                names, lambda n: self._guarded(partial(result.fetchmany, n))
            )
        finally:
            with suppress(Exception):  # the connection is lost
                result.close()


def _read_infinity_as_null(connection: Any) -> None:
    """Tables often have it for "no end yet". Python has no such date, so psycopg would fail."""
    from psycopg.adapt import Loader
    from psycopg.pq import Format

    adapters = connection.adapters
    oids = [adapters.types[name].oid for name in ("date", "timestamp", "timestamptz")]
    usual = {oid: adapters.get_loader(oid, Format.TEXT) for oid in oids}

    class Finite(Loader):
        def __init__(self, oid: int, context: Any = None) -> None:
            super().__init__(oid, context)
            self._usual = usual[oid](oid, context).load

        def load(self, data: Any) -> Any:
            return None if data[-8:] == b"infinity" else self._usual(data)

    for oid in oids:
        adapters.register_loader(oid, Finite)


def _connect(url: str, stack: ExitStack) -> Any:
    from sqlalchemy import NullPool, create_engine, make_url

    parts, (password, query) = _parts(url), urls.private_parts(url)
    dialect, plus, driver = parts.scheme.lower().partition("+")
    scheme = ("postgresql" if dialect == "postgres" else dialect) + plus + driver
    address = make_url(str(parts._replace(scheme=scheme)).removesuffix("/")).set(
        password=password and unquote(password),
        query={name: v[0] if len(v) == 1 else v for name, v in parse_qs(query).items()},
    )
    is_psycopg = address.get_driver_name() == "psycopg"
    if is_psycopg and "client_encoding" not in address.query:  # or SQL_ASCII would give bytes
        address = address.update_query_dict({"client_encoding": "utf8"})
    connection = create_engine(address, poolclass=NullPool).connect()
    stack.callback(connection.invalidate)  # closes it, and so nothing is ever committed
    if is_psycopg:
        _read_infinity_as_null(connection.connection.dbapi_connection)
    if statement := _READ_ONLY.get(connection.dialect.name):
        connection.exec_driver_sql(statement)
    return connection


@contextmanager
def opened(url: str, table: str | None) -> Iterator[Server]:
    with ExitStack() as stack:
        yield Server(url, _guarded(url, partial(_connect, url, stack)), table or "")
