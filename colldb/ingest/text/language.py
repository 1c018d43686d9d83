"""How a corpus is tokenised. A database records this, and holds every append to it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from colldb.errors import DataError, UsageError, unknown
from colldb.ingest.text.words import FIRST_VERSION, VERSION
from colldb.options import CLEANINGS, Tokenising, flag
from colldb.wording import as_given


@dataclass(frozen=True)
class Language:
    lang: str | None = None
    token_pattern: str | None = None
    keep_punctuation: bool = False
    tagger: str | None = None
    clean: str | None = None  # names with commas between them, in the order of `CLEANINGS`
    tokeniser: str = VERSION  # of the word rules; the one field that is no option

    @classmethod
    def asked(cls, options: Tokenising) -> Self:
        lang = options.lang and re.split("[-_]", options.lang.strip().lower())[0]
        if lang is not None and not re.fullmatch("[a-z]{2,3}", lang):
            raise UsageError(f"--lang takes a code such as en, fr or zh, not {options.lang!r}.")
        return cls(
            lang,
            options.token_pattern,
            options.keep_punctuation,
            options.tagger,
            _cleanings(options.clean),
        )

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
        return {name: value for name, value in vars(self).items() if name != "tokeniser"}

    def as_settings(self) -> dict[str, str | None]:
        own = {"lang": self.lang, "token_pattern": self.token_pattern, "tagger": self.tagger}
        return own | {
            "clean": self.clean,
            "keep_punctuation": "true" if self.keep_punctuation else None,
            "tokeniser": self.tokeniser,
        }

    def check_fits(self, asked: Self, database: object) -> None:
        """Options that are left out mean the recorded ones."""
        for name, want in asked.as_options().items():
            have = getattr(self, name)
            if want and want != have:
                was = f"with {as_given(flag(name), have)}" if have else f"without {flag(name)}"
                raise UsageError(
                    f"{database} was tokenised {was}, and all its text must be alike. "
                    f"Leave out {flag(name)}, or load into a new database."
                )


def _cleanings(given: str | Sequence[str] | None) -> str | None:
    listed = given if isinstance(given, str) else ",".join(map(str, given or ()))
    names = listed.replace(",", " ").lower().split()
    for name in names:
        if name not in CLEANINGS:
            raise unknown("--clean", name, CLEANINGS)
    return ",".join(name for name in CLEANINGS if name in names) or None


def check_version(settings: Mapping[str, str], database: object) -> None:
    if settings.get("tokeniser", VERSION) not in (FIRST_VERSION, VERSION):
        raise DataError(
            f"{database} was tokenised by version {settings['tokeniser']} of the word rules, and "
            f"this colldb has version {VERSION}. It can be queried; to add text, load it all anew."
        )
