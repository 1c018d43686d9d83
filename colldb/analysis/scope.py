"""The text that a query runs on: a layer, and the units that no pair may cross."""

from dataclasses import dataclass
from typing import Any, Protocol

from colldb.analysis.steps import Step, Steps, macro
from colldb.errors import unknown
from colldb.options import Scope
from colldb.progress import counted
from colldb.store.session import Statement


class Reader(Protocol):
    """A database, or a session in one."""

    def rows(self, statement: Statement, **values: object) -> list[tuple[Any, ...]]: ...

    def value(self, statement: Statement, **values: object) -> Any: ...


def layers(reader: Reader) -> list[str]:
    return ["word", "form"]


@dataclass(frozen=True)
class Text:
    layer: str
    within: str
    stream: Step
    documents: int
    tokens: int

    @property
    def caption(self) -> str:
        layer = "" if self.layer == "word" else f", {self.layer} layer"
        return f"{counted(self.tokens, 'token')} in {counted(self.documents, 'document')}{layer}"

    def frequencies(self, steps: Steps) -> Step:
        return steps.add(
            "term_freqs", macro("term_frequencies", self.stream, is_all_words=self.layer == "word")
        )


def text_of(reader: Reader, steps: Steps, options: Scope, within: str | None = None) -> Text:
    layer, within = options.layer or "word", within or "document"
    if layer not in ("word", "form"):
        raise unknown("layer", layer, layers(reader))
    stream = steps.add("stream", macro("layer_blocks", layer=layer, within=within))
    documents, tokens = reader.rows("SELECT count(*), coalesce(sum(tokens), 0) FROM catalogue")[0]
    return Text(layer, within, stream, documents, tokens)
