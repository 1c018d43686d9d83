"""Loading a large translation memory, beside loading its text as plain files.

uv run benchmarks/memories.py MEMORY.tmx FOLDER [UNITS]

The large memory is made in FOLDER from a real one's units, in two languages. Each new unit joins the
start of one to the end of another, so that few are alike. It has an id, a date, an author and a
property, as a CAT tool's has. The plain files hold the same text of both languages, a unit a line.
"""

import random
import sys
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from harness import COLLDB, Run, compare, describe_machine, process

LANG = "{http://www.w3.org/XML/1998/namespace}lang"
UNITS_A_FILE = 10_000


def halves(memory: Path) -> list[dict[str, tuple[str, str]]]:
    found = []
    for unit in ElementTree.parse(memory).iter("tu"):
        words = {side.get(LANG): side.findtext("seg").split() for side in unit.iter("tuv")}
        found.append(
            {c: (" ".join(w[: len(w) // 2]), " ".join(w[len(w) // 2 :])) for c, w in words.items()}
        )
    return found


def make(real: Path, memory: Path, plain: Path, size: int) -> None:
    units, choose = halves(real), random.Random(1).choice
    plain.mkdir(parents=True, exist_ok=True)
    with memory.open("w", encoding="utf-8") as tmx:
        tmx.write(f'<tmx version="1.4"><header srclang="{next(iter(units[0]))}"/><body>\n')
        for first in range(0, size, UNITS_A_FILE):
            lines = {code: [] for code in units[0]}
            for n in range(first, min(first + UNITS_A_FILE, size)):
                date = f"20{n % 25:02}{n % 12 + 1:02}{n % 28 + 1:02}T12{n % 59:02}{n % 53:02}Z"
                tmx.write(
                    f'<tu tuid="{n + 1}" creationdate="{date}" creationid="user{n % 20}">\n'
                    f'<prop type="client">client{n % 50}</prop>\n'
                )
                start, end = choose(units), choose(units)
                for code, own in lines.items():
                    own.append(f"{start[code][0]} {end[code][1]}")
                    tmx.write(f'<tuv xml:lang="{code}"><seg>{escape(own[-1])}</seg></tuv>\n')
                tmx.write("</tu>\n")
            for code, own in lines.items():
                (plain / f"{code}-{first:08}.txt").write_text("\n".join(own), encoding="utf-8")
        tmx.write("</body></tmx>\n")


def load(source: Path) -> Run:
    database = source.with_suffix(".duckdb")
    database.unlink(missing_ok=True)
    return process([*COLLDB, "load", database, source])


if __name__ == "__main__":
    folder, size = Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 1_000_000
    memory, plain = folder / f"memory-{size}.tmx", folder / f"plain-{size}"
    if not memory.exists():
        make(Path(sys.argv[1]), memory, plain, size)
    describe_machine()
    runs = {"its text as plain files": load(plain), "the memory": load(memory)}
    compare(f"Loading {size:,} units", runs)
    print("CPU seconds:", ", ".join(f"{run.cpu_seconds:.1f}" for run in runs.values()))
