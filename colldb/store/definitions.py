"""The views and macros in sql/: what they say of themselves, and how they get into a database."""

import hashlib
import os
import re
import uuid
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter

from colldb.runtime.resources import folder
from colldb.store import attributes
from colldb.store.executor import MAIN
from colldb.store.expressions import quoted, text_literal
from colldb.store.session import INTERNAL, Session, without_schema
from colldb.text.stopwords import LANGUAGES, function_words

HASH_SETTING = "sql_hash"
RESERVED_FIELDS = ("document", "document_id", "tokens")
# A macro reads the table x as _x. No analyst's CTE hides that name, and unlike main.x, it leads to the
# language that is in use.
_TABLES = (
    *("settings", "catalogue", "terms", "labels", "blocks", "positions", "word_frequencies"),
    *("token_attributes", "contractions", "stored_regions", "merged_layers", "merged_blocks"),
    *("stored_counts", "stored_pairs", "own_marginals", "stored_vectors"),
)
_CREATE = "CREATE OR REPLACE "
_IN_USE = "_in_use"  # the schema of the macro that `tie_macros` makes
# The guard is bound first. A join with it would lose the rows' order, and a CTE is slow to plan in 1.4.
_GUARDED = """{head} AS TABLE
SELECT * EXCLUDE (is_in_use) FROM (SELECT {guard}() AS is_in_use WHERE false UNION ALL BY NAME FROM (
{body}
))"""
_NOTES = ("Formula", "Bias", "Directional", "Capped", "Arguments", "On request", "Needs")
_MEASURES_GO_HERE = "/* a column for each file in measures/ */"
_LANGUAGES_GO_HERE = "/* the same for each further language */"
_STOP_LISTS_GO_HERE = "/* a row for each stop list */"


@dataclass(frozen=True)
class Definition:
    name: str
    is_internal: bool
    kind: str  # as COMMENT ON calls it
    sql: str
    description: str
    notes: dict[str, str]  # the `-- Key: value` lines of its header
    parameters: tuple[str, ...]
    options: tuple[str, ...]  # the parameters that have a default

    @classmethod
    def read(cls, name: str, file: str) -> "Definition":
        header, _, body = _text_of(file).partition(_CREATE)
        prose, notes = [], {}
        for line in re.findall(r"^-- (.*)", header, re.MULTILINE):
            if note := re.fullmatch(rf"({'|'.join(_NOTES)}): (.*)", line):
                notes[note[1]] = note[2]
            else:
                prose.append(line)
        kind = "MACRO TABLE" if " AS TABLE\n" in body else body.partition(" ")[0]
        listed = notes.get("Arguments") or body.partition("(")[2].partition(")")[0]
        parameters = tuple(each.strip() for each in listed.split(",") if ":=" not in each)
        options = tuple(re.findall(r"(\w+) :=", listed))
        is_internal = f" {INTERNAL}.{name}(" in body.partition("\n")[0]
        return cls(name, is_internal, kind, body, " ".join(prose), notes, parameters, options)

    @classmethod
    def second_name(cls, table: str) -> "Definition":
        about = f"The table {table}, as macros read it."
        return cls(f"_{table}", True, "VIEW", f"VIEW _{table} AS FROM {table};", about, {}, (), ())

    @property
    def full_name(self) -> str:
        is_in_schema = self.is_internal and self.kind != "VIEW"
        return f"{INTERNAL}.{self.name}" if is_in_schema else self.name

    @property
    def reads_the_text(self) -> bool:
        """Whether it is a macro that a user calls for rows."""
        return self.kind == "MACRO TABLE" and not self.is_internal

    @property
    def call(self) -> str:
        """A measure's call on a contingency relation, whose columns its parameters are named for."""
        return f"{self.name}({', '.join(self.parameters)})"

    @property
    def signature(self) -> str:
        """A macro's name and parameters, with their defaults."""
        listed = " ".join(self.sql.partition("(")[2].partition(")")[0].split())
        return f"{self.name}({listed})"

    @property
    def comment(self) -> str:
        formula = self.notes.get("Formula")
        return f"{self.description} Formula: {formula}" if formula else self.description


@cache
def _files(*under: str) -> list[str]:
    """Those in sql/ or a folder of it, in order. Each start lists them, and pathlib would be slow."""
    found = [
        f"{place}{os.sep}{name}"
        for place, _, names in os.walk(folder("sql").joinpath(*under))
        for name in names
        if name.endswith((".sql", ".toml"))
    ]
    return sorted(found, key=lambda file: file.split(os.sep))  # noqa: PTH206


def _text_of(file: str) -> str:
    with open(file, "rb", buffering=0) as stream:  # noqa: PTH123
        return stream.read().decode().replace("\r\n", "\n")


def _by_stem(files: Iterable[str]) -> dict[str, str]:
    return {f.rpartition(os.sep)[2].removesuffix(".sql"): f for f in files if f.endswith(".sql")}


class _Definitions(Mapping[str, Definition]):
    """A file is read when its definition is first asked for."""

    def __init__(self) -> None:
        self._known = {each.name: each for each in map(Definition.second_name, _TABLES)}
        self._files = dict.fromkeys(self._known, "") | _by_stem(_files())

    def __getitem__(self, name: str) -> Definition:
        if name not in self._known:
            self._known[name] = Definition.read(name, self._files[name])
        return self._known[name]

    def __contains__(self, name: object) -> bool:
        return name in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


@cache
def by_name() -> Mapping[str, Definition]:
    return _Definitions()


def _in_folder(*under: str) -> list[Definition]:
    return [by_name()[name] for name in _by_stem(_files(*under))]


@cache
def measures() -> dict[str, Definition]:
    return {measure.name: measure for measure in _in_folder("public", "measures")}


def full_name(name: str) -> str:
    """A macro's name as a query must write it. Any other name stays as it is."""
    return by_name()[name].full_name if name in by_name() else name


def _named_in(code: str) -> list[str]:
    called = set(re.findall(r'(\w+)"?\s*\(', code.lower())) & by_name().keys()
    read = set(re.findall(r"(?:FROM|JOIN) (\w+)", code)) & views()
    tables = set(re.findall(r"\b_\w+", code)) & by_name().keys()
    return sorted(called | read | tables)


@cache
def _uses(name: str) -> list[str]:
    code = re.sub(r"--.*", "", _statement(by_name()[name]))
    return [other for other in _named_in(code) if other != name]


def _definitions(names: Iterable[str] | None = None) -> list[Definition]:
    """Some definitions with all that they use, or else all. Each comes after those that it uses."""
    uses: dict[str, list[str]] = {}
    waiting = list(by_name() if names is None else names)
    for name in waiting:
        if name not in uses:
            uses[name] = _uses(name)
            waiting += uses[name]
    return [by_name()[name] for name in TopologicalSorter(uses).static_order()]


@cache
def _stop_lists() -> str:
    return ", ".join(
        f"({text_literal(lang)}, {text_literal(' '.join(function_words(lang)))})"
        for lang in LANGUAGES
    )


def further_schemas(session: Session) -> list[str]:
    """Those of a parallel corpus's languages, other than the source."""
    listed = session.rows(
        "SELECT schema_name FROM duckdb_tables() WHERE database_name = current_database()"
        " AND table_name = 'blocks' AND starts_with(schema_name, 'lang_') ORDER BY ALL"
    )
    return [name for (name,) in listed]


def _statement(
    definition: Definition, scope: str = "", stored: Sequence[str] = (), schemas: Sequence[str] = ()
) -> str:
    """`stored` are the database's token attributes, and `schemas` its `further_schemas`."""
    columns = "".join(
        f", {measure.call} AS {name}"
        for name, measure in measures().items()
        if name != "f12" and "On request" not in measure.notes
    )
    code = definition.sql.replace(_MEASURES_GO_HERE, columns)
    code = code.replace(_STOP_LISTS_GO_HERE, _stop_lists())
    further = (f"UNION ALL SELECT '{s}', * FROM query('FROM {s}.' || table_name)" for s in schemas)
    code = code.replace(_LANGUAGES_GO_HERE, "\n".join(further))
    return _CREATE + scope + attributes.written_into(code, stored)


@cache
def package_hash() -> str:
    code = "".join(map(_text_of, _files())) + _stop_lists()
    return hashlib.sha256(code.encode()).hexdigest()


def temporary_copies(
    query: str | None,
    present: Collection[str] = (),
    stored: Sequence[str] = (),
    schemas: Sequence[str] = (),
) -> dict[str, str]:
    """Statements by name, for the definitions that a query needs, or all, less those `present`."""
    named = None if query is None else [n for n in _named_in(query) if n not in present]
    return {
        each.name: without_schema(_statement(each, "TEMP ", stored, schemas))
        for each in _definitions(named)
        if each.name not in present
    }


@cache
def views() -> set[str]:
    """The public ones."""
    return {d.name for d in _in_folder("public") if d.kind == "VIEW"}


def install_macros(session: Session) -> None:
    """Internal macros that an earlier colldb had, and this one lacks, go with their schema."""
    session.run(f"DROP SCHEMA IF EXISTS {INTERNAL} CASCADE; CREATE SCHEMA {INTERNAL}")
    wanted = [d for d in _definitions() if d.name not in views() and not d.reads_the_text]
    schemas = further_schemas(session)
    session.run("\n".join(_statement(d, schemas=schemas) for d in wanted))
    _comment_on(session, [d for d in wanted if d.kind != "VIEW"])
    tie_macros(session)
    session.set(HASH_SETTING, package_hash())


def tie_macros(session: Session) -> None:
    """Make the public macros that read the text, such that they run on no other.

    DuckDB looks for a macro's tables in the database that is in use, so after `USE a`, `b.pairs()`
    would count a's text. Each therefore calls a macro that no other file has, and whose name is then
    the error's message. A copy has that too, so this is done again whenever the text changes."""
    session = session.in_schema(MAIN)
    advice = (
        f"USE this macro's database first, as it reads the one in use ({uuid.uuid4().hex[:12]})"
    )
    guard = f"{_IN_USE}.{quoted(advice)}"
    session.run(
        f"DROP SCHEMA IF EXISTS {_IN_USE} CASCADE; CREATE SCHEMA {_IN_USE};"
        f"CREATE MACRO {guard}() AS true;"
        f"COMMENT ON MACRO {guard} IS 'Keeps a macro from reading another corpus than its own.'"
    )
    wanted = [d for d in _in_folder("public") if d.reads_the_text]
    for each in wanted:
        head, _, body = _statement(each).partition(" AS TABLE\n")
        session.run(_GUARDED.format(head=head, guard=guard, body=body.strip().removesuffix(";")))
    _comment_on(session, wanted)


def install_views(session: Session) -> None:
    """Give a language its views, in a database that has the macros, and let those reach it."""
    wanted = [d for d in _definitions() if d.kind == "VIEW"]
    reaching = by_name()["in_each_language"]
    session.run(_statement(reaching, schemas=further_schemas(session)))
    stored = attributes.stored(session.settings())
    session.run("\n".join(_statement(d, stored=stored) for d in wanted))
    _comment_on(session, [*wanted, reaching])
    comment_columns(session, ["sized_vectors", *(d.name for d in wanted)])


def _comment_on(session: Session, wanted: Iterable[Definition]) -> None:
    # A bare name would find the temporary macro that hides beta_quantile.
    file = quoted(session.value("SELECT current_database()"))

    def place(each: Definition) -> str:
        return each.full_name if "." in each.full_name else f"{session.schema}.{each.name}"

    session.run(
        "\n".join(
            f"COMMENT ON {d.kind} {file}.{place(d)} IS {text_literal(d.comment)};" for d in wanted
        )
    )


def reinstall_view(session: Session, name: str) -> None:
    """Make a view anew, after the columns of what it reads have changed."""
    view = by_name()[name]
    statement = _statement(view, stored=attributes.stored(session.settings()))
    session.run(f"{statement}\nCOMMENT ON VIEW {name} IS {text_literal(view.comment)}")
    comment_columns(session, [name])


@cache
def _meanings() -> dict[str, str]:
    """Of the views' columns."""
    import tomllib

    listed = tomllib.loads((folder("sql") / "public" / "columns.toml").read_text("utf-8"))
    return {name: measure.comment for name, measure in measures().items()} | listed


def comment_columns(
    session: Session, views: list[str], subcorpora: Mapping[str, str] | None = None
) -> None:
    """`subcorpora` say what the columns of those names mean."""
    columns = session.rows(
        "SELECT table_name, column_name FROM duckdb_columns()"
        " WHERE schema_name = current_schema() AND list_contains($views, table_name)",
        views=views,
    )
    statements, further = [], attributes.further(session.settings())
    for view, column in columns:
        if view in ("documents", "typed_metadata") and column not in RESERVED_FIELDS:
            meaning = (subcorpora or {}).get(column, "Metadata, as it was loaded")
        elif view == "tokens" and column in further:
            meaning = "A further column of a vertical file"
        elif view.startswith("_"):
            meaning = f"As in the table {view[1:]}"
        else:
            meaning = _meanings()[column]
        statements.append(f"COMMENT ON COLUMN {view}.{quoted(column)} IS {text_literal(meaning)};")
    session.run("\n".join(statements))
