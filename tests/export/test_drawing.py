import logging
import subprocess
import sys
from datetime import date, datetime
from itertools import combinations
from pathlib import Path
from unittest.mock import patch
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from helpers import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.text import Text

from colldb.errors import ColldbError, UsageError
from colldb.export import plots
from colldb.export.plots.graph import arrange

# Only a program's own filters can hide this one. test_process_state.py checks the command line's.
pytestmark = pytest.mark.filterwarnings("error", r"ignore:Glyph \d+ .*missing")

AXES = {"x_label": "across", "y_label": "up", "title": "Title"}
VALUE = {"value_label": "score", "title": "Title"}
KINDS = {
    "arrows": lambda words, x, y: plots.arrows(words, x, y, **AXES),
    "scatter": lambda words, x, y: plots.scatter(words, x, y, **AXES),
    "word_map": lambda words, x, y: plots.word_map(words, x, y, focus="war", title="Title"),
    "network": lambda words, x, y: plots.network(
        [(word, words[i // 3], x[i]) for i, word in enumerate(words)], focus="war", title="Title"
    ),
    "bars": lambda words, x, y: plots.bars(words, x, **VALUE),
    "intervals": lambda words, x, y: plots.intervals(
        words, x, x - abs(y), x + abs(y), left_label="old " * 40, right_label="new", **VALUE
    ),
    "heat_map": lambda words, x, y: plots.heat_map(words, words[:3], np.outer(x, y[:3]), **VALUE),
    "lines": lambda words, x, y: plots.lines(
        {word: (words[:2], [x[i], y[i]][: len(words)]) for i, word in enumerate(words[:12])}, **AXES
    ),
}
every_kind = pytest.mark.parametrize("draw", KINDS.values(), ids=KINDS)


def drawn(figure):
    """The texts that reach the page. Axes also hold ticks that they do not show."""
    with patch.object(Text, "draw", autospec=True, side_effect=Text.draw) as draw:
        figure.draw_without_rendering()
    called = dict.fromkeys(call.args[0] for call in draw.call_args_list)
    return [text for text in called if text.get_visible() and text.get_text()]


def texts(figure):
    return [text.get_text() for text in drawn(figure)]


def boxes(figure):
    return [(text.get_text(), text.get_window_extent()) for text in drawn(figure)]


def assert_legible(figure):
    found = boxes(figure)
    for text, box in found:
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), text
    for (first, a), (second, b) in combinations([(text, box.extents) for text, box in found], 2):
        assert not ((a[:2] < b[2:]).all() and (b[:2] < a[2:]).all()), (first, second)


word = st.sampled_from(["war", "peace", "W" * 70, "戦争", "$x$", "Ångström"]) | st.text(max_size=9)
value = st.sampled_from([0, 1, 1.01]) | st.floats(-5, 5, width=16) | st.integers(-(10**6), 10**6)


@pytest.mark.slow
@every_kind
@settings(max_examples=6)
@given(rows=st.lists(st.tuples(word, value, value), min_size=1, max_size=20))
def test_texts_neither_collide_nor_leave_the_figure(draw, rows):
    words, x, y = zip(*rows, strict=True)
    assert_legible(draw(words, np.array(x, float), np.array(y, float)))


@pytest.mark.parametrize("kind", ["arrows", "word_map", "lines"])
def test_words_on_one_spot_all_get_a_label(kind):
    words = [f"word{i}" for i in range(12)]
    figure = KINDS[kind](words, np.ones(12), np.ones(12))
    assert set(words) <= {text.split()[0] for text in texts(figure)}
    assert_legible(figure)


@every_kind
def test_labels_reach_an_svg_as_harmless_text(draw):
    words = ["$x^$", "_x", "a\x00<b>\ud800", "long" * 50]
    plots.save(draw(words, np.arange(4.0), np.arange(4.0)), "a.svg")
    shown = [node.text.split(" (")[0] for node in ElementTree.parse("a.svg").findall(".//{*}text")]
    assert {"$x^$", "_x", "a\\x00<b>\ufffd"} <= set(shown)
    assert any(text.startswith("longlong") and text.endswith("…") for text in shown)


@every_kind
def test_nothing_to_draw(draw):
    with pytest.raises(UsageError, match="nothing to draw"):
        draw([], np.empty(0), np.empty(0))


def test_too_much_or_uneven_data():
    with pytest.raises(UsageError, match="room for 100 rows, not 101"):
        plots.bars(["a"] * 101, [1] * 101, **VALUE)
    with pytest.raises(UsageError, match="2 values"):
        plots.bars(["a", "b"], [1], **VALUE)


def test_arrows_keep_their_angles():
    figure = plots.arrows(["amour", "idiot", "nul"], [19, 2, 0], [940, -6, 0], **AXES)
    origin, corner = figure.axes[0].transData.transform([(0, 0), (1, 1)])
    assert np.subtract(*(corner - origin)) == pytest.approx(0, abs=1e-9)
    assert {"amour (19, 940)", "idiot (2, −6)", "nul (0, 0)"} <= set(texts(figure))


def test_an_unseen_cell_differs_from_zero():
    figure = plots.heat_map(["a"], ["x", "y", "z"], [[np.nan, 0, -7]], **VALUE)
    figure.canvas.draw()
    mesh = figure.axes[0].collections[0]
    unseen, zero, negative = mesh.get_facecolor()
    assert (unseen[3], zero[3]) == (0, 1)
    assert zero[0] == pytest.approx(zero[2]) and negative[0] > negative[2]
    assert {"unseen", "−7"} <= set(texts(figure))


def test_the_first_bar_is_on_top():
    figure = plots.bars(["first", "second", "third"], [1.5, -2, None], **VALUE)
    found = dict(boxes(figure))
    assert found["first"].y0 > found["second"].y0 > found["third"].y0
    assert [bar.get_width() for bar in figure.axes[0].patches] == [1.5, -2, 0]


@pytest.mark.slow
def test_a_crowded_scatter_labels_the_earlier_points(caplog):
    random = np.random.default_rng(0)
    x, y = random.lognormal(3, 2, 300), random.normal(size=300)
    y[-1] = np.nan
    figure = plots.scatter([f"collocation {i}" for i in range(300)], x, y, **AXES)
    shown = {int(text.split()[1]) for text in texts(figure) if text.startswith("collocation")}
    assert set(range(20)) < shown and len(shown) < 299
    assert (figure.axes[0].get_xscale(), figure.axes[0].get_yscale()) == ("log", "linear")
    assert "leaves out 1 point" in caplog.text
    assert_legible(figure)
    plots.save(figure, "a.svg")
    assert len(ElementTree.parse("a.svg").findall(".//{*}text")) == len(drawn(figure))
    signed = plots.scatter("abcde", [-3, 0, 1, 2, 9000], range(5), **AXES)
    assert signed.axes[0].get_xscale() == "symlog"


def test_a_scatter_takes_scores_of_any_size():
    assert_legible(plots.scatter("abcd", [1e-300, 1e-250, 1e-200, 1], [1, 2, 3, 1e300], **AXES))


@pytest.mark.parametrize(
    ("x", "tick"),
    [
        ([1900, 1950, 2000], "2000"),
        ([date(1900, 1, 1), date(1901, 1, 1), date(2000, 1, 1)], "1960"),
        ([datetime(2020, 3, 1, hour) for hour in (1, 2, 3)], "02:00"),
        (["spring", "summer", "autumn"], "summer"),
    ],
)
def test_lines_have_gaps_and_fitting_ticks(x, tick):
    figure = plots.lines({"war": (x, [1, None, 3]), "none": ([], [])}, **AXES)
    np.testing.assert_array_equal(figure.axes[0].lines[0].get_ydata(), [1, np.nan, 3])
    assert {tick, "war", "none"} <= set(texts(figure))
    assert_legible(figure)


def test_the_legend_stays_on_the_page_with_many_measures():
    n = np.arange(1, 200)
    curves = [plots.Curve(f"measure {i}", 1 / i, n, 1 / (n + i), n / 199) for i in range(1, 41)]
    figure = plots.precision_curves(curves, 0.01, title="Many")
    assert "and 10 more" in texts(figure)
    assert_legible(figure)


@pytest.mark.slow
def test_the_largest_tables_are_legible():
    words = [f"word{i}" for i in range(100)]
    assert_legible(plots.bars(words, np.linspace(-1e9, 1e9, 100), **VALUE))
    assert_legible(plots.heat_map(words[:60], words[:60], np.full((60, 60), 1e7), **VALUE))
    assert_legible(plots.heat_map(words[:60], words[:1], np.full((60, 1), np.nan), **VALUE))


def test_components_are_laid_out_apart():
    pairs = np.array([(0, leaf) for leaf in range(1, 30)] + [(i, i + 1) for i in range(30, 70, 2)])
    xy = arrange(70, pairs, 1.4)
    assert min(np.hypot(*(a - b)) for a, b in combinations(xy, 2)) > 0.5
    assert not ((xy[30:] >= xy[:30].min(axis=0)) & (xy[30:] <= xy[:30].max(axis=0))).all(1).any()


@pytest.mark.slow
def test_a_large_component_keeps_neighbours_close_and_is_the_same_each_time():
    pairs = np.array([(i // 4, i) for i in range(1, 210)])
    xy = arrange(210, pairs, 1.4)
    apart = np.linalg.norm(xy[:, None] - xy, axis=2)
    assert apart[tuple(pairs.T)].mean() < apart.mean() / 3
    np.testing.assert_array_equal(arrange(210, pairs, 1.4), xy)


def test_heavier_edges_are_wider():
    edges = [("a", "b", -1), ("b", "c", 2), ("c", "d", 0), ("d", "c", 9)]
    figure = plots.network(edges, focus="b", title="Title")
    first, second, third = figure.axes[0].collections[0].get_linewidths()
    assert first < second < third
    assert [t.get_text() for t in drawn(figure) if t.get_weight() == "bold"] == ["b", "Title"]


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89P"), ("a.svg", b"<?"), ("a.pdf", b"%P")]
)
def test_the_same_input_gives_the_same_bytes(name, start):
    before, written = matplotlib.rcParams.copy(), []
    for _ in range(2):
        plots.save(KINDS["network"](list("abcdef"), np.arange(6), None), name)
        written.append(Path(name).read_bytes())
    assert written[0] == written[1] and written[0].startswith(start)
    assert dict.items(matplotlib.rcParams) == dict.items(before)


def test_bad_paths():
    with pytest.raises(UsageError, match=r"\.png, \.svg or \.pdf"):
        plots.check_path("a.jpg")
    with pytest.raises(ColldbError, match="cannot be written"):
        plots.save(plots.bars(["a"], [1], **VALUE), "absent/a.png")


def test_other_fonts_fill_in_and_what_none_has_is_one_notice(caplog):
    # Of matplotlib's own fonts only STIX has the first character. The others are unassigned.
    with caplog.at_level(logging.WARNING):
        figure = plots.bars(["\u210a", "\u0378", "\u0379"], [1, 2, 3], **VALUE)
        plots.save(figure, "a.png")
    label = figure.axes[0].get_yticklabels()[0]
    assert len(label.get_fontfamily()) == 2
    [message] = caplog.messages
    assert "No installed font has \u0378, \u0379, so" in message


@pytest.mark.slow
def test_labels_that_do_not_fit_print_nothing_and_leave_the_process_alone():
    code = (
        "import multiprocessing, sys, threading; from colldb.export import plots;"
        "plots.word_map(['W' * 20] * 60, [0] * 60, [0] * 60, focus=None, title='');"
        "plots.network([('a', 'b', 1), ('b', 'c', 1)], focus=None, title='');"
        "print(threading.active_count(), multiprocessing.get_start_method(allow_none=True),"
        "'matplotlib.pyplot' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert done.stdout == "1 None False\n", done.stderr


def test_matplotlib_is_needed_only_to_draw():
    code = (
        "import sys; sys.modules['matplotlib'] = None; from colldb.export import plots;"
        "plots.bars(['a'], [1], value_label='', title='')"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert "UsageError: This needs matplotlib, from colldb's `plot` extra" in done.stderr
