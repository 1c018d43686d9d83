"""A new database starts as a copy of a cached one, where that can be trusted."""

from pathlib import Path

import pytest
from helpers import write

from colldb.store import blank


@pytest.fixture
def times_made(monkeypatch):
    """Writes one more file, and tells how many had to be made so far."""
    monkeypatch.setenv("COLLDB_CACHE", "cache/colldb")
    made = []

    def run():
        blank.write(Path("new"), lambda file: made.append(write(file, "empty")))
        assert Path("new").read_text() == "empty"
        Path("new").unlink()
        return len(made)

    return run


def test_it_is_made_once_and_again_if_the_cache_is_damaged(times_made):
    assert (times_made(), times_made()) == (1, 1)
    (cached,) = Path("cache/colldb").iterdir()
    cached.write_bytes(cached.read_bytes()[:-1])
    assert (times_made(), times_made()) == (2, 2)


def test_a_cache_that_cannot_be_written_is_done_without(times_made):
    write("cache", "a file, where a folder should be")
    assert (times_made(), times_made()) == (1, 2)
