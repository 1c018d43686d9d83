"""Starts the service, and runs it until it is stopped."""

import re
import shutil
import signal
import socket
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import colldb
from colldb import urls
from colldb.build.opening import allowance_of, names_a_database
from colldb.errors import UsageError, flag, require
from colldb.options import File, Opening, Resources, Serve, refuse, typed, with_keywords
from colldb.store import replacing
from colldb.store.database import Database
from colldb.web.messages import Service

_MEMORY_A_QUERY = "2GB"
_SCRATCH = "colldb-service-scratch-"


def _announce(address: str) -> None:
    print(f"Open {address} in a browser. Ctrl-C stops the service.", file=sys.stderr, flush=True)


def _listener(options: Serve) -> socket.socket:
    family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
    try:
        listener = socket.create_server((options.host.strip("[]"), options.port), family=family)
    except OSError as error:
        raise UsageError(
            f"{options.host}, port {options.port}: {error.strerror}. Choose another "
            f"{flag('port')} or {flag('host')}."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    return listener


@contextmanager
def _scratch() -> Iterator[str]:
    """A folder for uploads and downloads. Those of killed services go, as they hold users' text."""
    if sys.platform != "win32":  # which has no lock to tell them from those in use
        for old in Path(tempfile.gettempdir()).glob(f"{_SCRATCH}*"):
            with suppress(OSError):
                if (inside := next(old.iterdir(), None)) and not replacing.is_served(inside):
                    shutil.rmtree(old)
    with tempfile.TemporaryDirectory(prefix=_SCRATCH) as folder, replacing.served(Path(folder)):
        yield folder


def _library(folder: File, options: Serve) -> Path:
    refuse(
        options.given(Opening).keys() - options.given(Resources).keys(),
        lambda option: (
            f"With {flag('library')}, each upload has its own {option}. Leave it out here."
        ),
    )
    Database.temporary(allowance_of(options)).close()  # refuses a bad --memory-limit
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"{folder} cannot be the library's folder: {error.strerror}.") from error
    replacing.sweep(Path(folder))
    return Path(folder).resolve()


def _database(source: File, scratch: Path, options: Serve) -> Path:
    if options.library is not None:
        return _library(options.library, options)
    if names_a_database(source, options):
        colldb.open(source, **options.given(Opening)).close()
        return Path(source).absolute()
    colldb.load(database := scratch / "corpus.duckdb", [source], **options.given(Opening))
    return database


@with_keywords
def serve(
    source: File | None = None,
    *,
    ready: Callable[[str], None] = _announce,
    **given: Unpack[typed.Serve],
) -> None:
    """Serve a corpus, or a `library` of them, as a web page and an HTTP API. `ready` is called with
    the page's address."""
    options = Serve.parse(given)
    if source is not None and options.library is not None:
        raise UsageError(f"Give a corpus or {flag('library')}, and not both.")
    if (source := options.library if source is None else source) is None:
        raise UsageError(
            f"Give a corpus to serve, or a folder for several as {flag('library', example='DIR')}."
        )
    for library in ("fastapi", "uvicorn", "python_multipart"):
        require(library, "web")
    from colldb.web.app import Server
    from colldb.web.guards import is_loopback

    is_private = is_loopback(options.host) and not options.allow_host
    if options.token is not None and not re.fullmatch(r"[\w.~-]+", options.token, re.ASCII):
        raise UsageError(f"{flag('token')} takes letters, digits and . _ ~ - alone.")
    if options.token is None and not is_private:
        raise UsageError(
            "Others could reach this service, so it needs a secret for them to give: "
            f"{flag('token', example='TEXT')}."
        )
    with _listener(options) as listener, _scratch() as scratch:
        service = Service(
            _database(source, Path(scratch), options),
            urls.shown(source) if urls.is_url(source) else Path(source).absolute().name,
            Path(scratch),
            replace(options, memory_limit=options.memory_limit or _MEMORY_A_QUERY),
            allows_sql=options.token is None or options.allow_sql,
            allows_changes=options.token is None or options.allow_upload,
        )
        host, port = listener.getsockname()[:2]
        host = socket.gethostname() if host in ("0.0.0.0", "::") else host
        host = f"[{host}]" if ":" in host else host
        server = Server(service, port)
        with replacing.served(service.database), suppress(KeyboardInterrupt), _ending_at_sigterm():
            ready(f"http://{host}:{port}/" + (f"?token={options.token}" if options.token else ""))
            server.run([listener])


@contextmanager
def _ending_at_sigterm() -> Iterator[None]:
    """uvicorn raises the signal again once it has stopped, which would leave the scratch folder."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
