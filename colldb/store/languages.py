"""The languages of a parallel corpus. Each has its own tables, in a schema of its own.

So nothing can mix two of them, and all that works on a corpus works on each.
"""

from collections.abc import Collection

from colldb.errors import DataError, UsageError, flag
from colldb.store import definitions, formats, metadata, subcorpora, vectors
from colldb.store.executor import MAIN, SqlExecutor
from colldb.store.session import Session
from colldb.text.codes import CODE, parts
from colldb.wording import dashed

MOST_LANGUAGES = 200


def listed(executor: SqlExecutor) -> dict[str, str]:
    """Each language's schema, the source's first. A corpus that is not parallel has none."""
    return dict(executor.facts("SELECT lang, schema FROM languages ORDER BY rowid"))


def own(executor: SqlExecutor) -> str | None:
    """The language that an executor reads, if the corpus is parallel."""
    return next((lang for lang, at in listed(executor).items() if at == executor.schema), None)


def in_a_command(executor: SqlExecutor) -> str:
    """What a suggested command line needs at its end, to be about the same language."""
    return "" if executor.schema == MAIN else f" {dashed('lang')} {own(executor)}"


def choice(executor: SqlExecutor) -> str:
    """What a query starts with in another client, which may have been in any language before."""
    return f"USE {executor.schema};\n" if listed(executor) else ""


def each(session: Session) -> list[Session]:
    """The session in each language, the source first. Any corpus has that one."""
    return [session.in_schema(schema) for schema in listed(session).values() or [MAIN]]


def is_same(code: str, other: str) -> bool:
    return parts(code) == parts(other)


def fitting(asked: str, known: Collection[str]) -> list[str]:
    """The same code; or else those that say more or less of one language, as fr-FR does of fr."""
    wanted = parts(asked)
    same = [code for code in known if is_same(code, asked)]
    return same or [code for code in known if all(map(str.__eq__, parts(code), wanted))]


def chosen(asked: str, known: Collection[str], option: str, holder: object) -> str:
    found = fitting(asked, known)
    if len(found) == 1:
        return found[0]
    if found:
        raise UsageError(f"{flag(option, asked)} fits {' and '.join(found)}. Name one of them.")
    raise UsageError(
        f"{flag(option, asked)}: {holder} has no such language. It has {', '.join(known)}."
    )


def add(session: Session, lang: str, *, has_views: bool) -> Session:
    """Make room for a language. The first is the source, and gets the tables that are there."""
    assert CODE.fullmatch(lang), lang
    held = listed(session)
    if len(held) >= MOST_LANGUAGES:
        raise DataError(f"A corpus has at most {MOST_LANGUAGES} languages, and {lang} is one more.")
    schema = "_".join(["lang", *parts(lang)]) if held else MAIN
    session.run("INSERT INTO languages VALUES ($lang, $schema)", lang=lang, schema=schema)
    added = session.in_schema(schema)
    if held:
        session.run(f"CREATE SCHEMA {schema}")
        formats.create_tables(added)
        added.run("INSERT INTO keyed_metadata FROM main.keyed_metadata")
        create_views(added, are_public=has_views)
    return added


def create_views(session: Session, *, are_public: bool) -> None:
    """Those that colldb's own queries read, and the public ones if they are wanted."""
    metadata.create_view(session)
    vectors.create_view(session)
    if are_public:
        definitions.install_views(session)
        definitions.comment_columns(session, ["typed_metadata"])
        subcorpora.add_columns(session)
