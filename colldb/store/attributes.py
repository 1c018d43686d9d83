"""The names of the token attributes that a database stores."""

import re
from collections.abc import Mapping, Sequence

from colldb.store.expressions import quoted, text_literal
from colldb.store.session import Session

STANDARD = ("cased_lemma", "upos", "xpos", "feats")
_SETTING = "attributes"


def stored(settings: Mapping[str, str]) -> list[str]:
    return settings[_SETTING].split(",") if _SETTING in settings else []


def further(settings: Mapping[str, str]) -> list[str]:
    """Those that came from a vertical file's further columns."""
    return [name for name in stored(settings) if name not in STANDARD]


def record(session: Session) -> bool:
    """Note which ones have a value now. Returns whether that has changed."""
    before = stored(session.settings())
    held = session.rows(
        "SELECT attribute FROM token_attributes GROUP BY attribute ORDER BY min(rowid)"
    )
    found = [name for (name,) in held]
    names = dict.fromkeys(name for name in (*STANDARD, *before, *found) if name in found)
    session.set(_SETTING, ",".join(names) or None)
    return list(names) != before


def written_into(code: str, names: Sequence[str]) -> str:
    """Fill in the comments of sql/public/tokens.sql, so that it joins only what is stored."""

    def repeated(found: re.Match[str]) -> str:
        return " ".join(
            found[2].format(n=number, name=quoted(name), text=text_literal(name))
            for number, name in enumerate(names)
            if found[1] == "stored" or name not in STANDARD
        )

    def value(found: re.Match[str]) -> str:
        return f"value_{names.index(found[1])}.term" if found[1] in names else "NULL::VARCHAR"

    code = re.sub(r"/\* the value of (\w+) \*/", value, code)
    return re.sub(r"/\* for each (stored|further) attribute: (.*?) \*/", repeated, code)
