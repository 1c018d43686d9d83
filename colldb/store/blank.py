"""The empty database that a new one starts as. It takes a second to make, so a copy is cached."""

import hashlib
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import duckdb

from colldb.runtime.resources import folder
from colldb.store import definitions

_KEPT_SECONDS = 30 * 24 * 3600  # for the copies that other versions of colldb made


def write(file: Path, make: Callable[[Path], None]) -> None:
    """Copy the cached database to `file`. If there is none, `make` it there, and try to cache it."""
    from platformdirs import user_cache_path

    cached = Path(os.environ.get("COLLDB_CACHE") or user_cache_path("colldb"), _name())
    with suppress(OSError):
        # Its macros will be run, so another user's file will not do.
        if cached.stat().st_uid == file.parent.stat().st_uid:
            content = cached.read_bytes()
            if hashlib.sha256(content[32:]).digest() == content[:32]:
                file.write_bytes(content[32:])
                return
    file.unlink(missing_ok=True)
    make(file)
    with suppress(OSError):  # such as a read-only home
        _keep(file.read_bytes(), cached)


def _keep(content: bytes, cached: Path) -> None:
    """After its checksum, and by a rename, as other processes may be doing the same."""
    cached.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cached.parent) as scratch:
        draft = Path(scratch, cached.name)
        draft.touch(0o600)
        draft.write_bytes(hashlib.sha256(content).digest() + content)
        draft.replace(cached)
    for other in cached.parent.glob("blank-*.cache"):
        if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
            other.unlink()


@cache
def _name() -> str:
    """It changes with all that goes into an empty database."""
    code = [*Path(__file__).parent.glob("*.py"), *(folder("migrations") / "versions").glob("*.*")]
    digest = hashlib.sha256(f"{duckdb.__version__} {definitions.package_hash()}".encode())
    for path in sorted(code):
        digest.update(path.read_bytes())
    return f"blank-{digest.hexdigest()[:32]}.cache"
