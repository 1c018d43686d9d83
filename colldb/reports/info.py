"""`info`: what a database holds."""

import json

from colldb.errors import flag
from colldb.options import Subcorpus
from colldb.query import regions
from colldb.query.columns import metadata_columns
from colldb.query.layers import has_annotation, token_attributes, word_layers
from colldb.reports.planning import view_of
from colldb.results import Result
from colldb.runtime.progress import counted, some
from colldb.store import fingerprints, languages, subcorpora, vectors
from colldb.store.database import Database
from colldb.store.expressions import func, sql
from colldb.store.session import Session
from colldb.store.steps import Steps, rows_of
from colldb.text.language import Language
from colldb.wording import dashed

_ANNOTATIONS = {"lemmas": "lemmas", "tags": "parts of speech", "heads": "dependencies"}
_UNITS = "SELECT count(*) FROM catalogue"
_REGIONS = "SELECT kind, count(*) FROM stored_regions GROUP BY kind ORDER BY kind"
_WITHOUT_REGIONS = """
SELECT DISTINCT coalesce(source, document) FROM catalogue SEMI JOIN without_regions USING (document_id)
ORDER BY 1
"""


def info(database: Database, options: Subcorpus) -> Result:
    with database.session() as session:
        steps = Steps()
        view = view_of(session, steps, options, "sentence", strict=False)
        sentences = rows_of(view.stream, sql("coalesce(sum(len(starts)), 0)"))
        counts = session.rows("SELECT counts, options FROM stored_counts ORDER BY counts")
        settings = session.settings()
        facts = {
            "documents": view.spans.documents,
            "sentences": session.value(steps.finish(sentences)),
            "tokens": view.spans.tokens,
            "words": session.value(steps.finish(rows_of(view.frequencies(steps), func.count()))),
            "layers": ", ".join(word_layers(session)),
            "annotations": ", ".join(
                v for k, v in _ANNOTATIONS.items() if has_annotation(session, k)
            ),
            "metadata": ", ".join(
                f"{k} ({v.lower()})" for k, v in metadata_columns(session).items()
            ),
            "counts": "; ".join(_described(name, options) for name, options in counts),
            "vectors": vectors.described(session),
            **Language.recorded(settings).as_options(),
            "tokeniser": settings.get("tokeniser"),
            "format_version": database.storage.format_version,
            "file_bytes": database.path.stat().st_size if database.path else None,
            "attributes": ", ".join(token_attributes(session)),
            "clean": settings.get("clean"),
            "regions": "; ".join(_regions(session, *row) for row in session.rows(_REGIONS)),
            "languages": ", ".join(
                f"{lang} ({counted(session.in_schema(schema).value(_UNITS), 'unit')})"
                for lang, schema in languages.listed(session).items()
            ),
            "subcorpora": "; ".join(
                f"{name} ({condition})" for name, condition in subcorpora.listed(session).items()
            ),
            "fingerprint": fingerprints.of_corpus(session),
        }
        hints = []
        if earlier := regions.documents_without_regions(session):
            files = [name for (name,) in session.rows(_WITHOUT_REGIONS)]
            hints.append(
                f"An earlier colldb loaded {counted(earlier, 'document')}, and kept no turns, "
                "paragraphs or other regions. To add them, load again with "
                f"{flag('replace')}: {some(files)}."
            )
    return Result.of_rows([facts], as_records=True, advise=lambda _: hints)


def _regions(session: Session, kind: str, number: int) -> str:
    names = regions.attributes(session, kind)
    return f"{kind} ({number:,}{': ' if names else ''}{', '.join(names)})"


def _described(name: str, options: str) -> str:
    made_with = json.loads(options)
    if "imported" in made_with:
        return f"{name} (imported from {made_with['imported']})"
    spark = made_with.pop("spark", None)
    if spark and spark["min_freq"] > 1:
        made_with["min_freq"] = spark["min_freq"]
    flags = " ".join(f"{dashed(key)} {value}" for key, value in made_with.items())
    if spark:
        sizes = ", ".join(counted(spark[f"{n}s"], n) for n in ("document", "token", "word", "pair"))
        flags = f"{flags} on Spark, from {spark['input']}: {sizes}".lstrip()
    return f"{name} ({flags})" if flags else name
