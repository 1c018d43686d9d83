"""How a corpus is tokenised. A database records this, and holds every append to it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from colldb.errors import DataError, UsageError, flag, unknown
from colldb.options import CLEANINGS
from colldb.text.words import VERSION

# What every new corpus gets. Two of these are the safe part of a cleaning that can be asked for.
DEFAULT_CLEANINGS = ("html-own", "gutenberg", "hyphens-pdf")
PART_OF = {"html-own": "html", "hyphens-pdf": "hyphens"}


@dataclass(frozen=True)
class Language:
    lang: str | None = None
    token_pattern: str | None = None
    keep_punctuation: bool = False
    tagger: str | None = None
    clean: str | None = None  # names with commas between them, in the order of `CLEANINGS`
    tokeniser: str = VERSION  # of the word rules; no option sets it
    named_cleanings: tuple[str, ...] = field(default=(), compare=False)  # as --clean gave them

    @classmethod
    def of(
        cls, lang: str | None = None, clean: str | Sequence[str] | None = None, **others: Any
    ) -> Self:
        """From the values of the options of these names, as a user gives them."""
        code = lang and re.split("[-_@]", re.sub("^x-", "und-", lang.strip().lower()))[0]
        if code is not None and not re.fullmatch("[a-z]{2,3}", code):
            raise UsageError(f"{flag('lang')} takes a code such as en, fr or zh, not {lang!r}.")
        named = _named_cleanings(clean)
        cleanings = _in_order(named if "none" in named else (*named, *DEFAULT_CLEANINGS))
        return cls(code, clean=cleanings, named_cleanings=named, **others)

    @classmethod
    def recorded(cls, settings: Mapping[str, str]) -> Self:
        get = settings.get
        return cls(
            get("lang"),
            get("token_pattern"),
            "keep_punctuation" in settings,
            get("tagger"),
            get("clean"),
            get("tokeniser", VERSION),
        )

    def as_options(self) -> dict[str, Any]:
        """All but the cleaning, which only the settings can say in full."""
        names = "lang", "token_pattern", "keep_punctuation", "tagger"
        return {name: getattr(self, name) for name in names}

    @property
    def cleanings(self) -> list[str]:
        return self.clean.split(",") if self.clean else []

    def as_settings(self) -> dict[str, str | None]:
        own = {"lang": self.lang, "token_pattern": self.token_pattern, "tagger": self.tagger}
        return own | {
            "clean": self.clean,
            "keep_punctuation": "true" if self.keep_punctuation else None,
            "tokeniser": self.tokeniser,
        }

    def check_fits(self, asked: Self, database: object) -> None:
        """Options that are left out mean the recorded ones."""
        wanted = asked.as_options()
        # A database that has the named cleanings alone, without the default ones, fits too.
        if self.clean not in (asked.clean, _in_order(asked.named_cleanings)):
            wanted["clean"] = asked.named_cleanings
        for name, want in wanted.items():
            have = getattr(self, name)
            if want and want != have:
                was = f"with {flag(name, have)}" if have else f"without {flag(name)}"
                raise UsageError(
                    f"{database} was tokenised {was}, and all its text must be alike. "
                    f"Leave out {flag(name)}, or load into a new database."
                )


def _named_cleanings(given: str | Sequence[str] | None) -> tuple[str, ...]:
    listed = given if isinstance(given, str) else ",".join(map(str, given or ()))
    names = tuple(listed.replace(",", " ").lower().split())
    for name in names:
        if name not in (*CLEANINGS, *DEFAULT_CLEANINGS, "none"):
            raise unknown(flag("clean"), name, (*CLEANINGS, "none"))
    return names


def _in_order(names: Sequence[str]) -> str | None:
    """Cleanings as a database records them. A whole one stands for its part too."""
    kept = {PART_OF.get(name, name): name for name in names} | {name: name for name in names}
    return ",".join(kept[name] for name in CLEANINGS if name in kept) or None


def check_version(settings: Mapping[str, str], database: object) -> None:
    if int(settings.get("tokeniser", VERSION)) > int(VERSION):
        raise DataError(
            f"{database} was tokenised by version {settings['tokeniser']} of the word rules, and "
            f"this colldb has version {VERSION}. It can be queried; to add text, update colldb."
        )
