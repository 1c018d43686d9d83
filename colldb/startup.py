"""What makes colldb's own processes start sooner."""

import gc
import sys


class _WithoutPandas:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("The command line does without pandas.", name=name)


def without_pandas() -> None:
    """No command needs pandas, but PyArrow imports it wherever it is installed, and that takes
    longer than most queries do."""
    sys.meta_path.insert(0, _WithoutPandas())
    gc.set_threshold(100_000)  # imports make little garbage, yet set off many collections
