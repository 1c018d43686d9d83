"""Tells of broken words outside PDFs, which are joined only on request. To cost a load next to
nothing, this looks only at the start of each piece, and at a small share of a large input."""

import re

from colldb.errors import flag
from colldb.runtime.progress import notice, some

_LOOKED_AT = 16_000
_ALWAYS_SEARCHED, _SHARE_SEARCHED = 500_000, 0.03  # characters
_LEAST = 3
_BROKEN = re.compile(r"[-\xad¬](?<=[^\W\d_]{2}.) ?\r?\n[ \t]*([^\W\d_])")


class BrokenWords:
    def __init__(self) -> None:
        self._sources: dict[str, None] = {}
        self._read = self._searched = 0

    def look(self, source: str | None, text: str) -> None:
        self._read += len(text)
        if self._searched > _ALWAYS_SEARCHED + self._read * _SHARE_SEARCHED:
            return
        start = text[:_LOOKED_AT]
        self._searched += len(start)
        # Text that is only wrapped has a compound's hyphen at the end of a line now and then.
        if sum(map(str.islower, _BROKEN.findall(start))) >= max(_LEAST, start.count("\n") / 16):
            self._sources[source or "the texts"] = None

    def report(self, is_append: bool) -> None:
        if self._sources:
            advice = (
                f"Many words are broken at a line's end in {some(list(self._sources))}. To join "
                f"them, give {flag('clean', 'hyphens')}."
            )
            notice(in_a_new_database(advice) if is_append else advice)


def in_a_new_database(advice: str) -> str:
    return f"{advice} That takes a new database, as all its text must be alike."
