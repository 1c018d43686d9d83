"""What a word is in plain text."""

import unicodedata

import regex

from colldb.errors import UsageError, flag
from colldb.text import addresses, unspaced
from colldb.text.stream import DOCUMENT_END, GAP_END

# Recorded in each database. It goes up whenever the same text would give other tokens.
VERSION = "3"

_ELIDED = (
    "c d j l m n s t qu jusqu lorsqu puisqu quoiqu un dell all dall nell sull coll quell quest"
)
_VOWELS = "æœ" + "".join(
    letter
    for letter in map(chr, [*range(0x41, 0x250), *range(0x1E00, 0x1F00)])
    if unicodedata.normalize("NFD", letter)[0].lower() in "aeiouy"
)
_PART = r"[\p{L}\p{M}\p{N}]"
_APOSTROPHE = "['’]"
_JOINER = r"(?:[-\u2010\u2011'’_&\u200c\u200d]|(?<=\d)[.,](?=\d))"
_HEBREW = "[\u05d0-\u05f2]"
# Catalan's l·l, and Hebrew's gershayim, which are often typed as a quotation mark.
_INNER_MARK = rf'·(?<=[lL].)(?=[lL])|[\u05f4"”](?<={_HEBREW}\p{{M}}*.)(?={_HEBREW})'
_GERESH = rf"\u05f3(?<={_HEBREW}\p{{M}}*.)"  # which may also close a word
_ADDRESS = GAP_END  # stands for one while the other words are cut
_INITIALS = r"(?:\p{L}\p{M}*\.){2,}"
_ELISION = rf"(?i:(?:{_ELIDED.replace(' ', '|')}){_APOSTROPHE}(?=[h{_VOWELS}]))"
# Most words are plain letters with nothing more to them, and this finds those at once.
_QUICK = r"[a-zA-Z]{2,}+(?=[\n.,;!?”\"]|--)"
# Every word starts so. One test then passes over a gap's character, and not one for each rule.
_MAY_START = rf"(?=[\p{{L}}\p{{N}}'’{DOCUMENT_END}{_ADDRESS}])"

_HYPHEN = r"[-\u2010\u2011]"
_ENDS = rf"(?!{_PART}|{_JOINER}{_PART})"

_PRONOUNS = "je tu il elle on nous vous ils elles ce le la les lui leur moi toi en y"
# Where each language cuts a word that the general rules would keep whole.
_CUT_BEFORE = {
    "en": rf"(?i:{_APOSTROPHE}s){_ENDS}",
    "fr": rf"(?i:(?:{_HYPHEN}(?:t(?={_HYPHEN})|[mt]{_APOSTROPHE}(?:en|y)|"
    rf"{_PRONOUNS.replace(' ', '|')}))+){_ENDS}",
}
_FRENCH_COMPOUNDS = "rendez-vous garde-à-vous chez-moi chez-nous sur-moi sot-l'y-laisse dira-t-on"
_OWN_WORDS = {
    "en": rf"(?<={_PART}\.?|{_ADDRESS}){_CUT_BEFORE['en']}",
    "fr": f"(?i:{_FRENCH_COMPOUNDS.replace(' ', '|').replace('-', _HYPHEN)}){_ENDS}",
}

# Endings that a mark joins to their word: Leser:innen, jede*r, EU:s, 3:e.
_GENDER_MARK = r"[:*·](?<=\p{L}.)"
_GENDERED_PLURAL = rf"{_GENDER_MARK}(?:innen|INNEN){_PART}*+"
_AFTER_ABBREVIATION = rf":(?<=(?:[\p{{Lu}}\d]|(?<!{_PART})\p{{L}}{{1,3}}).)\p{{Ll}}{_PART}*+"
_ENDINGS = {
    "de": rf"{_GENDERED_PLURAL}|{_GENDER_MARK}(?:in|IN|inne|e[mnr]?|[mnr])(?!{_PART})",
    "sv": _AFTER_ABBREVIATION,
    "fi": _AFTER_ABBREVIATION,
    # Where the language is not known, only those that are no words in others.
    None: rf"{_GENDERED_PLURAL}|:(?<=(?:\p{{Lu}}{{2}}|\d).)"
    rf"(?:[sne]|s[st][aä]|l[lt][aä]|lle|ksi)(?!{_PART})",
}

# The macro `without_stand_ins` does the same to queries and to ready-made tokens.
LIGATURES = {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ĲĳĿŀﬀﬁﬂﬃﬄﬅﬆﬓﬔﬕﬖﬗ"}
_ACCENT_FOR_APOSTROPHE = regex.compile(r"[´`](?<=\p{L}\p{M}*.)(?=\p{L})")


def clean(text: str) -> str:
    """Text in NFC, without soft hyphens, byte-order marks and stand-ins for other characters."""
    text = text.replace("\xad", "").replace("\ufeff", "").replace("\u02bc", "’")
    for ligature, letters in LIGATURES.items():
        text = text.replace(ligature, letters)
    if "´" in text or "`" in text:
        text = _ACCENT_FOR_APOSTROPHE.sub("'", text)
    return unicodedata.normalize("NFC", text)


def plain(word: str) -> str:
    """A word with its curly apostrophes and special hyphens made plain."""
    return word.replace("’", "'").replace("\u2010", "-").replace("\u2011", "-")


class WordRules:
    """Splits text into words and the gaps between them. No word holds white space."""

    def __init__(self, lang: str | None = None) -> None:
        stop = f"(?!{_CUT_BEFORE[lang]})" if lang in _CUT_BEFORE else ""
        more = rf"{stop}{_JOINER}{_PART}++|(?:{_INNER_MARK}){_PART}++|{_GERESH}{_PART}*+"
        if lang in _ENDINGS:
            more += f"|{_ENDINGS[lang]}"
        # A word cannot start with a mark: the variation selector after an emoji is one.
        word = rf"[\p{{L}}\p{{N}}]{_PART}*+(?:{more})*+"
        own = [_OWN_WORDS[lang]] if lang in _OWN_WORDS else []
        choices = [_QUICK, f"[{DOCUMENT_END}{_ADDRESS}]", _INITIALS, _ELISION, *own, word]
        self._pattern = regex.compile(f"{_MAY_START}({'|'.join(choices)})")
        self._lang = lang

    def split(self, text: str) -> list[str]:
        """Gap, word, gap, ..., gap."""
        text, taken = _without_addresses(clean(text))
        parts = self._split(text)
        if unspaced.may_be_in(text):
            parts = self._finer(parts)
        place = 0
        for address in taken:
            place = parts.index(_ADDRESS, place)
            parts[place] = address
        return parts

    def _split(self, text: str) -> list[str]:
        return self._pattern.split(text, concurrent=False)  # or it waits for the GIL at each word

    def _finer(self, parts: list[str]) -> list[str]:
        """With what is in a script without spaces cut out of each word, and into words."""
        finer = parts[:1]
        for word, gap in zip(parts[1::2], parts[2::2], strict=True):
            if not unspaced.may_be_in(word):
                finer += [word, gap]
                continue
            for place, run in enumerate(unspaced.RUN.split(word)):
                first, *rest = unspaced.split(run, self._lang) if place % 2 else self._split(run)
                finer[-1] += first
                finer += rest
            finer[-1] += gap
        return finer


def _without_addresses(text: str) -> tuple[str, list[str]]:
    """The text with `_ADDRESS` in the place of each, and the addresses."""
    kept, taken, end = [], list[str](), 0
    while sign := addresses.has_sign(text, end):
        start = text.rfind("\n", 0, sign.start()) + 1
        kept.append(text[end:start])
        if (end := text.find("\n", sign.start())) < 0:
            end = len(text)
        parts = addresses.pattern().split(text[start:end])
        kept.append(_ADDRESS.join(parts[::2]))
        taken += parts[1::2]
    return "".join(kept) + text[end:], taken


def user_pattern(pattern: str) -> "regex.Pattern[str]":
    try:
        return regex.compile(pattern)
    except regex.error as error:
        raise UsageError(f"{flag('token_pattern')} is no regular expression: {error}.") from error
