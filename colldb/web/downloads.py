"""The names of the files that the service sends."""

import regex

from colldb.web.calls import Call

_MOST_CHARACTERS = 40  # of each part
_OPERATORS = {  # each before any that it starts with
    "<>": "not",
    ">=": "from",
    "<=": "to",
    ">": "above",
    "<": "below",
    "!=": "not",
}
_PIECE = regex.compile("|".join([*_OPERATORS, r"[\p{L}\p{M}\p{N}]+"]))
# "All but": NOT (x) OR (x) IS NULL, as the page writes it.
_ALL_BUT = regex.compile(r"(?s)NOT \((.*)\) OR \(\1\) IS NULL")


def _in_words(text: object) -> str:
    words = (_OPERATORS.get(piece, piece) for piece in _PIECE.findall(str(text)))
    return "-".join(words)[:_MOST_CHARACTERS].rstrip("-")


def _side(condition: str) -> str:
    excepted = _ALL_BUT.fullmatch(condition)
    return _in_words(f"all but {excepted[1]}" if excepted else condition)


def file_stem(call: Call) -> str:
    """The command, what it is about, and both sides of a comparison:
    compare-war-year-from-1945-vs-the-rest."""
    given = call.options
    named = given.get("rows") or given.get("query", "")
    subjects = [] if call.name in ("sql", "evaluate") else [*call.arguments, named]
    parts = [call.name, *map(_in_words, subjects)]
    if "a" in given:
        parts += [_side(given["a"]), "vs", _side(given.get("b", "the rest"))]
    if "versus" in given:
        parts += ["vs", _in_words(given["versus"])]
    if "across" in given:
        parts += ["across", _in_words(given["across"])]
    return "-".join(filter(None, parts))
