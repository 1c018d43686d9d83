"""Lists of words to leave out of results."""

from pathlib import Path

_FOLDER = Path(__file__).with_name("function_words")
LANGUAGES = tuple(sorted(path.stem for path in _FOLDER.glob("*.txt")))


def function_words(language: str) -> list[str]:
    """Articles, pronouns, prepositions, conjunctions, auxiliaries and grammatical adverbs."""
    return (_FOLDER / f"{language}.txt").read_text("utf-8").split()
