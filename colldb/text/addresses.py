"""URLs and e-mail addresses in running text."""

import re
from functools import cache

import regex

# These scripts put no space after an address, so their letters end it, except as a part of a path.
_ADJOINING = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_ALNUM = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_ADJOINING}\ufe0f]]"

# Whatever can still fail further on has a bound, so that the time is linear in the text.
_LABEL = rf"{_ALNUM}(?:-{{0,2}}{_ALNUM}){{0,62}}+"
_MAILBOX = rf"{_ALNUM}(?:[.'’+%=-]?[{_ALNUM}_]){{0,63}}+"
_EMAIL = rf"(?:mailto:)?{_MAILBOX}@(?:{_LABEL}\.){{1,8}}(?=\p{{L}}{{2}}){_LABEL}"

_SCHEME = r"[a-zA-Z][a-zA-Z0-9+]{1,19}+://"
_SERVER = rf"{_ALNUM}++(?:(?:[.:@_%]|-{{1,2}}){_ALNUM}++)*+|\[[0-9a-fA-F:]{{2,39}}\]|(?=/\w)"
_WWW = rf"(?i:www)(?:\.{_LABEL}){{2,8}}+"
_BARE_HOST = (
    rf"(?:{_LABEL}\.){{1,4}}"
    rf"(?:(?:com|org|net|edu|gov|co(?=\.uk))(?:\.[a-z]{{2}})?(?![{_ALNUM}@])|[a-z]{{2}}(?=/{_ALNUM}))"
)

_MAY_END = rf"[{_ALNUM}/=_#%&+~$@\-]"
_IN_BRACKETS = r"[\w.,:;!'%+=&/\-]*+"
_PATH = (
    rf"(?=[/?#])(?:(?![,;]https?://)[.,;:!?'*]*+(?:{_MAY_END}++|(?<=[/=_#])[{_ADJOINING}]++)"
    rf"|\({_IN_BRACKETS}\)|\[{_IN_BRACKETS}\](?=[=\[]))++"
)
_URL = rf"(?:{_SCHEME}(?:{_SERVER})|{_WWW}|{_BARE_HOST})(?::\d{{1,5}})?(?:{_PATH})?"

# Each address has one of these, and most other text does not: @, ://, .xx or w.x.
has_sign = re.compile(r"[@:.](?:(?<=@)|(?<=:)//|(?<=\.)[a-z]{2}|(?<=[wW]\.)\w)").search


@cache
def pattern() -> "regex.Pattern[str]":
    """An address, without the sentence's own punctuation after it."""
    return regex.compile(rf"(?:(?<!{_ALNUM})|(?=https?://))({_EMAIL}|{_URL})", regex.VERSION1)
