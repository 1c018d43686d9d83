"""The date and time that start a message in WhatsApp's exports, as each phone's locale has them."""

import re
from collections.abc import Sequence
from datetime import date

DIRECTION_MARKS = "\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
_GAP = rf"[\s{DIRECTION_MARKS}]"
_BETWEEN = rf"[{DIRECTION_MARKS}]?(?:[/-]|\. ?)[{DIRECTION_MARKS}]?"
_DATE = rf"(?P<date>\d{{1,4}}{_BETWEEN}\d\d?{_BETWEEN}R?\d{{1,4}}(?: BE)?)(?:\s?[гр]?\.)?"
_PERIOD = r"[^\d\s\]:,،–-][^\d\]:,،–-]{0,17}?"  # "PM", "in the morning", or just "à" or "klo"
_TIME = (
    rf"(?:(?P<before>{_PERIOD})\s?)?(?P<hour>\d\d?)(?:[:.]|\s?h\s?)(?P<minute>\d\d)"
    rf"(?:[:.](?P<second>\d\d))?(?:\s?(?P<after>{_PERIOD}))?"
)
_BOTH = rf"{_DATE}[,،]?{_GAP}++{_TIME}"
_ANDROID = re.compile(rf"{_GAP}*+{_BOTH}\s[-–](?:\s|$)")
STYLES = (
    _ANDROID,
    re.compile(rf"{_GAP}*+\[{_GAP}*+{_BOTH}\]\s?"),  # iPhone
    re.compile(rf"{_GAP}*+{_BOTH}:\s"),  # older iPhones
    re.compile(rf"{_GAP}*+\[{_TIME},\s{_DATE}\]\s?"),  # copied from WhatsApp Web
)

# Without their dots and spaces.
_MORNING = set(
    "am vorm morgens vormittags fm ap öö ص πμ дп 上午 凌晨 清晨 早上 午前 오전 inthemorning damanhã "
    "damadrugada delamañana delamadrugada".split()
)
_AFTERNOON = set(
    "pm nachm nachmittags abends em ip ös م μμ пп 下午 傍晚 晚上 午後 오후 intheafternoon "
    "intheevening noon datarde delatarde".split()
)
_NIGHT = set("atnight midnight nachts danoite delanoche".split())
_NOON = set("mittags 中午".split())


def own_mark(stamp: re.Match[str]) -> str:
    """The direction mark that the phone puts before its own words: that of its language."""
    if stamp.re is _ANDROID:
        return ""
    return "\u200f" if "\u200f" in stamp[0] else "\u200e"


def date_in(stamp: re.Match[str]) -> str:
    return re.sub(rf"[{DIRECTION_MARKS}]", "", stamp["date"])


def time_in(stamp: re.Match[str]) -> str:
    """On the clock of 24 hours."""
    hour = int(stamp["hour"])
    period = "".join(filter(str.isalpha, stamp["after"] or stamp["before"] or "")).lower()
    if period in _MORNING or (period in _NIGHT and hour % 12 < 6):
        hour %= 12
    elif period in _AFTERNOON or period in _NIGHT or (period in _NOON and hour < 6):
        hour = hour % 12 + 12
    parts = (hour, stamp["minute"], stamp["second"])
    return ":".join(f"{int(part):02}" for part in parts if part is not None)


def _day(written: str, order: str) -> date | None:
    parts = dict(zip(order, re.findall(r"R?\d+", written), strict=True))
    try:
        if parts["y"].startswith("R"):  # Japan's era
            year = 2018 + int(parts["y"][1:])
        else:
            year = int(parts["y"])
            year += 2000 if year < 100 else -543 if year > 2500 else 0  # the Buddhist era
        return date(year, int(parts["m"]), int(parts["d"])) if year > 2000 else None
    except ValueError:
        return None


def in_iso(written: Sequence[str], preferred: str | None) -> dict[str, str] | None:
    """A chat's dates, by how each is written, unless their order is in doubt. A day past the twelfth
    settles it, then the order that the user prefers, and then that time runs forwards."""
    distinct = list(dict.fromkeys(written))
    readings: dict[str, list[date]] = {}
    for order in ("dmy", "mdy", "ymd"):
        days = [day for one in distinct if (day := _day(one, order))]
        if len(days) == len(distinct):
            readings[order] = days
    if preferred in readings:
        readings = {preferred: readings[preferred]}
    # A year of two digits seldom comes first: only where the last number changes like a day.
    if len(readings) > 1 and "ymd" in readings:
        first, last = ({day.year for day in readings[o]} for o in ("ymd", next(iter(readings))))
        if len(last) > 2 * len(first):
            readings = {"ymd": readings["ymd"]}
        else:
            del readings["ymd"]
    if len(readings) > 1 and all("." in one for one in distinct):
        del readings["mdy"]  # which no locale writes with dots
    possible = set(map(tuple, readings.values()))
    if len(possible) > 1:
        possible = {days for days in possible if list(days) == sorted(days)}
    if len(possible) != 1:
        return None
    return dict(zip(distinct, map(date.isoformat, possible.pop()), strict=True))
