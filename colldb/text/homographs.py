"""Forms that simplemma keeps apart from a lemma, as it gives each form just one.

Its dictionary has felt as a noun only, but its compounds tell the rest: forefelt is a form of
forefeel, and fellowfelt of fellowfeel.
"""

from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.util import find_spec

_LANGUAGES = ("en", "es", "fr", "it")  # whose dictionaries are small enough to read for a hint
_LEAST_COMPOUNDS = 2


@cache
def _dictionary(lang: str) -> Mapping[str, str]:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary(lang)


@lru_cache(256)
def kept_apart(word: str, lang: str) -> list[tuple[str, str]] | None:
    """Each form with a lemma that it is not given, where one of the two is the word. None if the
    dictionary cannot be asked."""
    if lang not in _LANGUAGES or not find_spec("simplemma"):
        return None
    lemmas, compounds = _dictionary(lang), Counter[tuple[str, str]]()
    for form, lemma in lemmas.items():
        if form != lemma and (form.endswith(word) or lemma.endswith(word)):
            prefix = (form if form.endswith(word) else lemma).removesuffix(word)
            if _is_compound(lemmas, prefix, form, lemma):
                compounds[form.removeprefix(prefix), lemma.removeprefix(prefix)] += 1
    return [
        (form, lemma)
        for (form, lemma), number in compounds.most_common()
        if number >= _LEAST_COMPOUNDS and lemmas.get(form) != lemma and lemmas.get(lemma) == lemma
    ]


def _is_compound(lemmas: Mapping[str, str], prefix: str, form: str, lemma: str) -> bool:
    """Whether both are a word, the prefix, and then two that start alike. betrod is not bet + rod,
    as trod is a form of tread."""
    cut = len(prefix)
    if cut < 2 or min(len(form), len(lemma)) < cut + 3 or form[: cut + 1] != lemma[: cut + 1]:
        return False
    return prefix in lemmas and lemmas.get(form[cut - 1 :]) != lemma[cut - 1 :]
