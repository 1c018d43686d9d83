"""The help's panels, and its examples, which take the quick tests through every command."""

import re
import shlex
import shutil

import pytest
import typer.main
from helpers import write
from rich.text import Text
from service import serving

import colldb
from colldb import demo
from colldb.cli.application import app

COMMANDS = typer.main.get_command(app).commands
SPEECHES = {
    "1790-Washington-1.txt": "The civil war and the just peace of the union. " * 20,
    "1950-Truman-1.txt": "The cold war and the world peace of the free nations. " * 20,
}


@pytest.fixture(scope="module")
def small_demo(tmp_path_factory):
    """The demo's names and columns, with far less text."""
    folder = tmp_path_factory.mktemp("help")
    for name, text in SPEECHES.items():
        write(folder / "speeches" / name, text)
    years = write(folder / "m.csv", "file,year\n" + "".join(f"{n},{n[:4]}\n" for n in SPEECHES))
    write(folder / "codes.csv", "document,position,length,use\n1950-Truman-1.txt,3,1,figurative\n")
    write(folder / "gold.txt", "cold war\ncivil war\n")
    write(
        folder / "memory.po", 'msgid ""\nmsgstr "Language: fr"\n\nmsgid "mask"\nmsgstr "masque"\n'
    )
    colldb.load(folder / demo.DATABASE, folder / "speeches", metadata=years)
    return folder


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example_that_runs(name, cli, small_demo, request):
    (example,) = re.findall(rf"Example: colldb ({name}\b.*)", cli([name, "--help"]).out)
    assert COMMANDS[name].help.endswith(example.strip()), "it must fit on one line"
    if name == "demo":
        request.getfixturevalue("demo_copy")  # so this is the command's second run
        shown = " ".join(cli(example).out.split())
        assert "--stopwords en --min-freq 5" in shown and "great britain" in shown
        return
    shutil.copytree(small_demo, ".", dirs_exist_ok=True)
    if name == "serve":
        with serving(*shlex.split(example)[1:]) as service:
            assert service.get("words").status_code == 200
    else:
        done = cli(example)
        assert done.out or done.err


def panels(shown):
    return re.findall(r"(?m)^\W─ ([^─]+) ─", shown)


def test_the_common_commands_and_options_come_first(cli):
    program, command = cli("--help").out, cli("collocates --help").out
    assert panels(program)[:2] == ["Options", "Start here"]
    assert program.index("collocates") < program.index("ngrams") < program.index("upgrade")
    assert panels(command) == [
        *("Arguments", "Options", "What to count", "What to keep", "How to rank", "Output", "Input")
    ]
    assert command.index("--window") < command.index("--stopwords  ") < command.index("--layer")


def test_no_help_is_taken_for_markup():
    for command in COMMANDS.values():
        for text in (command.help, *(param.help for param in command.params)):
            assert Text.from_markup(text).plain == text
