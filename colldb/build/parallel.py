"""Loads translation units, each as a document in each of its languages.

The input is read once. The source language is stored as it comes, while the others wait in a
scratch file for their turns.
"""

import pickle
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, compress
from tempfile import SpooledTemporaryFile
from typing import IO

import numpy as np

from colldb.errors import DataError, UsageError, flag
from colldb.readers.objects import UNNAMED
from colldb.readers.piece import CLOSE, Piece, Translations
from colldb.runtime.progress import counted, notice
from colldb.store import documents, languages, readings
from colldb.store.executor import SqlExecutor
from colldb.store.session import Session
from colldb.text import codes, tagging
from colldb.text.language import Language
from colldb.text.stream import Numbers, without_reserved

Named = tuple[str | None, Piece]  # with the name of its source
Store = Callable[[Session, Iterable[Named], Language], None]

TAGGERS = "taggers"  # the setting with --tagger as it was given, for all languages
_HELD_BYTES = 32 << 20  # of the scratch file, in memory


def starts_with_units(pieces: Iterable[Named]) -> tuple[bool | None, Iterator[Named]]:
    """Whether the input is parallel, or None if it is empty; and all its pieces."""
    rest = iter(pieces)
    if (first := next(rest, None)) is None:
        return None, rest
    return isinstance(first[1].content, Translations), chain([first], rest)


def checked(pieces: Iterable[Named], is_parallel: bool, holder: object) -> Iterator[Named]:
    """A corpus holds translation units alone, or none."""
    for source, piece in pieces:
        if isinstance(piece.content, Translations) != is_parallel:
            kinds = ["text in one language", "translation units"]
            raise DataError(
                f"{source or UNNAMED} holds {kinds[not is_parallel]}, and cannot join the "
                f"{kinds[is_parallel]} of {holder}. Load it into a database of its own."
            )
        yield source, piece


def check_fits(executor: SqlExecutor, asked: Language, code: str | None, holder: object) -> None:
    """Refuse options that a corpus was not tokenised with. `code` is --lang as it was given."""
    settings = executor.settings()
    recorded = Language.recorded(settings)
    if known := languages.listed(executor):
        if code is not None:
            languages.chosen(code, known, "lang", holder)
        recorded = replace(recorded, lang=asked.lang, tagger=settings.get(TAGGERS))
    recorded.check_fits(asked, holder)


@dataclass
class _Side:
    """What one load has of a language."""

    numbers: list[Numbers] = field(default_factory=list)  # of its units among all, from 0
    places: list[int] = field(default_factory=list)  # of its pieces in the scratch file


class _Units:
    """Deals units' texts to their languages."""

    def __init__(self, known: Iterable[str], scratch: IO[bytes]) -> None:
        """The first that is `known` is the source."""
        self.sides = {lang: _Side() for lang in known}
        self.count = 0
        self._scratch = scratch

    def of_the_source(self, pieces: Iterable[Named]) -> Iterator[Named]:
        for source, piece in pieces:
            assert isinstance(piece.content, Translations)
            for lang, texts in self._by_known_codes(source, piece.content).items():
                if not any(has_text := list(map(bool, texts))):
                    continue
                side, own = self.sides[lang], (source, _one_side(piece, texts, has_text))
                side.numbers.append(self.count + np.flatnonzero(has_text))
                if lang == next(iter(self.sides)):
                    yield own
                else:
                    side.places.append(self._scratch.tell())
                    pickle.dump(own, self._scratch)
            self.count += len(piece.names)

    def of(self, lang: str) -> Iterator[Named]:
        for place in self.sides[lang].places:
            self._scratch.seek(place)
            yield pickle.load(self._scratch)

    def _by_known_codes(self, source: str | None, given: Translations) -> Translations:
        found = Translations()
        for code, texts in given.items():
            lang = self._known_as(code, given, source or UNNAMED)
            self.sides.setdefault(lang, _Side())
            if lang in found:  # some units write fr-FR, and others fr-fr
                texts = [one or other for one, other in zip(found[lang], texts, strict=True)]
            found[lang] = texts
        return found

    def _known_as(self, code: str, given: Translations, source: str) -> str:
        """fr is the corpus's fr-FR, unless the same units have that too."""
        found = languages.fitting(code, self.sides)
        if found and languages.is_same(code, found[0]):
            return found[0]
        beside = [
            other
            for other, texts in given.items()
            if codes.base(other) == codes.base(code)
            and not languages.is_same(other, code)
            and any(map(all, zip(given[code], texts, strict=True)))
        ]
        found = [
            lang
            for lang in found
            if not languages.fitting(lang, beside)
            and codes.share_a_script(code, lang)
            and (lang == next(iter(self.sides)) or not codes.is_variety(code, lang))
        ]
        if len(found) > 1:
            raise DataError(
                f"{source} has text in {code}, which may be {' or '.join(found)}. Write that code "
                "in it."
            )
        return found[0] if found else codes.well_written(code)


def _one_side(units: Piece, texts: Sequence[str | None], has_text: list[bool]) -> Piece:
    kept = list(filter(None, texts))
    if without_reserved(whole := "".join(kept)) != whole:
        kept = list(map(without_reserved, kept))
    if len(kept) == len(texts):
        return replace(units, content=CLOSE.join(kept) + CLOSE)
    return Piece(
        CLOSE.join(kept) + CLOSE,
        list(compress(units.names, has_text)),
        units.fields,
        [list(compress(values, has_text)) for values in units.metadata],
    )


def load(
    session: Session,
    pieces: Iterator[Named],
    asked: str | None,
    first_document: int,
    store: Store,
    *,
    has_views: bool,
) -> None:
    """`asked` is the value of --lang, which chooses a new corpus's source language."""
    held = languages.listed(session)
    first = next(pieces)
    with SpooledTemporaryFile(_HELD_BYTES) as scratch:
        units = _Units(held or [_source_language(first, asked)], scratch)

        def add(lang: str, own: Iterable[Named]) -> None:
            side = (
                session.in_schema(held[lang]) if lang in held else _added(session, lang, has_views)
            )
            stored_from = documents.next_id(side)
            store(side, own, Language.recorded(side.settings()))
            if numbers := units.sides[lang].numbers:
                documents.renumber(side, stored_from, first_document + np.concatenate(numbers))

        source = next(iter(units.sides))
        add(source, units.of_the_source(chain([first], pieces)))
        present = [lang for lang, side in units.sides.items() if side.numbers]
        if asked and present and not held:
            languages.chosen(asked, present, "lang", first[0] or "the table")
        for lang in present:
            if lang != source:
                add(lang, units.of(lang))
    _tell_of_gaps(units, held)


def _source_language(first: Named, asked: str | None) -> str:
    source, piece = first
    assert isinstance(piece.content, Translations)
    if asked is None:
        code = next(iter(piece.content))
    elif languages.fitting(asked, piece.content):
        code = languages.chosen(asked, piece.content, "lang", source)
    else:  # a later unit may have it
        code = asked.strip()
    if not codes.CODE.fullmatch(code):
        raise UsageError(f"{flag('lang')} takes a code such as en or fr-CA, not {code[:40]!r}.")
    return codes.well_written(code)


def _added(session: Session, lang: str, has_views: bool) -> Session:
    """A language is cut by its own word rules, and else as the source is."""
    settings = session.settings()
    if not languages.listed(session):
        session.set(TAGGERS, settings.get("tagger"))
    common, code = Language.recorded(settings), codes.base(lang)
    if "duplicates" in common.cleanings:
        raise UsageError(
            f"{flag('clean', 'duplicates')} would take one side from a unit whose other sides "
            "differ. Leave it out for translation units."
        )
    if not codes.is_registered(lang):
        notice(f"{lang} is the code of no known language. Its text gets the general word rules.")
    tagger = tagging.for_language(session.settings().get(TAGGERS), code)
    side = languages.add(session, lang, has_views=has_views)
    side.set_all(replace(common, lang=code, tagger=tagger).as_settings())
    side.set_all({name: settings.get(name) for name in readings.CHOICES})
    return side


def _tell_of_gaps(units: _Units, held: Collection[str]) -> None:
    sizes = {lang: sum(map(len, side.numbers)) for lang, side in units.sides.items()}
    if held and (new := [lang for lang in sizes if sizes[lang] and lang not in held]):
        notice(f"The corpus had {', '.join(held)}, and now has {', '.join(new)} too.")
    source = next(iter(sizes))
    lacking = [
        f"{units.count - size:,} in {lang}"
        for lang, size in sizes.items()
        if size < units.count and (size or lang == source)
    ]
    if lacking:
        total = counted(units.count, "translation unit")
        notice(f"Of {total}, some have no text: {', '.join(lacking)}.")
