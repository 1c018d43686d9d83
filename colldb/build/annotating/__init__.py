"""Codes: regions that a user adds to the text, and that follow their words when it changes."""

from colldb.build.annotating.changing import Code, drop_codes_of, kind_for_codes, set_codes
from colldb.build.annotating.command import AnnotateReport, annotate
from colldb.build.annotating.placing import codes_following, place_codes

__all__ = [
    "AnnotateReport",
    "Code",
    "annotate",
    "codes_following",
    "drop_codes_of",
    "kind_for_codes",
    "place_codes",
    "set_codes",
]
