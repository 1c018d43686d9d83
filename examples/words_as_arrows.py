"""Seven French words in the plane of a novel by Hugo and one by Flaubert."""

from pathlib import Path

import colldb

with colldb.open(Path(__file__).with_name("four-novels.csv"), input_format="matrix") as counts:
    counts.plot("arrows", columns=["quatrevingt-treize", "madame-bovary"], output="arrows.png")
    print(counts.similar("bataille", weight="count"))
