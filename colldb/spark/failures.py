"""Spark's errors, put as messages that name the cause and the fix."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from colldb import errors
from colldb.errors import ColldbError, DataError, UsageError, flag

_OURS = re.compile(r"colldb\.errors\.(ColldbError|UsageError|DataError): (.*)")
_CAUSE = re.compile(r"(?:Exception|Error): (.+)")
_INSTALL = (
    "Install the same colldb and Python on every machine, and set PYSPARK_PYTHON to that Python."
)
_KNOWN: list[tuple[str, type[ColldbError], str]] = [
    (
        r"No module named '([\w.]+)'",
        UsageError,
        "The executors' Python has no module {0}. " + _INSTALL,
    ),
    (
        r'Cannot run program "([^"]+)"',
        UsageError,
        "The executors cannot run {0}. " + _INSTALL,
    ),
    (
        "PYTHON_VERSION_MISMATCH",
        UsageError,
        "The executors have another version of Python than the driver. " + _INSTALL,
    ),
    (
        "UnsupportedClassVersionError",
        UsageError,
        "Spark needs Java 17 or later. Install it, or set JAVA_HOME to its folder.",
    ),
    (
        "All masters are unresponsive",
        UsageError,
        f"The master does not answer. Check the host and the port in {flag('spark')}, and that "
        "the cluster has the same version of Spark as pyspark.",
    ),
    (
        r'No FileSystem for scheme "?(\w+)|Class (\S+FileSystem) not found',
        UsageError,
        "Spark has no connector for {0}. Add its package, as with "
        f"{flag('spark_conf', 'spark.jars.packages=org.apache.hadoop:hadoop-aws:VERSION')}.",
    ),
    (
        r"Relative path in absolute URI: \.?([^\n]*:[^\n]*?)(?:\.crc)?\n",
        DataError,
        "Spark cannot read a file with a colon in its name. Rename {0}.",
    ),
    (
        r"(?m)^(.+)\nError: Could not create the Java Virtual Machine",
        UsageError,
        f"Java did not start: {{0}}. Check {flag('spark_conf')}.",
    ),
    (
        r"The length of (.+?) is \d+, which exceeds the max length",
        DataError,
        "{0} is too large for one document on Spark. Split it into several files.",
    ),
    (
        r"(?:file:(?://)?)?(\S+) is not a Parquet file",
        DataError,
        "{0} is not a whole Parquet file.",
    ),
    (
        "OutOfMemoryError|SPARK_OUT_OF_MEMORY|UNABLE_TO_ACQUIRE_MEMORY",
        ColldbError,
        "Spark ran out of memory. Split very large documents, or give it more: "
        f"{flag('spark_conf', 'spark.executor.memory=8g')} (under local[N], spark.driver.memory).",
    ),
    (
        "No space left on device",
        ColldbError,
        "A disk of the cluster is full. Free some space, or name a larger one for the shuffle "
        f"with {flag('spark_conf', 'spark.local.dir=FOLDER')}.",
    ),
]


@contextmanager
def plain_errors(log: Path | None = None) -> Iterator[None]:
    """`log` holds Java's output, which alone has the cause if Spark did not start."""
    try:
        yield
    except Exception as error:
        is_sparks = type(error).__module__.startswith(("pyspark", "py4j"))
        if not (is_sparks or isinstance(error, ConnectionError)):
            raise
        logged = log.read_text("utf-8", "replace") if log and log.exists() else ""
        raise _explain(_text_of(error), logged) from error


def _text_of(error: Exception) -> str:
    try:
        return str(error)
    except Exception:  # the text is in Java, which has ended
        return ""


def _explain(message: str, logged: str) -> ColldbError:
    if ours := _OURS.search(message):
        return getattr(errors, ours[1])(ours[2])
    for text in (message, logged):
        for pattern, kind, advice in _KNOWN:
            if found := re.search(pattern, text + "\n"):
                return kind(advice.format(*filter(None, found.groups())))
    if not message or "JAVA_GATEWAY_EXITED" in message:
        message = logged
    causes = _CAUSE.findall(message) or message.strip().splitlines() or ["Java ended."]
    return ColldbError(f"Spark failed: {causes[-1] if _CAUSE.search(message) else causes[0]}")
