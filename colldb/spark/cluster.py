"""Starts and stops Spark, and keeps its log off the terminal."""

import logging
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

from colldb.errors import ColldbError, UsageError, flag, require
from colldb.runtime import progress
from colldb.spark.failures import plain_errors

_LOOPBACK = "127.0.0.1"
_THREADS = re.compile(r"local(\[(\*|[1-9]\d*)(, *\d+)?\])?")
_PROCESSES = re.compile(r"local-cluster\[ *([1-9]\d*) *, *([1-9]\d*) *, *(\d+) *\]")
_REMOTE = re.compile(r"yarn|spark://[^\s/]+:\d+|k8s://\S+")
_PATIENCE_SECONDS = 20

_DEFAULTS = {
    "spark.app.name": "colldb",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.catalogImplementation": "in-memory",
    # Spark's own 4 MB would give each 32 small documents a task.
    "spark.sql.files.openCostInBytes": "64k",
}
_LOCAL_DEFAULTS = {
    "spark.ui.enabled": "false",
    "spark.driver.host": _LOOPBACK,
    "spark.driver.bindAddress": _LOOPBACK,
}


def is_local(master: str) -> bool:
    return master.startswith("local")


def master_of(spark: Any) -> str:
    """The master that --spark names, or that of the session that was given for it."""
    if not isinstance(spark, str):
        if not hasattr(spark, "sparkContext"):
            raise UsageError(
                f"{flag('spark')} takes a master, or a SparkSession other "
                f"than Connect's, not {spark!r}."
            )
        return spark.sparkContext.master
    if not any(form.fullmatch(spark) for form in (_THREADS, _PROCESSES, _REMOTE)):
        raise UsageError(
            f"{flag('spark')} takes a master: local[*], local-cluster[EXECUTORS,CORES,MB], "
            f"spark://HOST:PORT, yarn or k8s://URL, not {spark!r}."
        )
    return spark


def settings_of(listed: Sequence[str] | Mapping[str, object] | str | None) -> dict[str, str]:
    """--spark-conf, as keys and values."""
    if isinstance(listed, Mapping):
        listed = [f"{name}={value}" for name, value in listed.items()]
    entries = [listed] if isinstance(listed, str) else list(map(str, listed or ()))
    for entry in entries:
        if not re.match(r"spark\.[^\s=]+=", entry):
            raise UsageError(
                f"{flag('spark_conf')} takes a setting like "
                f"spark.executor.memory=8g, not {entry!r}."
            )
    return dict(entry.split("=", 1) for entry in entries)


@contextmanager
def running(spark: Any, settings: Mapping[str, str] | None = None) -> Iterator[Any]:
    """A session on a master, which ends with the block; or the caller's own, which goes on."""
    with ExitStack() as stack:
        pyspark = require("pyspark", "spark")
        require("pandas", "spark")  # pyspark passes no Arrow batches without it
        for name in ("py4j", "SQLQueryContextLogger", "DataFrameQueryContextLogger"):
            stack.enter_context(_silenced(name))
        logging.root.addFilter(_is_not_from_py4j)
        stack.callback(logging.root.removeFilter, _is_not_from_py4j)
        if not isinstance(spark, str):
            with plain_errors():
                yield spark
            return
        if pyspark.SparkContext._active_spark_context is not None:
            raise UsageError("Spark already runs in this program. Give its session as `spark`.")
        _check_java()
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="colldb-spark-")))
        own, variables = _for_master(spark, scratch)
        stack.enter_context(patch.dict(os.environ, variables))
        with plain_errors(scratch / "log"):
            with progress.task("Starting Spark"):
                session = _start(pyspark, own | dict(settings or {}), scratch / "log", stack)
            yield session


def _check_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=str(Path(home, "bin")) if home else None):
        where = f"JAVA_HOME ({home}) holds none" if home else "there is none on the PATH"
        raise UsageError(
            f"Spark needs Java 17 or later, and {where}. Install it, as with `apt install "
            "default-jre-headless`, or set JAVA_HOME to its folder."
        )


def _for_master(master: str, scratch: Path) -> tuple[dict[str, str], dict[str, str]]:
    """Spark's settings, and the environment's."""
    settings = _DEFAULTS | {"spark.master": master}
    if not is_local(master):
        return settings, {}
    settings |= _LOCAL_DEFAULTS
    variables = {"SPARK_LOCAL_IP": _LOOPBACK, "SPARK_LOCAL_HOSTNAME": _LOOPBACK}
    variables["PYSPARK_PYTHON"] = os.environ.get("PYSPARK_PYTHON", sys.executable)
    if shape := _PROCESSES.fullmatch(master):
        settings |= {
            "spark.executor.memory": f"{shape[3]}m",
            # Work starts once every executor is there.
            "spark.cores.max": str(int(shape[1]) * int(shape[2])),
            "spark.scheduler.minRegisteredResourcesRatio": "1",
        }
        # These executors keep their logs in Spark's home, so they get one that is thrown away.
        real = Path(require("pyspark.find_spark_home", "spark")._find_spark_home())
        (home := scratch / "home").mkdir()
        for part in real.iterdir():
            if part.name != "work":
                (home / part.name).symlink_to(part)
        variables["SPARK_HOME"] = str(home)
    return settings, variables


def _start(pyspark: Any, settings: dict[str, str], log: Path, stack: ExitStack) -> Any:
    context = pyspark.SparkContext
    conf = pyspark.SparkConf(loadDefaults=False).setAll(settings.items())
    on_interrupt = signal.getsignal(signal.SIGINT)
    if context._gateway is None:
        with log.open("wb") as file:
            streams = {"stdout": file, "stderr": file}
            gateway = require("pyspark.java_gateway", "spark").launch_gateway(conf, streams)
        stack.callback(_end_java, context, gateway)
        context._ensure_initialized(gateway=gateway)
    session = require("pyspark.sql", "spark").SparkSession(context(conf=conf))
    stack.callback(_stop, session)
    # pyspark's own handler calls Java in the middle of another call. Stopping cancels the jobs too.
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, on_interrupt)
    return session


def _stop(session: Any) -> None:
    with suppress(ColldbError), plain_errors():  # Java may be gone already
        session.stop()


def _end_java(context: Any, gateway: Any) -> None:
    """pyspark would keep its Java process until Python ends."""
    context._gateway = context._jvm = context._active_spark_context = None
    gateway.close()
    if gateway.proc is not None:
        gateway.proc.stdin.close()  # which tells it to end
        try:
            gateway.proc.wait(_PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            gateway.proc.kill()
            gateway.proc.wait()


def _is_not_from_py4j(record: logging.LogRecord) -> bool:
    """At Ctrl-C, it logs a traceback on the root logger."""
    return Path(record.pathname).parent.name != "py4j"


@contextmanager
def _silenced(name: str) -> Iterator[None]:
    """These loggers repeat errors that are raised too."""
    # pyspark fails on a logger of these names that is not of its own class.
    kind = logging if name == "py4j" else require("pyspark.logger", "spark").PySparkLogger
    logger = kind.getLogger(name)
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        logger.setLevel(level)
