"""Paths as the cluster sees them, on any file system that Hadoop knows."""

import os
import re
from pathlib import Path
from typing import Any

GLOB = re.compile(r"[*?\[\]{}\\]")
_SCHEME = re.compile(r"[A-Za-z][\w+.-]+:/")


def has_scheme(path: str) -> bool:
    return bool(_SCHEME.match(path))


def escaped(path: str) -> str:
    """A path as a glob that matches it alone."""
    return GLOB.sub(r"\\\g<0>", path)


class Place:
    def __init__(self, session: Any, path: str) -> None:
        """A path with no scheme is a local one, whatever Hadoop's default and Java's folder."""
        if not has_scheme(path):
            path = "file:" + os.path.abspath(path)  # noqa: PTH100 (links stay)
        self._session = session
        self._kind = session._jvm.org.apache.hadoop.fs.Path
        self._system = self._kind(path).getFileSystem(
            session._jsparkSession.sessionState().newHadoopConf()
        )
        self._path = self._system.makeQualified(self._kind(path))

    def __str__(self) -> str:
        return self._path.toString()

    def __truediv__(self, name: str) -> "Place":
        return Place(self._session, f"{self}/{name}")

    @property
    def path(self) -> str:
        """Without the scheme and the host."""
        return self._path.toUri().getPath()

    def exists(self) -> bool:
        return self._system.exists(self._path)

    def matches(self) -> bool:
        """Whether it is a glob that finds something."""
        return bool(self._system.globStatus(self._path))

    def make_folder(self) -> bool:
        return self._system.mkdirs(self._path)

    def on_driver(self, copy: Path) -> Path:
        """Where the driver can read it: in place, or else as a `copy`."""
        if self._path.toUri().getScheme() == "file":
            return Path(self.path)
        self._system.copyToLocalFile(False, self._path, self._kind(f"file:{copy}"), True)
        return copy
