"""A plain command line is read without typer, and must mean the same."""

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st

from colldb.cli import plain
from colldb.cli.application import app
from colldb.cli.binding import COMMANDS, flags_of
from colldb.options import plain_type

BY_TYPER = typer.main.get_command(app).commands
ODD = [
    "",
    "-",
    "--",
    "-h",
    "-5",
    "--top=3",
    "1_0",
    "٣",
    "1.0",
    "1e3",
    "nan",
    " a ",
    "a\nb",
    "\udcff",
]


def by_typer(name, words):
    found = BY_TYPER[name].make_context(name, list(words)).params
    return {key: None if value in ([], ()) else value for key, value in found.items()}


@pytest.mark.parametrize("name", COMMANDS)
def test_each_option_means_what_it_does_to_typer(name):
    command, values = COMMANDS[name], {bool: [], int: ["07"], float: ["0.5"], str: ["é x"]}
    few = [argument.name for argument in command.arguments if argument.default is argument.empty]
    words = [argument.name for argument in command.arguments]
    for option, field in command.options.items():
        if plain_type(field) in values:
            words += [flags_of(option)[-1], *values[plain_type(field)]]
    assert plain.values(command, few) == by_typer(name, few)
    assert plain.values(command, words) == by_typer(name, words)


@given(
    st.sampled_from(["collocates", "load", "kwic"]),
    st.lists(
        st.sampled_from([*ODD, *["a", "3", "--top", "--alpha", "--lang", "--cql"] * 5]), max_size=5
    ),
)
def test_any_words_mean_the_same_or_are_left_to_typer(name, words):
    found = plain.values(COMMANDS[name], ["db", *words])
    assert found is None or found == by_typer(name, ["db", *words])
