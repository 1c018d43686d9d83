"""`count --spark`, from its options to the stored count."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from colldb.counting.plan import ADJACENT, Window
from colldb.errors import UsageError, flag, require
from colldb.options import Count, Counting
from colldb.query.view import BUILT_IN_EDGES
from colldb.readers.decoding import encoding_named
from colldb.reports.planning import segments_of, window_of
from colldb.runtime import progress
from colldb.spark import cluster, documents, executor, storing, stretches
from colldb.spark.folders import GLOB, Place, has_scheme
from colldb.spark.statements import querying
from colldb.text.language import Language
from colldb.text.tokeniser import Tokeniser
from colldb.text.words import VERSION

_PARTS = ("words", "pairs")
_PARTITIONS = "spark.sql.adaptive.coalescePartitions.initialPartitionNum"
_MEETINGS_A_PARTITION = 5_000_000


def count(path: Path, name: str, options: Count) -> int:
    """Count on Spark, and store the result in place of any count of that name. Returns the number
    of pairs. The database is written, and made if it is missing, only once Spark is done."""
    _check_served(options)
    window = None if segments_of(options) else window_of(options, ADJACENT)
    settings = cluster.settings_of(options.spark_conf)
    _check_places(options, cluster.is_local(cluster.master_of(options.spark)))
    language = storing.language_for(path, name, options)
    Tokeniser(language)  # refuses a bad pattern
    with tempfile.TemporaryDirectory(prefix="colldb-counts-") as scratch:
        with cluster.running(options.spark, settings) as session:
            output = _output(session, options.spark_output or scratch)
            sizes = _count(session, output, language, window, options)
            folders = {part: (output / part).on_driver(Path(scratch, part)) for part in _PARTS}
        about = {"input": os.fspath(options.input or ""), "min_freq": options.min_freq, **sizes}
        made_with = options.given(Counting) | {"spark": about}
        with progress.task(f"Storing {name}"):
            storing.store(path, name, folders, made_with, language, window, options)
    return sizes["pairs"]


def _check_served(options: Count) -> None:
    if options.drop:
        raise UsageError(
            f"{flag('drop')} needs no Spark. Leave out {flag('spark')} and its options."
        )
    given = options.given()
    of_text = "pattern", "relation", "grammar", "subcorpus", "tagger"
    unserved = [flag(name) for name in of_text if name in given]
    if options.layer not in (None, "word", "form"):
        unserved.append(flag("layer", options.layer))
    if options.segment not in (None, "sentence"):
        unserved.append(flag("segment", options.segment))
    if options.within not in (None, *BUILT_IN_EDGES):
        unserved.append(flag("within", options.within))
    if options.convention == "span":
        unserved.append(flag("convention", "span"))
    if unserved:
        raise UsageError(
            f"Spark cannot serve {', '.join(unserved)}: it counts windows or sentences, of "
            "words or forms, in all the documents. Leave that out, or use `colldb load` and "
            f"count without {flag('spark')}."
        )
    if options.spark_conf and not isinstance(options.spark, str):
        raise UsageError(
            f"{flag('spark_conf')} cannot change a session that is running. Leave it out."
        )
    encoding_named(options.encoding)


def _check_places(options: Count, is_local: bool) -> None:
    if not options.input:
        raise UsageError(
            f"{flag('spark')} needs {flag('input')}: the text or Parquet files for it to count."
        )
    if not (is_local or options.spark_output):
        raise UsageError(
            f"A cluster needs {flag('spark_output')}: a folder that its executors can write and "
            "this machine can read, such as hdfs:///tmp/counts."
        )
    given = os.fspath(options.input)
    is_plain_path = not (has_scheme(given) or GLOB.search(given))
    if is_local and is_plain_path and not os.path.exists(given):  # noqa: PTH110 (any length)
        raise documents.missing(given)


def _output(session: Any, folder: str | os.PathLike[str]) -> Place:
    output = Place(session, os.fspath(folder))
    for part in _PARTS:
        if (output / part).exists():
            raise UsageError(
                f"{flag('spark_output', folder)} already holds {part}, which was left untouched. "
                "Remove it, or name another folder."
            )
    if not output.make_folder():
        raise UsageError(f"{flag('spark_output', folder)} cannot be made. Name another folder.")
    return output


def _count(
    session: Any, output: Place, language: Language, window: Window | None, options: Count
) -> dict[str, int]:
    """Write the Parquet files. With no window, sentences pair the words. Returns the numbers of
    documents, tokens, words and pairs, and of any sentences."""
    found = documents.find(session, options)
    notices = session.sparkContext.accumulator(set(), executor.Notices())
    job = executor.Job(
        language,
        VERSION,
        encoding=options.encoding if found.format == "text" else None,
        is_format_named=options.input_format is not None,
        layer=options.layer or "word",
        within=options.within or "document",
        reach=window.reach if window else None,
        notices=notices,
    )
    frame = found.frame.mapInArrow(job, stretches.SCHEMA)
    frame.persist(require("pyspark", "spark").StorageLevel.DISK_ONLY)
    with querying(session, frame) as query:
        with progress.task("Tokenising"):
            size = query("sizes").first()
        for message in sorted(notices.value):
            progress.notice(message)
        sizes = {"documents": found.count, "tokens": size.tokens}
        if window:
            left, right, nearest = window
            distances = [*range(nearest, right + 1)]
            if not window.is_symmetric:
                distances += range(-left, 1 - nearest)
            meetings = size.tokens * len(distances)
            words = partial(query, "words", left_span=left, right_span=right, min_distance=nearest)
            pairs = partial(query, "pairs", distances=distances, is_symmetric=window.is_symmetric)
        else:
            sizes["sentences"], meetings = size.stretches, size.pairs
            words, pairs = partial(query, "sentence_words"), partial(query, "sentence_pairs")
        with progress.task("Counting words"):
            sizes["words"] = _write(words(), output / "words")
        with progress.task("Counting pairs"), _partitioned(session, meetings):
            sizes["pairs"] = _write(pairs(min_freq=options.min_freq), output / "pairs")
    return sizes


@contextmanager
def _partitioned(session: Any, meetings: int) -> Iterator[None]:
    """Shuffle into parts that fit an executor's memory, unless the user chose their number."""
    if session.conf.get(_PARTITIONS, None) is not None:
        yield
        return
    least = 2 * session.sparkContext.defaultParallelism
    session.conf.set(_PARTITIONS, max(least, meetings // _MEETINGS_A_PARTITION))
    try:
        yield
    finally:
        session.conf.unset(_PARTITIONS)


def _write(frame: Any, folder: Place) -> int:
    """Returns the number of rows, as the executors counted them."""
    watch = require("pyspark.sql", "spark").Observation()
    number = require("pyspark.sql.functions", "spark").expr("count(*) AS written")
    frame.observe(watch, number).write.parquet(str(folder), compression="zstd")
    return watch.get.get("written", 0)
