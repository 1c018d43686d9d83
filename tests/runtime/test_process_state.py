"""As a library colldb leaves its process alone, and as a program it does not depend on it."""

import os
import re
import subprocess
import sys
import zipfile

import openpyxl
import pytest
from helpers import COLLDB, ROOT, write
from service import serving

import colldb

pytestmark = pytest.mark.slow  # each starts a process


def write_workbook(text):
    """One with no default style, of which openpyxl warns."""
    book = openpyxl.Workbook()
    book.active.append(["text"])
    book.active.append([text])
    book.save("styled.xlsx")
    with zipfile.ZipFile("styled.xlsx") as old, zipfile.ZipFile("plain.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"<cellStyles.*</cellStyles>", b"", old.read(name)))
    with pytest.warns(UserWarning, match="no default style"):
        openpyxl.load_workbook("plain.xlsx")


@pytest.mark.parametrize("csv_limit", [10, 2**31 - 1])
def test_the_state_of_the_process_stays(csv_limit):
    write("long.csv", "id,text\n1," + "strong tea " * 20_000 + "\n")
    write_workbook("weak tea")
    command = [sys.executable, ROOT / "tests" / "guest.py", str(csv_limit)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "20001\n"), done.stderr


def test_the_command_line_shows_no_warnings_of_libraries():
    write_workbook("tea \u210a tea \u0378 tea हिन्दी")
    line = r"plot bars plain.xlsx tea -o tea.png --token-pattern \S+ --keep-punctuation"
    done = subprocess.run([*COLLDB, *line.split()], capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and "No installed font has" in done.stderr, done.stderr
    assert not re.search("Warning|findfont|Glyph", done.stderr), done.stderr


def test_the_pages_media_types_do_not_come_from_the_system():
    """The Windows registry often has wrong ones."""
    expected = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
    expected[".svg"] = "image/svg+xml"
    wrong = [f"mimetypes.add_type('text/plain', {suffix!r})" for suffix in expected]
    site = write("site/sitecustomize.py", "\n".join(["import mimetypes", *wrong])).parent
    paths = os.pathsep.join([str(site.absolute()), str(ROOT)])
    colldb.load("c.duckdb", texts=["strong tea"])
    page = ROOT / "colldb" / "web" / "page"
    with serving("c.duckdb", env=os.environ | {"PYTHONPATH": paths}) as service:
        assert service.client.get("").headers["content-type"].startswith("text/html")
        for file in page.rglob("*.*"):
            answer = service.client.get(f"page/{file.relative_to(page).as_posix()}")
            assert answer.content == file.read_bytes()
            assert answer.headers["content-type"].partition(";")[0] == expected[file.suffix]
        assert service.client.get("page/absent.js").status_code == 404
