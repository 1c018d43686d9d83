"""Draws the first table of docs/performance.md.

uv run benchmarks/chart.py
"""

import re
from pathlib import Path

from matplotlib.figure import Figure

page = Path(__file__).parent.parent / "docs" / "performance.md"
table = re.search(r"(^\|.*\n)+", page.read_text("utf-8"), re.MULTILINE)[0]
rows = [line.strip("| ").split(" | ") for line in table.splitlines()[2:]]
tools = [re.match(r"\w+", row[0])[0] for row in rows]
colours = ["#1f6feb" if tool == "colldb" else "#b0b7c0" for tool in tools]

figure = Figure(figsize=(8, 2.2), layout="constrained")
figure.suptitle("10 million words, raw text to the top 25 bigrams (less is better)", fontsize=11)
for axes, (title, column) in zip(
    figure.subplots(1, 2), [("Seconds", 1), ("Peak memory, MB", 3)], strict=True
):
    labels = [row[column] for row in rows]
    bars = axes.barh(tools, [float(label.replace(",", "")) for label in labels], color=colours)
    axes.bar_label(bars, labels, padding=3)
    axes.set_title(title, fontsize=10, loc="left")
    axes.invert_yaxis()
    axes.margins(x=0.15)
    axes.set_xticks([])
    axes.tick_params(length=0)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
figure.savefig(page.with_suffix(".png"), dpi=110)
