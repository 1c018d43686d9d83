"""The names of the token attributes that a database stores."""

from collections.abc import Mapping

from colldb.store.session import Session

STANDARD = ("cased_lemma", "upos", "xpos", "feats")
_SETTING = "attributes"


def stored(settings: Mapping[str, str]) -> list[str]:
    return settings[_SETTING].split(",") if _SETTING in settings else []


def further(settings: Mapping[str, str]) -> list[str]:
    """Those that came from a vertical file's further columns."""
    return [name for name in stored(settings) if name not in STANDARD]


def record(session: Session) -> bool:
    """Note which ones have a value now. Returns whether the further ones have changed."""
    before = further(session.settings())
    held = session.rows(
        "SELECT attribute FROM token_attributes GROUP BY attribute ORDER BY min(rowid)"
    )
    found = [name for (name,) in held]
    names = dict.fromkeys(name for name in (*STANDARD, *before, *found) if name in found)
    session.set(_SETTING, ",".join(names) or None)
    return further(session.settings()) != before
