"""The most that the format can hold. Its ids, and positions in a document, have 32 bits."""

from colldb.errors import DataError, flag

MOST = 2_000_000_000  # below 2 ** 31, with room for the neighbours that queries look at

_IN_ANOTHER = (
    f"Nothing was stored. Load the rest into another database, or use count {flag('spark')}."
)


def check_id(highest: int, kind: str) -> None:
    """`kind` is what the ids stand for, in the plural."""
    if highest > MOST:
        raise DataError(f"A database holds at most {MOST:,} {kind}. {_IN_ANOTHER}")


def check_document(tokens: int) -> None:
    if tokens > MOST:
        raise DataError(f"A document holds at most {MOST:,} tokens. Nothing was stored. Split it.")
