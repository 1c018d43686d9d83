"""How fit a wording is to be a row's `form`."""

from itertools import pairwise

from colldb.reports.entry.language import Lexicon
from colldb.reports.entry.words import Sentence

_CONTENT = ("NOUN", "VERB", "ADJ", "ADV", "NUM")


def plainness(words: Sentence, first: int, last: int, lexicon: Lexicon) -> float:
    """1 with only small words between the ends, less with another, and 0 if it cannot be cited."""
    wording, inner = words[first : last + 1], words[first + 1 : last]
    has_name = any(
        word.form.istitle() and word.pos != "PRON" and not lexicon.is_capital_usual(word)
        for word in inner
        if word.pos in ("PROPN", "NOUN", "") and len(word.form) > 1
    )
    is_cut = any(  # at the end of a printed line: en- forced
        word.form.endswith("-") and word.form != "-" and after.pos != "CCONJ"
        for word, after in pairwise(wording)
    )
    # As in "made the decision easy", which needs its verb.
    lacks_verb = (
        not inner and words[first].head == last and words[first].label.startswith("nsubj")
    ) and words[last].pos == "ADJ"
    further = sum(word.pos in _CONTENT for word in inner)
    pronouns = sum(word.pos == "PRON" for word in inner)
    if has_name or is_cut or (lacks_verb and lexicon.lang == "en") or max(further, pronouns) > 1:
        return 0
    return 0.4 if further else 1
