"""The ways to read a metadata value, which is stored as text, as a number, a boolean or a date."""

from collections.abc import Mapping
from typing import NamedTuple

from colldb.store.expressions import text_literal

# The options that choose between two readings of the same values. Each is recorded as a setting.
CHOICES = ("date_order", "decimal_mark")

_SPACES = r" \x{A0}\x{202F}'"
_ISO_DAY = r"\d{4}[-/]\d\d?[-/]\d\d?"
_DAYS = {
    "dmy": ("%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%Y-%m-%d"),
    "mdy": ("%m/%d/%Y", "%m-%d-%Y", "%B %d, %Y", "%b %d, %Y", "%Y-%m-%d"),
}
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_MONTH = (
    "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    "|oct(ober)?|nov(ember)?|dec(ember)?)"
)
# How programs, spreadsheets and catalogues write that there is no value.
_MISSING = (
    r"(?i)[\[(<]?("
    r"[-‐‑‒–—―−.?_]+|\\N|0000-00-00|#(n/?a|nv|value!|div/0!|ref!|null!|num!|name\?)"
    r"|n[./]? ?[ad]\.?|s\. ?[ad]\.?|o\. ?[jd]\.?|k\. ?a\.?|nan|nat|null|none|nil|missing|unk"
    r"|unknown|undated|no date|not (available|applicable|known|given|stated|recorded)"
    r"|unbekannt|inconnue?|desconocid[oa]"
    r")[\])>]?"
)


class Reading(NamedTuple):
    """A way to read text as a type. `{}` stands for the text."""

    cast: str
    shape: str  # a regular expression
    choice: str = ""  # the value of one of CHOICES that asks for it

    @property
    def kind(self) -> str:
        return self.cast.rpartition(" AS ")[2].removesuffix(")")

    def of(self, entry: str) -> str:
        return self.cast.replace("{}", entry)

    def tried_on(self, entry: str) -> str:
        """As `of`, but NULL where that fails."""
        lenient = self.cast.replace("CAST(", "TRY_CAST(").replace("strptime", "try_strptime")
        return lenient.replace("{}", entry)

    def fits(self, entry: str) -> str:
        shape = text_literal(self.shape)
        return f"(regexp_full_match({entry}, {shape}) AND {self.tried_on(entry)} IS NOT NULL)"


def _number(mark: str, kind: str) -> Reading:
    point, groups = (".", "," + _SPACES) if mark == "point" else (",", "." + _SPACES)
    digits = (
        f"replace(regexp_replace({{}}, {text_literal(f'[{groups}]')}, '', 'g'), '{point}', '.')"
    )
    whole = rf"-?(0|[1-9]\d*|[1-9]\d{{0,2}}([{groups}]\d{{3}})+)"
    shape = whole + (rf"([{point}]\d+)?" if kind == "DOUBLE" else "")
    return Reading(f"CAST({digits} AS {kind})", shape, mark)


def _date(order: str, kind: str) -> Reading:
    times = _TIMES if kind == "TIMESTAMP" else ("",)
    layouts = [day + time for day in _DAYS[order] for time in times]
    shape = rf"(.*\D\d{{4}}|{_ISO_DAY})" + (r"( \d\d?:.*)?" if kind == "TIMESTAMP" else "")
    return Reading(f"CAST(strptime({{}}, {layouts}) AS {kind})", shape, order)


PLAIN_FRACTION = Reading(
    "CAST({} AS DOUBLE)", r"[-+]?(0|[1-9]\d{0,14})?(\.\d+)?([eE][-+]\d\d?)?", "point"
)
# Numbers and dates in any form, such as 007, 1,234, 3/4/99, 1999-03 and March 1999.
UNTYPED = Reading(
    "CAST({} AS VARCHAR)",
    rf"(?i)[-+]?\d([\d.,{_SPACES}]*\d)?|({_ISO_DAY}|\d\d?[-./]\d\d?[-./]\d\d(\d\d)?)(\D.*)?"
    r"|\d\d?/\d{4}|\d{4}-(0\d|1[012])"
    rf"|(\w+,? )?(\d\d?\D{{0,3}})?{_MONTH}\W+(\d.*)?\d\d(\W.*)?",
)
# The first that fits wins. No reading loses anything: 007 stays text.
_READINGS = [
    Reading("CAST({} AS BIGINT)", r"[-+]?(0|[1-9]\d*)"),
    Reading("CAST({} AS BOOLEAN)", "(?i)true|false"),
    Reading("CAST({} AS DATE)", _ISO_DAY + "([T ]00:00(:00)?)?"),
    Reading("CAST({} AS TIMESTAMP)", _ISO_DAY + r"([T ][\d:.]+(Z|[-+][\d:]+)?)?"),
    PLAIN_FRACTION,
    *(_number(mark, kind) for kind in ("BIGINT", "DOUBLE") for mark in ("point", "comma")),
    *(_date(order, kind) for kind in ("DATE", "TIMESTAMP") for order in _DAYS),
]


def chosen(settings: Mapping[str, str]) -> set[str]:
    return {settings[name] for name in CHOICES if name in settings}


def in_order(choices: set[str]) -> list[Reading]:
    """All readings. Those that the user has chosen go before their rivals."""
    return sorted(_READINGS, key=lambda reading: reading.choice not in {"", *choices})


def is_missing(entry: str) -> str:
    """SQL: whether a text says that there is no value, if it stands among numbers or dates."""
    return f"regexp_full_match({entry}, {text_literal(_MISSING)})"
