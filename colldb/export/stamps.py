"""What an export says of how it was made, and how each kind of text holds that."""

import html
import re
from dataclasses import asdict, dataclass

from colldb.export.cells import without_controls

STAMPED = ("xlsx", "parquet", "html", "markdown", "latex", "tbx")  # the others are plain data


@dataclass(frozen=True, kw_only=True)
class Stamp:
    command: str | None = None  # that makes the export again, beside the corpus
    note: str | None = None  # where the command cannot say it all
    version: str
    fingerprint: str | None = None
    reference_fingerprint: str | None = None

    @property
    def facts(self) -> dict[str, str]:
        """Those that it has. A file's name may hold bytes that are no text."""
        return {
            name: value.encode(errors="backslashreplace").decode()
            for name, value in asdict(self).items()
            if value
        }

    @property
    def lines(self) -> list[str]:
        """A fact each. A command may run over several lines of a file."""
        return [
            f"{'colldb' if name == 'version' else name}: {without_controls(value)}"
            for name, value in self.facts.items()
        ]

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def in_markdown(stamp: Stamp | None) -> str:
    """A comment. In a command, a > stands within quotes, so that '' before it changes nothing for
    a shell, and keeps the comment from ending there."""
    if stamp is None:
        return ""
    text = re.sub(r"(--!?)>", r"\1''>", stamp.text)
    return f"\n<!--\n{text}\n-->\n"


def in_latex(stamp: Stamp | None) -> str:
    return "".join(f"% {line}\n" for line in stamp.text.splitlines()) if stamp else ""


def in_html(stamp: Stamp | None) -> str:
    if stamp is None:
        return ""
    return f"<footer><pre>{html.escape(stamp.text, quote=False)}</pre></footer>\n"
