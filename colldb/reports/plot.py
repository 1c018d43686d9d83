"""`plot`: pictures of the commands' results."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from colldb.errors import UsageError, flag, require, unknown
from colldb.export import plots
from colldb.options import Collocates, File, Matrices, Options, Plotting, Similarity, refuse
from colldb.query.items import escaped
from colldb.reports import matrix, ranking, similar
from colldb.reports.choosing import scores_of
from colldb.results import Matrix, Result, provenance
from colldb.runtime.progress import notice
from colldb.store.database import Database

Group = TypeVar("Group", bound=Options)
Shown = TypeVar("Shown", bound=Result)
_SECOND_ORDER = 4  # collocates of each collocate, in a word's network
_MOST_BRANCHES = 50


class _Request:
    def __init__(self, database: Database, kind: str, word: str | None, options: Plotting) -> None:
        self.database, self.kind, self.word, self._given = database, kind, word, options.given()

    def options(self, group: type[Group], **defaults: Any) -> Group:
        refuse(
            self._given.keys() - group.pick(self._given).keys(),
            lambda option: f"{option} does not apply to `plot {self.kind}`.",
        )
        return group.parse(defaults | self._given)

    def checked(self, result: Shown) -> Shown:
        if not len(result):
            raise UsageError(" ".join(["There is nothing to draw.", *result.hints]))
        for hint in result.hints:
            notice(hint)
        return result

    def matrix(self, rows: int, columns: int) -> Matrix:
        if self.word is not None:
            raise UsageError(
                f"`plot {self.kind}` takes no WORD. Name the words with {flag('rows')}."
            )
        sizes = [rows, columns][:: -1 if self._given.get("transpose") else 1]
        defaults = {
            f"top_{side}": size
            for side, size in zip(("rows", "columns"), sizes, strict=True)
            if not {side, f"{side}_file"} & self._given.keys()
        }
        return self.checked(matrix.matrix(self.database, self.options(Matrices, **defaults)))

    def ranked(self, options: Collocates) -> tuple[Result, list[str]]:
        """The word's collocates, or else the pairs; and a label for each."""
        if self.word is None:
            rows = self.checked(ranking.pairs(self.database, options))
            return rows, [f"{row.word} {row.collocate}" for row in rows]
        rows = self.checked(ranking.collocates(self.database, self.word, options))
        return rows, [row.collocate for row in rows]

    def titles(self, result: Result) -> dict[str, str]:
        title = "Pairs" if self.word is None else f"Collocates of {result[0].word}"
        return {"title": title, "subtitle": result.caption}


def _arrows(request: _Request) -> Any:
    cells = request.matrix(12, 2)
    values, rows, columns = cells.to_numpy()
    if len(columns) != 2:
        raise UsageError(
            f"A plane has two axes, not {len(columns)}. Name two: {flag('columns', 'A,B')}"
        )
    x, y = np.nan_to_num(values).T
    axes = {"x_label": columns[0], "y_label": columns[1]}
    return plots.arrows(rows, x, y, **axes, title="Words as vectors", subtitle=cells.caption)


def _heatmap(request: _Request) -> Any:
    cells = request.matrix(20, 15)
    values, rows, columns = cells.to_numpy()
    about = {"value_label": cells.weight, "title": "Matrix", "subtitle": cells.caption}
    return plots.heat_map(rows, columns, values, **about)


def _map(request: _Request) -> Any:
    if (word := request.word) is None:
        raise UsageError("`plot map` shows a word's neighbours. Give the WORD after the SOURCE.")
    options = request.options(Similarity, top=30)
    nearest = request.checked(similar.similar(request.database, word, options))
    words = [row.word for row in nearest]
    x, y = _plane(similar.cosines_among(request.database, word, words, options)).T
    titles = {"title": f"Neighbours of {word}", "subtitle": nearest.caption}
    return plots.word_map([word, *words], x, y, focus=word, **titles)


def _plane(cosines: Any) -> Any:
    """Points whose distances are as close as a plane allows to those between the unit vectors:
    classical scaling, then stress majorisation, which parts the points that it piles up."""
    size = len(cosines)
    wanted = np.sqrt((2 - 2 * cosines).clip(0))
    centring = np.eye(size) - 1 / size
    strengths, axes = np.linalg.eigh(centring @ cosines @ centring)
    points = axes[:, :-3:-1] * np.sqrt(strengths[:-3:-1].clip(0))
    for _ in range(100):
        apart = np.linalg.norm(points[:, None] - points, axis=2)
        pull = np.divide(wanted, apart, out=np.zeros_like(apart), where=apart > 0)
        points = (np.diag(pull.sum(axis=1)) - pull) @ points / size
    return points


def _bars(request: _Request) -> Any:
    options = request.options(Collocates, top=20)
    (rows, labels), by = request.ranked(options), scores_of(request.database, options).by[0]
    return plots.bars(labels, [row[by] for row in rows], value_label=by, **request.titles(rows))


def _network(request: _Request) -> Any:
    options = request.options(Collocates, top=60 if request.word is None else 10)
    (rows, labels), by = request.ranked(options), scores_of(request.database, options).by[0]
    pairs = list(rows)
    if request.word is not None and options.collocate_layer in (None, options.layer or "word"):
        if len(labels) > _MOST_BRANCHES:
            raise UsageError(
                f"A word's network has at most {_MOST_BRANCHES} branches. Lower {flag('top')}."
            )
        further = replace(options, top=_SECOND_ORDER)
        for label in labels:
            pairs += ranking.collocates(request.database, escaped(label), further)
    edges = [(p.word, p.collocate, p[by] or 0) for p in pairs if p.word != p.collocate]
    return plots.network(edges, focus=request.word and rows[0].word, **request.titles(rows))


def _scatter(request: _Request) -> Any:
    options = request.options(Collocates, top=300, by="ll,pmi")
    scores = scores_of(request.database, options)
    names = list(dict.fromkeys([*scores.by, *scores.shown]))
    if len(names) != 2:
        raise UsageError(
            f"`plot scatter` sets two measures against each other, as in {flag('by', 'll,pmi')}."
        )
    rows, labels = request.ranked(options)
    x, y = ([row[name] for row in rows] for name in names)
    return plots.scatter(labels, x, y, x_label=names[0], y_label=names[1], **request.titles(rows))


_KINDS: dict[str, Callable[[_Request], Any]] = {
    "arrows": _arrows,
    "heatmap": _heatmap,
    "map": _map,
    "bars": _bars,
    "network": _network,
    "scatter": _scatter,
}


def plot(
    database: Database, kind: str, word: str | None, target: File | None, options: Plotting
) -> Any:
    if kind not in _KINDS:
        raise unknown("plot", kind, _KINDS)
    require("matplotlib", "plot")
    if target is not None:
        plots.check_path(target)
    figure = _KINDS[kind](_Request(database, kind, word, options))
    if target is not None:
        made = provenance.current()
        plots.save(figure, target, made.of_picture(target) if made else None)
    return figure
