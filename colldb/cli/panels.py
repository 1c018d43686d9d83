"""Where each option stands in `--help`."""

import dataclasses

from colldb import options
from colldb.cli.showing import Output, Picture

FIRST = "Options"  # the common ones, and then those that are a command's own
_COMMON = ["window", "by", "min_freq", "stopwords", "subcorpus", "top", "output"]


def _names(*groups: type[options.Options]) -> list[str]:
    return [field.name for group in groups for field in dataclasses.fields(group)]


PANELS = {
    FIRST: _COMMON,
    "What to count": _names(options.Counting, options.Matching, options.TwoLayers),
    "What to keep": [*_names(options.PairFilters), "min", "min_docs", "self_pairs"],
    "How to rank": [
        *("measures", "significance", "alpha", "shift", "add_k", "good_turing"),
        *("distance_weighting", "dispersion", "stability", "resamples", "seed"),
    ],
    "Output": _names(Output, Picture, options.Shaping),
    "Input": [*_names(options.Opening), "counts"],
}
_ORDER = [name for names in PANELS.values() for name in names]


def panel_of(name: str) -> str:
    return next((panel for panel, names in PANELS.items() if name in names), FIRST)


def place_of(name: str) -> float:
    return _ORDER.index(name) if name in _ORDER else len(_COMMON) - 0.5
