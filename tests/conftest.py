import shlex
import shutil
import signal
from pathlib import Path

import pytest
from browsing import browser, download, downloads, page, refusals, service  # noqa: F401 (fixtures)
from hypothesis import HealthCheck, settings
from manual import run_command

import colldb
from colldb import demo
from colldb.options import Resources
from colldb.store.database import Database

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def heeding_ctrl_c():
    """A shell starts a background job with Ctrl-C ignored, which its children would inherit."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="session")
def one_empty_database(tmp_path_factory):
    """All empty databases are alike, and one takes seconds to make. Child processes make their own."""
    empty = tmp_path_factory.mktemp("empty") / "empty.duckdb"
    Database(empty, Resources())._write_empty(empty)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Database, "_write_empty", lambda _, file: shutil.copyfile(empty, file))
        yield


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")


@pytest.fixture
def cli():
    """Runs a command line in this process, and checks its exit code."""

    def run(line, code=0):
        done = run_command(shlex.split(line) if isinstance(line, str) else line)
        assert done.code == code, done.err
        return done

    return run


@pytest.fixture(scope="session")
def demo_file(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("demo"))
        demo.build()
        return demo.DATABASE.absolute()


@pytest.fixture
def sotu(demo_file):
    with colldb.open(demo_file) as corpus:
        yield corpus


@pytest.fixture
def demo_copy(demo_file):
    return Path(shutil.copy(demo_file, "demo.duckdb"))
