import shlex
import shutil
import signal
from pathlib import Path

import pytest
import treebank
from helpers import write
from hypothesis import HealthCheck, settings
from manual import run_command

import colldb
from colldb import demo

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
def cache_outside_the_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COLLDB_CACHE", str(tmp_path_factory.mktemp("cache")))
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


@pytest.fixture(scope="session")
def treebank_file(tmp_path_factory):
    """Shared, so only to be read."""
    folder = tmp_path_factory.mktemp("treebank")
    colldb.load(folder / "t.duckdb", [write(folder / "t.conllu", treebank.conllu())])
    return folder / "t.duckdb"
