"""The manual's examples run, and show what they really print."""

import re
import runpy

import manual
import pytest
import typer.main
from helpers import ROOT

from colldb.cli.application import app

OTHER_PROGRAMS = "uv|pip|curl|spark-submit|pytest|playwright"


@pytest.mark.slow
@pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.name)
def test_page(page, demo_copy):
    assert manual.refreshed(page) == page.read_text("utf-8"), "run: uv run docs/manual.py"


@pytest.mark.slow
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


def test_the_reference_is_up_to_date():
    (page,) = (page for page in manual.PAGES if page.name == "cli.md")
    assert manual.refreshed(page) == page.read_text("utf-8"), "run: uv run docs/manual.py cli.md"


def test_each_flag_in_the_manual_exists():
    commands = typer.main.get_command(app)
    params = [param for each in (commands, *commands.commands.values()) for param in each.params]
    known = {flag for param in params for flag in (*param.opts, *param.secondary_opts)} | {"--help"}
    for page in manual.PAGES:
        # Other programs have flags of their own.
        text = re.sub(rf"\b(?:{OTHER_PROGRAMS}) (?!run colldb)[^`\n]*", "", page.read_text("utf-8"))
        assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text)) <= known, page.name
