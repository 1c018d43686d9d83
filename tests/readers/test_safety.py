"""A load is all or nothing, and input past a limit is refused in little memory. Real processes."""

import gzip
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest
from helpers import COLLDB, frequencies, write

import colldb

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("before")
    colldb.load(folder / "c.duckdb", texts=["strong tea"])
    colldb.count(folder / "c.duckdb", "next")
    words = [f"w{i}" for i in range(50_000)]
    write(folder / "big.txt", " ".join(random.Random(1).choices(words, k=500_000)) * 8)
    (folder / "tmp").mkdir()
    return folder


@pytest.fixture
def before(originals):
    shutil.copytree(originals, ".", dirs_exist_ok=True)
    return sorted(Path().iterdir())


def start(*arguments, **how):
    environment = os.environ | {"TMPDIR": str(Path("tmp").absolute())}
    return subprocess.Popen(
        [*COLLDB, *arguments], stderr=subprocess.PIPE, text=True, env=environment, **how
    )


def wait_until_half_read(process, name):
    """The process has written some blocks by the time that it reads this far a second time."""
    if not Path("/proc").exists():
        pytest.skip("needs /proc")
    size, seen = Path(name).stat().st_size, 0
    while process.poll() is None and seen < 20:
        time.sleep(0.005)
        try:
            for link in Path(f"/proc/{process.pid}/fd").iterdir():
                if link.readlink().name == name:
                    position = int(
                        Path(f"/proc/{process.pid}/fdinfo/{link.name}").read_text().split()[1]
                    )
                    seen += position > size * 0.6  # hashing passes too quickly to be seen often
        except OSError:
            continue
    assert process.poll() is None


def check_unchanged(db="c.duckdb"):
    with colldb.open(db) as corpus:
        assert frequencies(corpus) == {"strong": 1, "tea": 1}
        assert len(corpus.pairs(counts="next")) == len(corpus.sql("FROM documents")) == 1
    assert colldb.load(db, texts="more").total_tokens == 3


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_load_that_is_stopped(before, stop):
    with start("load", "c.duckdb", "big.txt") as process:
        wait_until_half_read(process, "big.txt")
        process.send_signal(stop)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == (130 if stop == signal.SIGINT else -9)
    if stop == signal.SIGINT:
        assert (sorted(Path().iterdir()), list(Path("tmp").iterdir())) == (before, [])
    check_unchanged()


@pytest.mark.parametrize(
    "command", ["load new.duckdb big.txt", "pairs big.txt --memory-limit 100MB"]
)
def test_ctrl_c_leaves_no_file(before, command):
    with start(*command.split()) as process:
        wait_until_half_read(process, "big.txt")
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert (process.returncode, sorted(Path().iterdir()), list(Path("tmp").iterdir())) == (
        130,
        before,
        [],
    )


def test_a_long_count_stops_at_ctrl_c_or_names_the_flag_that_helps(before, cli):
    colldb.load("c.duckdb", "big.txt")
    wide = ["c.duckdb", "--window", "100"]
    assert "--memory-limit" in cli(["pairs", *wide, "--memory-limit", "20MB"], code=1).err
    for command in (["pairs", *wide], ["count", "c.duckdb", "w", *wide[1:]]):
        with start(*command, "--memory-limit", "300MB") as process:
            while process.poll() is None and not any(Path("tmp").glob("*/*")):
                time.sleep(0.02)  # until it spills
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.stderr.read()
        assert (process.returncode, list(Path("tmp").iterdir())) == (130, [])
    with colldb.open("c.duckdb") as corpus:
        assert corpus.info()[0].counts == "next"


def test_a_load_that_may_not_grow_its_file(before):
    room = Path("c.duckdb").stat().st_size + 1_000_000

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    with start("load", "c.duckdb", "big.txt", preexec_fn=limit) as process:
        assert "disk is full" in process.stderr.read()
    assert process.returncode == 1
    check_unchanged()


def test_a_load_onto_a_full_disk(before):
    Path("disk").mkdir()
    size = Path("c.duckdb").stat().st_size + 2_000_000
    mount = ["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", "disk"]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("may not mount a small disk")
    try:
        shutil.copy("c.duckdb", "disk")
        with start("load", "disk/c.duckdb", "big.txt") as process:
            assert "disk is full" in process.stderr.read()
        subprocess.run(["mount", "-o", "remount,size=50m", "disk"], check=True)
        check_unchanged("disk/c.duckdb")
    finally:
        subprocess.run(["umount", "-l", "disk"], check=True)


def laughs():
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(10))
    return f'<!DOCTYPE x [<!ENTITY e0 "ha ">{entities}]><TEI><body>&e10;</body></TEI>'


def packed(name):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", " " * 80_000_000)
    return Path(name).read_bytes()


PAST_A_LIMIT = {
    "laughs.xml": (laughs, "limit"),
    "deep.xml": (lambda: "<body>" + "<p>" * 2_000_000, "nested deeper"),
    "tag.xml": (lambda: '<body a="' + "a" * 30_000_000, "longer than the limit"),
    "cell.csv": (lambda: 'text\n"' + "abc\n" * 5_000_000, "16,000,000"),
    "word.txt": (lambda: "a" * 10_000_000, "4,000,000"),
    "bomb.txt.gz": (lambda: gzip.compress(b" " * 2**20) * 2000, "200 times"),
    "bomb.zip": (lambda: packed("bomb.zip"), "200 times"),
    "bomb.xlsx": (lambda: packed("bomb.xlsx"), "200 times"),
}


# A child's peak memory starts from its parent's, so the parent has to be a small process.
PRINT_PEAK = """
import resource, subprocess, sys
code = subprocess.call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""


def with_peak_megabytes(*arguments):
    command = [sys.executable, "-c", PRINT_PEAK, *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    return done, int(done.stdout.split()[-1]) / (10**6 if sys.platform == "darwin" else 10**3)


@pytest.mark.parametrize(
    "query",
    [("sql", "FROM kwic('which')"), ("kwic", "wh*", "--sort", "right")],
    ids=["sql", "kwic"],
)
def test_a_search_does_not_hold_the_tokens_that_it_passes_over(query, demo_file):
    done, peak = with_peak_megabytes(*COLLDB, query[0], demo_file, *query[1:], "--threads", "2")
    assert done.returncode == 0, done.stderr
    assert peak < 650


PRINT_REFUSALS = """
import sys, colldb
for name in sys.argv[1:]:
    try:
        colldb.open(name)
    except colldb.DataError as error:
        print(error)
"""


def test_limits():
    for name, (make, _) in PAST_A_LIMIT.items():
        write(name, make())
    done, peak = with_peak_megabytes(sys.executable, "-c", PRINT_REFUSALS, *PAST_A_LIMIT)
    assert done.returncode == 0, done.stderr
    for name, said in zip(PAST_A_LIMIT, done.stdout.splitlines()[:-1], strict=True):
        assert name in said and PAST_A_LIMIT[name][1] in said
    assert peak < 1000
