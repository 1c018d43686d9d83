"""All that a reader is told, besides its file."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from colldb.errors import UsageError, flag
from colldb.runtime.progress import notice


@dataclass(frozen=True)
class Settings:
    """Each load has its own. The fields mean what the options of their names do."""

    input_format: str | None = None
    encoding: str = "utf-8"
    text_column: str | None = None
    input_table: str | None = None
    input_query: str | None = None
    vrt_columns: str | None = None
    document_tag: str | None = None
    document_column: str | None = None
    tiers: str | None = None
    date_order: str | None = None
    memory_limit: str | None = None
    threads: int | None = None
    metadata: object = None  # if it is a file in a folder, that is no document
    _hinted: set[str] = field(default_factory=set, init=False, compare=False)

    @classmethod
    def among(cls, given: Mapping[str, Any]) -> Self:
        return cls(**{own.name: given[own.name] for own in fields(cls) if own.name in given})

    def document_element(self) -> str | None:
        """The `document_tag` in lower case, and without brackets or a prefix."""
        if self.document_tag is None:
            return None
        name = self.document_tag.strip("</> ").rpartition(":")[2].lower()
        if not name or "," in name or " " in name:
            raise UsageError(
                f"{flag('document_tag')} takes the name of one element, such as speech."
            )
        return name

    def hint(self, topic: str, message: str) -> None:
        """Give a notice once a load, where it would be the same for each file."""
        if topic not in self._hinted:
            self._hinted.add(topic)
            notice(message)
