"""Layers in which chosen pairs and expressions are single tokens."""

from colldb.build.merging.layers import follow, merge, merge_again

__all__ = ["follow", "merge", "merge_again"]
