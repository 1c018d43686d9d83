"""Codes: regions that a user adds to the text, and that follow their words when it changes."""

from colldb.build.annotating.changing import Code, kind_for_codes, set_codes

__all__ = ["Code", "kind_for_codes", "set_codes"]
