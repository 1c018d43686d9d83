"""The manual's examples run, and show what they really print."""

import runpy

import manual
import pytest
from helpers import ROOT


@pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.name)
def test_page(page, demo_copy):
    assert manual.refreshed(page) == page.read_text("utf-8"), "run: uv run docs/manual.py"


@pytest.mark.parametrize(
    ("script", "printed"),
    [
        ("names_and_terms.py", "santo domingo"),
        ("textbook_tables.py", "information - 0.00 0.58 0.00 0.37 0.00"),
        ("words_as_arrows.py", "politique 0.83"),
    ],
)
def test_example(script, printed, demo_copy, capsys):
    runpy.run_path(ROOT / "examples" / script, run_name="__main__")
    assert printed in " ".join(capsys.readouterr().out.split())
