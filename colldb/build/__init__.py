"""Changes a corpus: takes documents from the readers into the store, and removes them."""

from typing import Any

from colldb.build.opening import names_a_database

__all__ = ["names_a_database"]


def __getattr__(name: str) -> Any:
    if name != "Preview":
        raise AttributeError(name)
    from colldb.build.preview import Preview

    return Preview
