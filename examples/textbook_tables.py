"""Jurafsky and Martin's example of PPMI (Speech and Language Processing, 2019), table by table."""

from pathlib import Path

import colldb

TABLES = {
    "Counts": {"margins": True},
    "Joint probabilities": {"weight": "probability", "margins": True},
    "PPMI": {"weight": "ppmi"},
    "PPMI with alpha 0.75": {"weight": "ppmi_alpha"},
    "Counts with add-2": {"add_k": 2},
    "PPMI with add-2": {"weight": "ppmi", "add_k": 2},
}

with colldb.open(Path(__file__).with_name("jurafsky-martin.csv"), input_format="matrix") as counts:
    for title, options in TABLES.items():
        print(f"{title}\n{counts.matrix(**options)}\n")
