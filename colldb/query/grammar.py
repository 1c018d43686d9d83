"""A sketch grammar: relations, each with the queries that find it."""

from dataclasses import dataclass, replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from colldb.errors import DataError, UsageError, unknown
from colldb.query.items import Spelling, parse_sequence, parse_word
from colldb.query.layers import has_annotation
from colldb.query.parsing import parse_cql_pattern
from colldb.query.plain import in_series, repeated, token_of
from colldb.query.tree import Query, Regex, labels_in, open_tokens, walk
from colldb.store.executor import SqlExecutor

FOLDER = Path(__file__).with_name("grammars")
MAX_PATTERNS = 60
LINK = "{}"  # in a relation's name, the word that is labelled Z

# The annotation that each one needs, and what it says of itself.
BUILT_IN = {
    "dependencies": ("heads", "dependencies"),
    "patterns": ("tags", "part-of-speech patterns"),
    "neighbours": (None, "left and right neighbours within a phrase"),
}
_PARTS = ("relation", "tags", "within")
_WITHIN = ("phrase", "sentence", "document")
_KEYS = {
    "name": str,
    "inverse": str,
    "patterns": list,
    "cql": bool,
    "first": str,
    "last": str,
    "languages": list,
    "not_languages": list,
}
_KINDS = {str: "text", list: "a list of texts", bool: "true or false"}

TagNames = dict[Spelling, tuple[Spelling, ...]]


class Rule(NamedTuple):
    name: str
    inverse: str | None
    query: Query
    # Of matches that differ only in this label, the one counts in which it comes first, or last.
    first: str | None
    last: str | None


@dataclass(frozen=True)
class SketchGrammar:
    name: str  # that of a built-in one, or else a path
    within: str
    rules: tuple[Rule, ...]

    @property
    def is_built_in(self) -> bool:
        return self.name in BUILT_IN

    @property
    def source(self) -> str:
        if self.is_built_in:
            return BUILT_IN[self.name][1]
        return f"the patterns in {Path(self.name).name}"

    @property
    def relations(self) -> list[str]:
        """Their names, in which the link is still open."""
        names = (name for rule in self.rules for name in (rule.name, rule.inverse))
        return list(dict.fromkeys(name for name in names if name))

    def is_dense(self, relation: str) -> bool:
        """Whether each token is a collocate in it just once, unless it stands at an edge."""
        queries = [r.query for r in self.rules for name in (r.name, r.inverse) if name == relation]
        return len(queries) == 1 and LINK not in relation and bool(open_tokens(queries[0]))

    def find(self, name: str) -> tuple[str, str | None] | None:
        """The relation that has a name in a sketch, and the word that is its link."""
        for spelt in (name, name.replace("...", "…")):
            if spelt in self.relations and LINK not in spelt:
                return spelt, None
            for relation in self.relations:
                if link := _link_in(spelt, relation):
                    return relation, link
        return None


def _link_in(name: str, relation: str) -> str | None:
    if LINK not in relation:
        return None
    start = relation.index(LINK)
    size = (len(name) - len(relation.replace(LINK, ""))) // relation.count(LINK)
    link = name[start : start + size]
    return link if relation.replace(LINK, link) == name else None


def grammar_of(
    executor: SqlExecutor, asked: str | PathLike[str] | None, *, strict: bool = True
) -> SketchGrammar:
    """By default, the first built-in one that the corpus allows. Without `strict`, it may have lost
    the annotation."""
    lang = executor.settings().get("lang")
    if asked is not None and asked not in BUILT_IN:
        if not Path(asked).is_file():
            raise unknown("grammar or file", asked, BUILT_IN)
        return _read(Path(asked), f"./{asked}" if str(asked) in BUILT_IN else str(asked), lang)
    usable = [
        name
        for name, (needs, _) in BUILT_IN.items()
        if needs is None or has_annotation(executor, needs)
    ]
    if strict and asked is not None and asked not in usable:
        raise UsageError(f"This corpus lacks the annotation for {asked}. It has {usable[0]}.")
    if asked is None and usable[0] == "dependencies" and not _has_known_relations(executor, lang):
        usable.pop(0)
    return _built_in(asked or usable[0], lang)


def _has_known_relations(executor: SqlExecutor, lang: str | None) -> bool:
    """A treebank may have labels of its own, as Prague's and Alpino's do."""
    known = "|".join(
        part.pattern
        for rule in _built_in("dependencies", lang).rules
        for part in walk(rule.query)
        if isinstance(part, Regex) and part.attribute.name == "deprel"
    )
    return bool(executor.facts("FROM labels WHERE regexp_full_match(label, $known)", known=known))


@cache
def _built_in(name: str, lang: str | None) -> SketchGrammar:
    return _read(FOLDER / f"{name}.toml", name, lang)


def _read(path: Path, name: str, lang: str | None) -> SketchGrammar:
    """With the rules that apply to a language."""
    import tomllib

    from colldb.readers.decoding import lines
    from colldb.readers.files import InputFile

    try:
        content = tomllib.loads("\n".join(lines(InputFile.at(path, "text"), "utf-8")))
        rules = _rules(content, lang)
        if (within := content.get("within", "phrase")) not in _WITHIN:
            raise unknown("value for `within`", within, _WITHIN)
    except (tomllib.TOMLDecodeError, UsageError) as error:
        raise DataError(f"{path}: {error}\nThe built-in grammars are models: {FOLDER}") from error
    if not 0 < len(rules) <= MAX_PATTERNS:
        raise DataError(
            f"{path} has {len(rules)} patterns for this corpus, and needs from 1 to {MAX_PATTERNS}."
        )
    return SketchGrammar(name, within, tuple(rules))


def _rules(content: dict[str, Any], lang: str | None) -> list[Rule]:
    names, relations = content.get("tags", {}), content.get("relation")
    if not isinstance(names, dict) or not isinstance(relations, list):
        raise UsageError("a grammar has [[relation]] entries, and may have a [tags] table.")
    if others := sorted(content.keys() - _PARTS):
        raise unknown("part of a grammar", others[0], _PARTS)
    tags = {Spelling((name,)): _tags(name, text) for name, text in names.items()}
    rules = []
    for number, entry in enumerate(relations, 1):
        what = f"relation {number}"
        _check(entry, what)
        own = [_rule(entry, pattern, tags, what) for pattern in entry["patterns"]]
        if lang in entry.get("languages", [lang]) and lang not in entry.get("not_languages", []):
            rules += own
    return rules


def _rule(entry: dict[str, Any], pattern: str, tags: TagNames, what: str) -> Rule:
    query = parse_cql_pattern(pattern, what) if entry.get("cql") else _of_items(pattern, tags, what)
    rule = Rule(entry["name"], entry.get("inverse"), query, entry.get("first"), entry.get("last"))
    marks = [label for label in "XYZ" if label in labels_in(query.root)]
    if any((LINK in name) != ("Z" in marks) for name in (rule.name, rule.inverse or rule.name)):
        raise UsageError(
            f"in {what}, {LINK} in the names stands for Z in {pattern!r}. Give both or neither."
        )
    if (rule.first and rule.last) or (rule.first or rule.last or "X") not in marks:
        raise UsageError(f"in {what}, either first or last takes one of {', '.join(marks)}.")
    return rule


def _of_items(pattern: str, tags: TagNames, what: str) -> Query:
    nodes = []
    for item in parse_sequence(pattern, what, marks="XYZ"):
        meant = tuple(tag for written in item.tags for tag in tags.get(written, [written]))
        nodes.append(repeated(token_of(replace(item, tags=meant)), item))
    return Query(in_series(nodes), pattern)


def _tags(name: str, text: object) -> tuple[Spelling, ...]:
    if not isinstance(text, str):
        raise UsageError(f'in [tags], {name} takes text, such as "NN*|NOUN".')
    return parse_word(f"/{text}", f"the tag {name}").tags or (Spelling(("", "")),)


def _check(entry: object, what: str) -> None:
    if not isinstance(entry, dict) or not {"name", "patterns"} <= entry.keys():
        raise UsageError(f"{what} needs a name and patterns.")
    for key, given in entry.items():
        if key not in _KEYS:
            raise unknown("key of a relation", key, _KEYS)
        texts = given if isinstance(given, list) else [given]
        are_texts = all(isinstance(text, str) and text.strip() for text in texts)
        if not isinstance(given, _KEYS[key]) or not (are_texts or isinstance(given, bool)):
            raise UsageError(f"in {what}, {key} takes {_KINDS[_KEYS[key]]}.")
