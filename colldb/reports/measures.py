"""`measures`: what each measure is."""

from colldb.results import Result
from colldb.store import definitions


def describe_measures() -> Result:
    rows = [
        {
            "measure": name,
            "description": measure.description,
            "formula": measure.notes["Formula"],
            "bias": measure.notes["Bias"],
        }
        for name, measure in definitions.measures().items()
    ]
    caption = "O is f12, E is expected; Oij and Eij are the cells of the 2x2 table."
    return Result.of_rows(rows, caption=caption, as_records=True)
