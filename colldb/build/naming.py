"""Knows a loaded file again where it comes under a longer or shorter path."""

from collections import Counter
from collections.abc import Mapping

from colldb.errors import DataError, flag
from colldb.runtime.progress import some


def stored_names(
    arriving: Mapping[str, str], known: Mapping[str, str], *, replace: bool
) -> dict[str, str]:
    """The name to store each arriving file under. Both mappings give digests by name.

    A file may be reached from a folder above or below the one that it was loaded from, so that one
    path is the end of the other. It is then the loaded file if it is unchanged, or is to `replace`.
    """
    free: dict[str, list[str]] = {}  # the known paths that nothing has taken, by their last part
    for path in sorted(known.keys() - arriving.keys()):
        free.setdefault(_last(path), []).append(path)

    def fitting(name: str) -> list[str]:
        return [path for path in free.get(_last(name), ()) if _same_end(path, name)]

    names = {name: name for name in arriving}
    changed = []
    for name in [name for name in arriving if name not in known]:
        if same := [path for path in fitting(name) if known[path] == arriving[name]]:
            names[name] = same[0]
            free[_last(name)].remove(same[0])
        elif replace:
            changed.append(name)
    for name in changed:
        if len(paths := fitting(name)) > 1:
            raise DataError(
                f"{name} could replace any of {some(paths)}. Load the folder above it, so that its "
                f"path tells which, or leave out {flag('replace')} to add it beside them."
            )
        names[name] = paths[0] if paths else name
    for path, times in Counter(names.values()).items():
        if times > 1:
            rivals = [name for name in names if names[name] == path]
            raise DataError(
                f"Any of {some(rivals)} could replace {path}. Load the one that does by itself, or "
                f"leave out {flag('replace')} to add them beside it."
            )
    return names


def _last(path: str) -> str:
    return path.rpartition("/")[2]


def _same_end(one: str, other: str) -> bool:
    return one.endswith("/" + other) or other.endswith("/" + one)
