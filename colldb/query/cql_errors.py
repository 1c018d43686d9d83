"""Plain words for the place where a text stops being CQL that colldb reads."""

import re
from collections.abc import Collection

from colldb.errors import flag

# Other tools' CQL: how it begins, and its name if that is not just what was written.
_UNSUPPORTED = [
    (r"(?:meet|union|MU|TAB|ws|term|swap|ccoll|cut|expand|sort|contains|matches|not)\b", None),
    (r"@", "the target marker @"),
    (r"!?==|[<>]=|->|~|#|\$\w+|/\w+(?=\[)", None),
]
_CURLY = re.compile("[“”„‟‘’‚‛«»]")
_BARE_VALUE = re.compile(r"""(?<![=<>])=\s*([^\s"'=\[\]&][^\s"\[\]&]{0,60}?)\s*[\]&]""")
_EXPECTED = {
    "LSQB": 'a token such as [lemma="go"]',
    "STRING": "a value in quotes",
    "ATTRIBUTE": "an attribute such as lemma",
    "IS": "=",
    "IS_NOT": "!=",
    "NUMBER": "a number",
    "COMMA": "a comma",
    "RBRACE": "}",
    "AMPERSAND": "&",
    "VBAR": "|",
    "RSQB": "]",
    "RPAR": ")",
    "$END": "the end of the query",
}


def unquoted(value: str) -> str:
    return f'put the value in quotes, as in "{value}"'


def explained(text: str, at: int, expected: Collection[str]) -> tuple[str, int]:
    """The problem and its place. `expected` names the terminals of cql.lark that could stand there."""
    before, rest = text[:at].rstrip(), text[at:]
    is_unclosed = re.match(r"""(["'])(?:\\.?|(?!\1)[^\\]|\1\1)*+\Z""", rest, re.DOTALL)
    if curly := (_CURLY.search(rest) if is_unclosed else _CURLY.match(rest)):
        problem = "this is a curly quote, as a word processor makes. Type a straight one, \" or '"
        return problem, at + curly.start()
    for bare in _BARE_VALUE.finditer(text):
        if bare.start(1) <= at <= bare.end(1) and not re.fullmatch(r"\w+\(.*\)", bare[1]):
            return unquoted(bare[1]), bare.start(1)
    if is_unclosed:
        return f"this quote is never closed. Inside quotes, \\{rest[0]} is the character itself", at
    if "KIND" in expected:
        return "expected a kind of region or a query, as in within s", at
    if name := _unsupported(rest):
        return f"{name} is not supported", at
    if rest.startswith("(") and "IS" in expected and (call := re.search(r"\w{1,40}$", before)):
        return f"the function {call[0]}() is not supported", call.start()
    if rest.startswith("(") and before.endswith(":"):
        return "a label on a group is not supported. Put it on one token", at
    if rest.startswith("?") and before.endswith(("*", "+", "?", "}")):
        return (
            "a lazy repeat is not supported. "
            f"{flag('matching', 'standard')} takes the shortest match",
            at,
        )
    return f"expected {_listed(expected)}", at


def _unsupported(rest: str) -> str | None:
    if re.match(r"<\s*/?\s*\w[^<>]*>", rest):  # supported, in another place
        return None
    for start, name in _UNSUPPORTED:
        if found := re.match(start, rest):
            return name or " ".join(found[0].split())
    return None


def _listed(expected: Collection[str]) -> str:
    names = set(expected)
    if "LSQB" in names and names & {"$END", "RPAR"}:
        names -= {"STRING", "AMPERSAND", "VBAR"}
    *others, last = [words for name, words in _EXPECTED.items() if name in names] or ["no more"]
    return f"{', '.join(others)} or {last}" if others else last
