"""The parser of CQL, the Corpus Query Language of CQP and Sketch Engine. cql.lark is its grammar."""

import re
from dataclasses import astuple
from functools import cache
from typing import TYPE_CHECKING, Any

from colldb.errors import UsageError
from colldb.query import alternatives, tree
from colldb.query.cql_errors import explained, unquoted
from colldb.query.mistakes import check_is_text, mistake

if TYPE_CHECKING:
    from lark import Lark

MAX_CHARACTERS = 20_000
MAX_DEPTH = 40  # of groups, repeats and conditions inside one another
MAX_HEADS = 10  # in head.head.lemma
MAX_REPEAT = 10_000
LAYERS = {"word": "form", "lc": "word", "lemma": "cased_lemma", "lemma_lc": "lemma"}

_TAG = re.compile(r"(?s)<\s*/?\s*([\w.:-]+)(.*?)/?\s*>$")
_IN_SENTENCE = tree.Filter(tree.Regions("s"), is_within=True, is_negated=False)
_MARKS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_RESERVED = ("head", "dependent", "match", "matchend", "target", "keyword", "_")
_LOOKS_LIKE_CQL = re.compile(
    r"""\[[\s(!]*+[\w.]++\s*!?=\s*(?:["'“‘\[]|\w[\w.*+?']*+\s*[:&|\]])"""  # [lemma="go"]
    r"""|(?:^|[\s"':])\[\](?:[\s?*+{"']|$)"""  # []
    r"""|"\s*%[cdl]{1,3}\b"""  # "the"%c
    r"""|^\s*(?:"[^"\s]+"\s+)+"[^"\s]+"\s*$"""  # "of" "the"
    r"""|<\w+(?:\s+[\w.]+\s*!?=\s*"[^"]*"\s*/?|\s*/)>"""  # <name type="LOC">, <p/>
)

# A node of Lark's parse tree, or a piece of the text that knows its place.
Parsed = Any


def looks_like_cql(text: str) -> bool:
    return bool(_LOOKS_LIKE_CQL.search(text[:500]))


def parse(text: str, what: str = "QUERY") -> tree.Query:
    check_is_text(text, what)
    if len(text) > MAX_CHARACTERS:
        raise mistake(text, what, f"the limit is {MAX_CHARACTERS:,} characters", MAX_CHARACTERS)
    return _Builder(text, what).query(_parsed(text, what))


@cache
def _parser(start: str) -> "Lark":
    from lark import Lark

    return Lark.open("cql.lark", __file__, parser="lalr", start=start, propagate_positions=True)


def _parsed(text: str, what: str, start: str = "query", part: slice = slice(0, None)) -> Parsed:
    """A `part` of the text, with the places that it has in the whole."""
    from lark import UnexpectedInput

    shown = " " * part.start + text[part]
    try:
        return _parser(start).parse(shown)
    except UnexpectedInput as error:
        is_end = getattr(getattr(error, "token", None), "type", None) == "$END"
        at = len(shown.rstrip()) if is_end else error.pos_in_stream or 0
        raise mistake(
            text, what, *explained(text, at, _expected_after(start, shown[:at]))
        ) from None


def _expected_after(start: str, text: str) -> set[str]:
    """Read afresh, since a parser that has met a mistake may already have closed a condition."""
    reading = _parser(start).parse_interactive(text)
    reading.exhaust_lexer()
    return reading.accepts()  # type: ignore[no-untyped-call]


class _Builder:
    """Makes a query tree of a parse tree, and refuses what the grammar alone lets through."""

    def __init__(self, text: str, what: str) -> None:
        self.text, self.what = text, what
        self.placed: set[str] = set()  # the labels so far in this alternative
        self.used: list[tuple[str, int]] = []  # each a.lemma: its label, and its place
        self.negations = 0
        self.is_constraint = self.is_in_tag = False

    def mistake(self, problem: str, at: int) -> UsageError:
        return mistake(self.text, self.what, problem, at)

    def query(self, parsed: Parsed) -> tree.Query:
        self.check_depth(parsed)
        body, constraint, filters = parsed.children
        root = self.node(body)
        if not _takes_a_token(root):
            raise self.mistake("it must match at least one token", body.meta.start_pos)
        limits = self.filters(filters)
        self.is_constraint = True
        condition = None if constraint is None else self.condition(constraint)
        self.check_labels()
        return self.filtered(root, limits, condition)

    def filtered(
        self, root: tree.Node, filters: list[tree.Filter], constraint: tree.Condition | None = None
    ) -> tree.Query:
        if isinstance(root, tree.Whole) and isinstance(inner := root.source, tree.Query):
            root, filters = (
                inner.root,
                [*inner.filters, *filters, *[_IN_SENTENCE] * inner.within_sentence],
            )
        others = tuple(each for each in filters if each != _IN_SENTENCE)
        return tree.Query(root, self.text, constraint, _IN_SENTENCE in filters, others)

    def filters(self, parsed: Parsed) -> list[tree.Filter]:
        found = []
        for relation, other in (each.children for each in parsed.children):
            source = tree.Regions(str(other)) if isinstance(other, str) else self.source(other)
            found.append(tree.Filter(source, relation.endswith("within"), relation.startswith("!")))
        return found

    def source(self, parsed: Parsed, filters: Parsed = None) -> tree.Regions | tree.Query:
        """A query within this one. Its labels are its own."""
        inner = _Builder(self.text, self.what)
        root = inner.node(parsed)
        if not _takes_a_token(root):
            raise self.mistake("it must match at least one token", parsed.meta.start_pos)
        if filters is not None and inner.placed:
            problem = "a label cannot stand in brackets with within or containing. Leave those out"
            raise self.mistake(problem, parsed.meta.start_pos)
        inner.check_labels()
        if filters is None and isinstance(root, tree.Whole):
            return root.source
        return self.filtered(root, [] if filters is None else inner.filters(filters))

    def regions(self, tag: Parsed) -> tree.Regions:
        found = _TAG.match(tag)
        assert found is not None
        if not found[2].strip():
            return tree.Regions(found[1])
        inside = slice(*(tag.start_pos + at for at in found.span(2)))
        parsed = _parsed(self.text, self.what, "described", inside)
        self.check_depth(parsed)
        self.is_in_tag = True
        conditions = tuple(map(self.condition, parsed.children))
        self.is_in_tag = False
        return tree.Regions(found[1], tree.And(conditions))

    def check_labels(self) -> None:
        for label, at in self.used:
            if label not in self.placed:
                raise self.mistake(f"no token has the label {label}, as {label}:[] would", at)

    def check_depth(self, parsed: Parsed) -> None:
        level = [parsed]
        for _ in range(MAX_DEPTH):
            level = [child for each in level for child in each.children if hasattr(child, "data")]
        if level:
            problem = f"the limit is {MAX_DEPTH} levels of groups, repeats and conditions"
            raise self.mistake(problem, level[0].meta.start_pos)

    def alternatives(self, parts: list[Parsed], build: Any) -> tuple[Any, ...]:
        """Each may place the same labels as the others."""
        before, after, built = self.placed, set[str](), []
        for part in parts:
            self.placed = set(before)
            built.append(build(part))
            after |= self.placed
        self.placed = after
        return tuple(built)

    def node(self, parsed: Parsed) -> tree.Node:
        parts = parsed.children
        match parsed.data:
            case "choice":
                return alternatives.choice(self.alternatives(parts, self.node))
            case "series":
                return tree.Series(tuple(self.node(part) for part in parts))
            case "repeat":
                return tree.Repeat(self.node(parts[0]), *self.count(parts[1]))
            case "edge":
                regions, is_start = self.regions(parts[0]), not re.match(r"<\s*/", parts[0])
                if regions == tree.Regions("s"):
                    return tree.SentenceEdge(is_start)
                return tree.RegionEdge(regions, is_start)
            case "whole":
                return tree.Whole(self.regions(parts[0]))
            case "group":
                return tree.Whole(self.source(*parts)) if parts[1].children else self.node(parts[0])
        return self.token(parsed)

    def count(self, parsed: Parsed) -> tuple[int, int | None]:
        if isinstance(parsed, str):
            return _MARKS[str(parsed)]
        brace, low, comma, high = parsed.children
        if low is None and high is None:
            raise self.mistake("expected a number, as in {2}, {1,3} or {2,}", brace.end_pos)
        least = 0 if low is None else self.number(low)
        if comma is None:
            return least, least
        if high is None:
            return least, None
        if self.number(high) < least:
            raise self.mistake("in {m,n}, n is at least m", high.start_pos)
        return least, self.number(high)

    def number(self, digits: Parsed) -> int:
        if len(digits) > 9 or int(digits) > MAX_REPEAT:
            problem = f"the limit is {MAX_REPEAT:,} repeats. For any number, write * or +"
            raise self.mistake(problem, digits.start_pos)
        return int(digits)

    def token(self, parsed: Parsed) -> tree.Token:
        label, body = parsed.children
        name = None if label is None else self.label(label)
        if body.data == "value":
            return tree.Token(self.regex(tree.Attribute(LAYERS["word"]), body), name)
        (inside,) = body.children
        return tree.Token(None if inside is None else self.condition(inside), name)

    def label(self, label: Parsed) -> str:
        name, at = str(label), label.start_pos
        if name in _RESERVED:
            raise self.mistake(f"{name} cannot be a label. Choose another name", at)
        if name in self.placed:
            raise self.mistake(f"the label {name} is here twice", at)
        if self.negations:
            raise self.mistake("a label cannot stand under ! or !=, as no token is found there", at)
        self.placed.add(name)
        return name

    def condition(self, parsed: Parsed) -> tree.Condition:
        parts = parsed.children
        match parsed.data:
            case "any_of":
                return alternatives.any_of(self.alternatives(parts, self.condition))
            case "all_of":
                return alternatives.all_of(self.condition(part) for part in parts)
            case "negation":
                return self.negated(self.condition, parts[1])
        if self.is_in_tag:
            return self.valued(parsed)
        if parsed.data == "comparison":
            return self.comparison(parsed)
        return self.negated(self.link, parsed) if parts[1].type == "IS_NOT" else self.link(parsed)

    def valued(self, parsed: Parsed) -> tree.Condition:
        name, operator, value = parsed.children
        if getattr(value, "data", None) != "value":
            raise self.mistake(
                unquoted(value if isinstance(value, str) else "..."), operator.end_pos
            )
        _, *how = astuple(self.regex(tree.Attribute(name), value))
        condition = tree.Valued(str(name), *how)
        return tree.Not(condition) if operator.type == "IS_NOT" else condition

    def negated(self, build: Any, parsed: Parsed) -> tree.Not:
        self.negations += 1
        condition = build(parsed)
        self.negations -= 1
        return tree.Not(condition)

    def link(self, parsed: Parsed) -> tree.Condition:
        name, _, token = parsed.children
        if self.is_constraint:
            raise self.mistake(f"{name}= belongs inside a token's brackets", name.start_pos)
        if token.children[0] is None and token.children[1].data == "value":
            problem = f'expected a token in brackets, as in {name}=[lemma="go"]'
            raise self.mistake(problem, token.meta.start_pos)
        return tree.Head(self.token(token)) if name == "head" else tree.Dependent(self.token(token))

    def comparison(self, parsed: Parsed) -> tree.Condition:
        """As in CQP, neither = nor != holds of a label that no token has."""
        left, operator, right = parsed.children
        sides = [self.attribute(side) for side in (left, right) if isinstance(side, str)]
        condition: tree.Condition
        condition = tree.Same(*sides) if len(sides) == 2 else self.regex(sides[0], right)
        if operator.type == "IS_NOT":
            condition = tree.Not(condition)
        placed = [tree.Placed(side.label) for side in sides if side.label]
        return tree.And((*placed, condition)) if placed else condition

    def attribute(self, written: Parsed) -> tree.Attribute:
        *steps, name = written.split(".")
        at, label = written.start_pos, None
        if "dependent" in steps:
            problem = f'a token may have several dependents, so write dependent=[{name}="..."]'
            raise self.mistake(problem, at)
        if steps and steps[0] != "head":
            label = steps.pop(0)
            if label in _RESERVED:
                raise self.mistake(f"{label}.{name} is not supported. Give the token a label", at)
            self.used.append((label, at))
        if set(steps) - {"head"} or name in ("head", "dependent"):
            raise self.mistake("expected an attribute such as lemma, a.lemma or head.lemma", at)
        if len(steps) > MAX_HEADS:
            raise self.mistake(f"the limit is {MAX_HEADS} steps from head to head", at)
        if self.is_constraint and label is None:
            raise self.mistake("expected a label and its attribute, such as a.lemma", at)
        return tree.Attribute(LAYERS.get(name, name), label, heads=len(steps))

    def regex(self, attribute: tree.Attribute, parsed: Parsed) -> tree.Regex:
        string, *flags = parsed.children
        for flag in flags:
            if set(flag) - set("%cdl"):
                raise self.mistake("expected %c, %d or %l, or several as in %cd", flag.start_pos)
        letters = "".join(flags)
        pattern = _unquoted(str(string), is_literal="l" in letters)
        return tree.Regex(attribute, pattern, "c" in letters, "d" in letters, "l" in letters)


def _unquoted(string: str, *, is_literal: bool) -> str:
    """A quote is written twice or after a backslash. Other escapes are the regular expression's."""
    quote = string[0]
    plain = {quote * 2: quote, '\\"': '"', "\\'": "'"}
    if is_literal:
        plain["\\\\"] = "\\"
    return re.sub(rf"(?s)\\.|{quote}{quote}", lambda m: plain.get(m[0], m[0]), string[1:-1])


def _takes_a_token(node: tree.Node) -> bool:
    if isinstance(node, tree.Series | tree.Choice):
        return any(_takes_a_token(part) for part in node.parts)
    if isinstance(node, tree.Repeat):
        return node.most != 0 and _takes_a_token(node.part)
    return isinstance(node, tree.Token | tree.Whole)


def layer_name(attribute: str) -> str:
    """An attribute of CQL as --layer names it."""
    return LAYERS.get(attribute, attribute)
