"""Finds the folders that stand inside the package in a wheel, and beside it in a checkout."""

from pathlib import Path


def folder(name: str) -> Path:
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name
