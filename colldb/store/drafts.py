"""Puts a new database file in its place, where other programs may be doing the same."""

import os
from pathlib import Path


def put_in_place(draft: Path, target: Path) -> bool:
    """Returns False if the target is there by now. A rename would replace it without a word."""
    try:
        os.link(draft, target)
    except FileExistsError:
        return False
    except OSError:  # a disk with no links, such as FAT: claim the name, and then fill it
        try:
            target.touch(exist_ok=False)
        except FileExistsError:
            return False
        draft.replace(target)
    return True


def identity(path: Path) -> tuple[int, int] | None:
    """What tells a file from another that later has its name."""
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    return found.st_dev, found.st_ino


def logs(file: Path) -> list[Path]:
    """Where DuckDB keeps changes that are not in the file yet: its log, the one that it writes
    during a checkpoint, and the one in which it joins those two after a crash."""
    name, mark, rest = file.name.partition("?")  # which DuckDB takes for a URL's query
    endings = (".wal", ".wal.checkpoint", ".wal.recovery")
    return [file.with_name(f"{name}{ending}{mark}{rest}") for ending in endings]


def delete_logs(file: Path) -> None:
    for log in logs(file):
        log.unlink(missing_ok=True)


def delete(path: Path) -> None:
    """Remove a database file and its logs."""
    real = path.resolve()
    delete_logs(real)
    real.unlink(missing_ok=True)
