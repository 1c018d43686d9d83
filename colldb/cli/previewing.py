"""Prints what `load --dry-run` found."""

from typing import TYPE_CHECKING, Any

from colldb.cli.feedback import say
from colldb.cli.showing import Destination, send
from colldb.runtime.progress import counted, some

if TYPE_CHECKING:
    from colldb.build.preview import Preview


def show(preview: "Preview") -> None:
    _table("Formats", _formats(preview))
    _table("Skipped", [{"files": some(preview.skipped)}] if preview.skipped else [])
    _table("Counts", [{"counts": name, "pairs": n} for name, n in preview.imported.items()])
    extent = "" if preview.is_whole else ", as far as they were read"
    _table(f"First documents{extent}", preview.first_documents)
    _table("Metadata", [{"column": name, "type": kind} for name, kind in preview.metadata.items()])
    _table(f"Regions{extent}", preview.regions)
    _table("First tokens", preview.first_tokens)
    size = f"{counted(preview.documents, 'document')}, {counted(preview.tokens, 'token')}"
    if not preview.is_whole:
        read = sum(file["was_read"] for file in preview.files)
        print(f"Only the start of {counted(read, 'file')} was read: {size}.", flush=True)
    elif not preview.imported:
        print(f"In all: {size}.", flush=True)
    say("This was a dry run: nothing was written.")


def _formats(preview: "Preview") -> list[dict[str, Any]]:
    rows: dict[str, dict[str, Any]] = {}
    for file in preview.files:
        first = {"format": file["format"], "files": 0, "bytes": 0, "first": file["file"]}
        row = rows.setdefault(file["format"], first)
        row["files"] += 1
        row["bytes"] += file["bytes"]
    return list(rows.values())


def _table(title: str, rows: list[dict[str, Any]]) -> None:
    from colldb.results import Result

    if rows:
        print(title)
        send(Result.of_rows(rows), Destination())
        print()
