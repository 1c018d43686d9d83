"""Holds the parts of speech and relations in a query against those that the corpus has."""

from collections.abc import Sequence

from colldb.errors import UsageError, flag, unknown
from colldb.query.items import Item, Spelling, parse_word
from colldb.query.layers import has_annotation
from colldb.store.executor import SqlExecutor

_HOW = f"Load annotated text such as CoNLL-U, or load with {flag('tagger', 'spacy:MODEL')}."
_OTHER_NAMES = {"obj": "dobj", "dobj": "obj"}  # in Universal Dependencies, and spaCy's English


def _exists(executor: SqlExecutor, labels: Sequence[Spelling], annotation: str) -> bool:
    """Tags and relations share one table of labels, so the text has to tell them apart."""
    used = f"FROM (SELECT unnest({annotation}) AS label_id FROM blocks)"
    query = f"{used} WHERE label_id IN (FROM _internal.matching_labels($likes)) LIMIT 1"
    likes = tuple(label.like for label in labels)
    return bool(executor.facts(query, likes=likes))


def in_use(executor: SqlExecutor, annotation: str) -> list[str]:
    """The labels that `tags` or `relations` hold."""
    used = f"SELECT label FROM labels WHERE label_id IN (SELECT unnest({annotation}) FROM blocks)"
    return sorted(label for (label,) in executor.rows(used))


def check_tags(executor: SqlExecutor, items: Sequence[Item]) -> bool:
    """Returns whether any item has a part of speech."""
    tagged = [item for item in items if item.tags]
    if tagged and not has_annotation(executor, "tags"):
        if not tagged[0].words:  # as with --pos
            raise UsageError(f"This corpus has no tags, so it knows no parts of speech. {_HOW}")
        raise UsageError(
            f"{tagged[0].text} asks for a part of speech, and this corpus has no tags. {_HOW} "
            r"For a slash in a word, write \/."
        )
    for item in tagged:
        if not _exists(executor, item.tags, "tags"):
            raise unknown("part of speech", "*".join(item.tags[0].parts), in_use(executor, "tags"))
    return bool(tagged)


def part_of_speech(given: str | Sequence[str] | None) -> list[Item]:
    """--pos, as the item that stands for any word of those parts of speech."""
    if not given:
        return []
    names = given.split(",") if isinstance(given, str) else given
    return [parse_word("/" + "|".join(str(name).strip() for name in names), flag("pos"))]


def is_relation(executor: SqlExecutor, label: str) -> bool:
    return _exists(executor, [Spelling((label,))], "relations")


def relations(executor: SqlExecutor | None, written: str) -> list[Spelling]:
    labels = list(
        parse_word(written, flag("relation"), has_tags=False).words or [Spelling(("", ""))]
    )
    labels += [Spelling((b,)) for a, b in _OTHER_NAMES.items() if Spelling((a,)) in labels]
    if executor and not has_annotation(executor, "heads"):
        raise UsageError(f"{flag('relation')} needs dependencies, and this corpus has none. {_HOW}")
    if executor and not _exists(executor, labels, "relations"):
        raise unknown("relation", written, in_use(executor, "relations"))
    return labels
