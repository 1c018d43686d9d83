"""Lists of words to leave out of results."""

from pathlib import Path

_FOLDER = Path(__file__).with_name("function_words")
LANGUAGES = tuple(sorted(path.stem for path in _FOLDER.glob("*.txt")))


def function_words(language: str) -> list[str]:
    """Articles, pronouns, prepositions, conjunctions, auxiliaries and grammatical adverbs."""
    return (_FOLDER / f"{language}.txt").read_text("utf-8").split()


def likely_language(commonest: list[str]) -> str | None:
    """The one whose list holds most of a text's commonest words, if that is over a third."""
    shared = {name: len(set(commonest) & set(function_words(name))) for name in LANGUAGES}
    best = max(shared, key=shared.__getitem__)
    return best if 3 * shared[best] > len(commonest) else None
