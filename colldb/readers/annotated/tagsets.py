"""Tells a tagger's tags from whatever else may stand beside words: counts, codes, translations."""

import re
from collections.abc import Sequence

_SHAPE = re.compile(r"[A-Za-z$][\w$:+*.,()|=/-]{0,30}|[^\w\s]{1,3}|-[A-Z]{3,4}-")
_STEM = re.compile(r"[A-Z0-9]*")
# The commonest of Penn, UD, CLAWS, STTS and TreeTagger, without those that are also places' codes.
_WELL_KNOWN = frozenset(
    "NN NNS NNP NN1 NN2 DT JJ VB VBD VBZ VBP VVD VVZ PRP RB NOUN VERB ADJ ADV DET PRON PROPN ADP "
    "PUNCT AT0 AJ0 SUBST PUN NOM VER SENT ART ADJA APPR PPER VVFIN VAFIN".split()
)
_PUNCTUATION = frozenset(".,!?。，、।؟،")
_LEAST_OF_UNKNOWN = 8


def are_tags(forms: Sequence[str], values: Sequence[str]) -> bool:
    """Whether the values, one for each form, are tags: some are well known, or else they are fewer
    than the words, and punctuation has them too, as in no list of words."""
    if sum(bool(_SHAPE.fullmatch(value)) for value in values) < 0.9 * len(values):
        return False
    stems = [found[0] for value in values if (found := _STEM.match(value))]
    known = [stem for stem in stems if stem in _WELL_KNOWN]
    if len(set(known)) >= 2 and 5 * len(known) >= len(values):
        return True
    marks = sum(form in _PUNCTUATION for form in forms)
    return (
        len(values) >= _LEAST_OF_UNKNOWN
        and 0 < 2 * marks < len(forms)
        and 3 <= len(set(values)) <= 0.8 * len(set(forms))
    )
