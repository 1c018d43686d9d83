"""A sketch grammar: relations, each with the patterns that find it."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from colldb.errors import DataError, UsageError, unknown
from colldb.ingest.readers.decoding import lines
from colldb.ingest.readers.files import InputFile
from colldb.query.items import Item, Spelling, parse_sequence, parse_word

BUILT_IN = Path(__file__).with_name("sketch_grammar.toml")
MAX_PATTERNS = 60
_PARTS = ("relation", "tags")
_KEYS = {"name": str, "inverse": str, "patterns": list, "languages": list, "not_languages": list}


class Rule(NamedTuple):
    name: str
    inverse: str | None
    items: list[Item]


NEIGHBOURS = [Rule("words after", "words before", parse_sequence("X Y", "", marks="XY"))]


def read(path: Path, lang: str | None) -> list[Rule]:
    """The rules that apply to a language."""
    try:
        content = tomllib.loads("\n".join(lines(InputFile.at(path, "text"), "utf-8")))
        rules = _rules(content, lang)
    except (tomllib.TOMLDecodeError, UsageError) as error:
        raise DataError(f"{path}: {error}\nThe built-in grammar is a model: {BUILT_IN}") from error
    if not 0 < len(rules) <= MAX_PATTERNS:
        raise DataError(
            f"{path} has {len(rules)} patterns for this corpus, and needs from 1 to {MAX_PATTERNS}."
        )
    return rules


def _rules(content: dict[str, Any], lang: str | None) -> list[Rule]:
    names, relations = content.get("tags", {}), content.get("relation")
    if not isinstance(names, dict) or not isinstance(relations, list):
        raise UsageError("a grammar has [[relation]] entries, and may have a [tags] table.")
    for key in sorted(content.keys() - _PARTS):
        raise unknown("part of a grammar", key, _PARTS)
    tags = {Spelling((name,)): _tags(name, text) for name, text in names.items()}
    rules = []
    for number, entry in enumerate(relations, 1):
        _check(entry, number)
        name, inverse = entry["name"], entry.get("inverse")
        applies = lang in entry.get("languages", [lang])
        for pattern in entry["patterns"]:
            items = parse_sequence(pattern, f"relation {number}", marks="XYZ")
            has_link = any(item.mark == "Z" for item in items)
            if any(("{}" in text) != has_link for text in (name, inverse or name)):
                raise UsageError(
                    f"in relation {number}, {{}} in the names stands for Z in {pattern!r}. "
                    "Give both or neither."
                )
            items = [
                replace(item, tags=tuple(t for tag in item.tags for t in tags.get(tag, [tag])))
                for item in items
            ]
            if applies and lang not in entry.get("not_languages", []):
                rules.append(Rule(name, inverse, items))
    return rules


def _tags(name: str, text: object) -> tuple[Spelling, ...]:
    if not isinstance(text, str):
        raise UsageError(f'in [tags], {name} takes text, such as "NN*|NOUN".')
    return parse_word(f"/{text}", f"the tag {name}").tags or (Spelling(("", "")),)


def _check(entry: object, number: int) -> None:
    if not isinstance(entry, dict) or not {"name", "patterns"} <= entry.keys():
        raise UsageError(f"relation {number} needs a name and patterns.")
    for key, given in entry.items():
        if key not in _KEYS:
            raise unknown("key of a relation", key, _KEYS)
        texts = given if isinstance(given, list) else [given]
        if not isinstance(given, _KEYS[key]) or not all(
            isinstance(text, str) and text.strip() for text in texts
        ):
            kind = "text" if _KEYS[key] is str else "a list of texts"
            raise UsageError(f"in relation {number}, {key} takes {kind}.")
