"""What to count, and how. A report makes this from its options, and no later step sees those."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from colldb.errors import UsageError
from colldb.query.grammar import SketchGrammar
from colldb.query.regions import SENTENCE
from colldb.query.spans import Spans
from colldb.query.view import CorpusView, kind_within
from colldb.store.executor import SqlExecutor
from colldb.store.steps import Steps

USUAL_ALPHA = 0.75
_PLURALS = {"s": "sentences", "p": "paragraphs"}


class Window(NamedTuple):
    left: int
    right: int
    min_distance: int = 1

    @property
    def is_symmetric(self) -> bool:
        return self.left == self.right

    @property
    def reach(self) -> int:
        return max(self.left, self.right)

    def __str__(self) -> str:
        if self == ADJACENT:
            return "adjacent pairs"
        apart = f", distance {self.min_distance} or more" if self.min_distance > 1 else ""
        return f"window {self.left} left, {self.right} right{apart}"


ADJACENT = Window(0, 1)
NEAR = Window(2, 2)
WIDE = Window(5, 5)


class Pattern(NamedTuple):
    text: str
    is_cql: bool


class Relation(NamedTuple):
    name: str


class SketchRelation(NamedTuple):
    name: str  # as a sketch shows it
    grammar: SketchGrammar


class Segments(NamedTuple):
    """Words are paired where one sentence, region or document holds both."""

    name: str

    def __str__(self) -> str:
        return f"{_PLURALS.get(self.name, self.name + 's')} that hold both words"


class Contexts(NamedTuple):
    """Words are paired with the documents that hold them, or with a metadata column's values."""

    name: str


class Stored(NamedTuple):
    """Counts that the database holds."""

    name: str
    origin: str  # text, file or spark


class Smoothing(NamedTuple):
    """How a cell's value differs from its raw count."""

    add_k: float = 0
    good_turing: bool = False
    by_distance: bool = False

    @property
    def fills_cells(self) -> bool:
        return bool(self.add_k or self.good_turing)

    def __bool__(self) -> bool:
        return self.fills_cells or self.by_distance

    def __str__(self) -> str:
        names = f"add-{self.add_k:g}", "Good-Turing", "weighted by 1/distance"
        applied = [name for name, applies in zip(names, self, strict=True) if applies]
        return "".join(f"; {name}" for name in reversed(applied))


@dataclass(frozen=True)
class Plan:
    pairing: Window | Pattern | Relation | SketchRelation | Segments | Contexts
    spans: Spans = field(default_factory=Spans)
    within: str | None = None
    convention: str = "matrix"
    stored: Stored | None = None  # if the counts need not be made
    collocate_layer: str | None = None  # if it is not `layer`
    matching: str = "longest"  # for a node's hits
    smoothing: Smoothing = field(default_factory=Smoothing)
    alpha: float = USUAL_ALPHA
    shift: float = 1

    @property
    def layer(self) -> str:
        return self.spans.layer

    @property
    def has_text(self) -> bool:
        return self.stored is None or self.stored.origin == "text"

    def view(self, executor: SqlExecutor, steps: Steps, *, strict: bool = True) -> CorpusView:
        spans, kind = self.spans, kind_within(executor, self.within, strict=strict)
        if isinstance(self.pairing, Segments) and kind not in (None, SENTENCE):
            spans = spans.inside(executor, kind or "")
        view = CorpusView.of(executor, steps, spans, self.within, strict=strict)
        return replace(view, collocate_layer=self.collocate_layer)

    def from_text(self, needed_by: str) -> "Plan":
        """The plan that counts again, for something that stored counts do not hold."""
        if self.stored is None or self.has_text:
            return replace(self, stored=None)
        holds = "imported counts" if self.stored.origin == "file" else "only counts from Spark"
        raise UsageError(
            f"{needed_by} needs running text, and {self.stored.name} holds {holds}. Leave it out."
        )
