"""What the manual points to exists: its links, their anchors, and the source paths that it names."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
# A path is written from the root, or from inside the package.
BASES = [ROOT, ROOT / "colldb"]
FOLDERS = {path.name for base in BASES for path in base.iterdir() if path.is_dir()}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text("utf-8"))


def links(page):
    without_code = re.sub(r"`[^`]*`", "", prose(page))
    return [link for link in re.findall(r"\]\(([^)]+)\)", without_code) if "://" not in link]


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_and_anchors_exist(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@each_page
def test_source_paths_exist(page):
    missing = []
    for word in re.findall(r"(?<![\w./-])[\w.][\w./-]*", page.read_text("utf-8")):
        path = word.rstrip(".")
        if "/" in path and (path.split("/")[0] in FOLDERS or path.endswith((".py", ".sql"))):
            bases = [*BASES, page.parent]
        elif re.fullmatch(r"\w+\.py", path):
            bases = [*BASES, ROOT / "benchmarks", ROOT / "examples", *(ROOT / "tests").glob("*/")]
        else:
            continue
        if not any((base / path).exists() for base in bases):
            missing.append(path)
    assert not missing


def test_the_readme_links_to_every_page():
    assert {ROOT / link.partition("#")[0] for link in links(PAGES[0])} >= set(PAGES[1:])


def test_each_measure_has_its_row():
    rows = "".join(re.findall(r"(?m)^\| [^|]+", prose(ROOT / "docs" / "counting.md")))
    measures = {path.stem for path in (ROOT / "sql" / "public" / "measures").glob("*.sql")}
    assert measures and measures <= set(re.findall(r"`(\w+)`", rows))
