"""Notices that would be the same for each file of a corpus."""

from weakref import WeakKeyDictionary

from colldb.options import Reading
from colldb.runtime.progress import notice

_GIVEN: WeakKeyDictionary[Reading, set[str]] = WeakKeyDictionary()


def hint(options: Reading, topic: str, message: str) -> None:
    """Give a notice once a load. Each load has its own `options`."""
    topics = _GIVEN.setdefault(options, set())
    if topic not in topics:
        topics.add(topic)
        notice(message)
