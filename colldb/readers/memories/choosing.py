"""Which of a folder's files are the corpus, where some are translation memories."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePath

from colldb.errors import flag
from colldb.readers.files import InputFile, suffix_of
from colldb.readers.memories import FORMATS, aligned
from colldb.readers.settings import Settings
from colldb.readers.tables import records, units
from colldb.runtime.progress import notice, some

_PAPERWORK = re.compile(
    r"(?i)(?:read.?me|licen[cs]e|copying|notice|authors|translators|contribut(?:ing|ors)|citation"
    r"|change(?:s|log)|code.?of.?conduct|codeowners|make(?:file|vars)|linguas|potfiles|requirements)"
    r"(?![a-z])"
)
_MEMORIES_A_TEXT = 5  # with so many, it is the texts that are stray


def mark_aligned(files: Sequence[InputFile], *, only_opus: bool) -> None:
    links = set()  # OPUS's lists of the lines' ids
    for group in aligned.groups(files, only_opus=only_opus):
        for file in group:
            file.format = "aligned"
            links.add(file.name.rpartition(".")[0] + ".xml")
    for file in files:
        if file.name in links:
            file.format = ""


def keep_one_kind(folder: Path, files: Sequence[InputFile], settings: Settings) -> list[str]:
    """A corpus has texts or translation units. Takes the format from the files of the other kind,
    and returns the names of those that it has told of."""
    formats: tuple[str, ...] = FORMATS
    if has_columns := units.columns_in(settings.text_column or ""):
        formats += (*records.FORMATS, "json")
    memories = [file for file in files if file.format in formats]
    others = [file for file in files if file.format and file.format not in formats]
    texts = [file for file in others if not _PAPERWORK.match(PurePath(file.name).name)]
    if not memories:
        return []
    if has_columns or len(memories) >= _MEMORIES_A_TEXT * len(texts):
        for file in others:
            file.format = ""
        return []
    names, kind = [file.name for file in memories], memories[0].format
    notice(
        f"Skipped {some(names)} in {folder}: translation memories and gettext catalogues cannot "
        f"join its texts. To load those instead, give {flag('input_format', kind)}.",
        names,
    )
    for file in memories:
        file.format = ""
    return names


def leave_out_templates(files: Sequence[InputFile]) -> None:
    """A .pot repeats the source text of the catalogues beside it."""
    catalogues = [file for file in files if file.format == "po"]
    templates = [file for file in catalogues if suffix_of(file.name) == ".pot"]
    for file in templates if len(templates) < len(catalogues) else ():
        file.format = ""


def aligned_advice(files: Sequence[InputFile], settings: Settings) -> str:
    """Files such as news.en and news.fr need not be aligned, so only the user can say that they are."""
    if settings.input_format or not (group := aligned.likely_group(files)):
        return ""
    return (
        f"If {' and '.join(file.name for file in group[:2])} translate each other line by line, "
        f"give {flag('input_format', 'aligned')}."
    )
