"""Finds installed fonts for the characters that matplotlib's own font lacks."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from colldb.errors import require

BASE = "DejaVu Sans"
# Placeholder glyphs, and mathematical fonts with encodings of their own.
_NOT_TEXT = ("Last Resort", "LastResort", ".", "cm", "STIXNon", "STIXSize", "Adobe Blank")


def mpl(module: str = "") -> Any:
    """matplotlib, or one of its modules."""
    package = require("matplotlib", "plot")
    return require(f"matplotlib.{module}", "plot") if module else package


def families(text: Iterable[str]) -> tuple[list[str], set[str]]:
    """The fallback list for a text, and the characters that no installed font has."""
    found = {char: _family_with(char) for char in text if not char.isascii()}
    others = sorted({name for name in found.values() if name and name != BASE})
    return [BASE, *others], {char for char, name in found.items() if name is None}


@cache
def _family_with(char: str) -> str | None:
    return next((name for name in _installed() if ord(char) in _characters(name)), None)


@cache
def _installed() -> list[str]:
    names = {font.name for font in mpl("font_manager").fontManager.ttflist}
    usable = (name for name in names if not name.startswith(_NOT_TEXT))
    return sorted(usable, key=lambda name: (name != BASE, "Sans" not in name, len(name), name))


@cache
def _characters(family: str) -> frozenset[int]:
    manager = mpl("font_manager")
    faces = [font for font in manager.fontManager.ttflist if font.name == family]
    face = min(faces, key=lambda font: (font.style != "normal", _from_regular(font.weight)))
    try:
        # Asked for a face that the family lacks, matplotlib logs a warning.
        wanted = manager.FontProperties(
            family=[family], style=face.style, weight=face.weight, stretch=face.stretch
        )
        path = manager.findfont(wanted, fallback_to_default=False)
        return frozenset(manager.get_font(path).get_charmap())
    except (OSError, RuntimeError, ValueError):  # removed or unreadable
        return frozenset()


def _from_regular(weight: int | str) -> int:
    return abs(mpl("font_manager").weight_dict.get(weight, weight) - 400)
