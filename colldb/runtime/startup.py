"""What makes colldb's own processes quicker and quieter. As a library, it changes none of this."""

import gc
import logging
import os
import sys
import warnings
from contextlib import suppress

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


class _WithoutPandas:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("The command line does without pandas.", name=name)


def prepare() -> None:
    # PyArrow imports pandas wherever it is installed, which takes longer than most queries do.
    sys.meta_path.insert(0, _WithoutPandas())
    gc.set_threshold(300_000)  # more objects than the imports make, as few of those are garbage
    sys.setswitchinterval(0.0005)  # or a thread waits 5 ms after each call to NumPy or DuckDB
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # or its threads spin once it is loaded
    _quieten_libraries()


def one_blas_thread() -> None:
    """For work on small matrices beside other threads, with which BLAS's own would only compete.
    It holds if NumPy is not yet imported."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def _quieten_libraries() -> None:
    warnings.filterwarnings("ignore", module="openpyxl")  # on styles and the like
    warnings.filterwarnings("ignore", r"Glyph \d+ .*missing|Matplotlib currently does not")
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


def allow_pandas() -> None:
    sys.meta_path[:] = [
        finder for finder in sys.meta_path if not isinstance(finder, _WithoutPandas)
    ]


def reuse_memory() -> None:
    """Have glibc keep the memory of one batch's arrays for the next, and not map it anew."""
    import ctypes

    with suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 128 << 20)
        # Arrow's own allocator gives its pages back at once. This holds if Arrow is not yet imported.
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
