"""`entry`: a draft of a word's entry in a collocation dictionary.

`lines` draws the word's sentences, and `reading` gives their words lemmas, classes and heads.
`trees` and `neighbours` find links between words, `relations` names them as a dictionary does, and
`listing` has SQL count, score and choose.
"""

from colldb.reports.entry.listing import entry

__all__ = ["entry"]
