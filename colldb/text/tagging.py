"""Lemmas, parts of speech and dependencies for plain text, from simplemma or spaCy."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

import pyarrow as pa
import regex

from colldb.errors import UsageError, flag, require
from colldb.text.given import Tokens
from colldb.text.stream import DOCUMENT_END, strings
from colldb.text.words import clean, plain

# The parser's memory grows with what it is given at once, and spaCy's Japanese tokeniser refuses
# more than 49,149 bytes. A character has at most four.
_LONGEST_PARAGRAPH = 12_000
# Where a longer one is cut, the best first: after a sentence, a space, or any punctuation.
_CUTS = [
    regex.compile(pattern, regex.REVERSE)
    for pattern in (r"[.!?]\s|[。！？][」』）]*", r"\s", r"\p{P}")
]


def check(tagger: str | None, lang: str | None, token_pattern: str | None) -> None:
    if tagger == "simplemma" and not lang:
        raise UsageError(
            f"{flag('tagger', 'simplemma')} needs a language, as with {flag('lang', 'fr')}."
        )
    if tagger not in (None, "simplemma") and not re.fullmatch("spacy:.+", tagger or ""):
        raise UsageError(f"{flag('tagger')} is simplemma or spacy:MODEL, not {tagger!r}.")
    if tagger not in (None, "simplemma") and token_pattern:
        raise UsageError(f"spaCy cuts its own tokens, so {flag('token_pattern')} cannot apply.")


def lemmatiser(lang: str) -> Callable[[pa.Table], pa.Table]:
    """Adds lemmas to a table of the stream that has none."""
    simplemma = require("simplemma", "lemmas")
    try:
        simplemma.lemmatize("a", lang=lang)
    except ValueError as error:
        raise UsageError(f"simplemma does not know {flag('lang', lang)}.") from error

    @lru_cache(maxsize=1 << 18)
    def lemma(form: str) -> str:
        return simplemma.lemmatize(form, lang=lang) or form

    def add(table: pa.Table) -> pa.Table:
        if "lemma" in table.column_names and table["lemma"].null_count < len(table):
            return table
        forms = table["form"].chunk(0)
        lemmas = strings([form.strip() and lemma(form) for form in forms.dictionary.to_pylist()])
        table = table.select([name for name in table.column_names if name != "lemma"])
        return table.append_column("lemma", pa.DictionaryArray.from_arrays(forms.indices, lemmas))

    return add


def parser(model: str) -> Callable[[Iterable[str]], Iterator[Tokens]]:
    """Turns running text, with its `DOCUMENT_END` marks, into annotated tokens."""
    spacy = require("spacy", "spacy")
    try:
        nlp = spacy.load(model, exclude=["ner"])
    except OSError as error:
        raise UsageError(
            f"spaCy has no model {model!r} here. Install it: python -m spacy download {model}"
        ) from error
    except ImportError as error:
        raise UsageError(f"spaCy's {model} needs a package that is missing. {error}") from error
    if not {"parser", "senter", "sentencizer"} & set(nlp.pipe_names):
        nlp.add_pipe("sentencizer")

    def parse(texts: Iterable[str]) -> Iterator[Tokens]:
        for doc, closes in nlp.pipe(_paragraphs(texts), as_tuples=True, batch_size=32):
            tokens = Tokens()
            add_doc(tokens, doc)
            if closes:
                tokens.close_document()
            yield tokens

    return parse


def _paragraphs(texts: Iterable[str]) -> Iterator[tuple[str, bool]]:
    """Each paragraph on one line, and whether it closes a document."""
    rest = ""
    for text in texts:
        *parts, rest = re.split(rf"({DOCUMENT_END}|\n[^\S\n]*\n)", rest + text)
        if len(rest) > _LONGEST_PARAGRAPH:
            *whole, rest = _shorter(rest)
            parts += [part for chunk in whole for part in (chunk, "")]
        for paragraph, ending in zip(parts[::2], parts[1::2], strict=True):
            *whole, last = _shorter(" ".join(plain(clean(paragraph)).split()))
            yield from ((chunk, False) for chunk in whole)
            yield f"{last} " if last else "", ending == DOCUMENT_END


def _shorter(text: str) -> list[str]:
    chunks, start = [], 0
    while len(text) - start > _LONGEST_PARAGRAPH:
        most = start + _LONGEST_PARAGRAPH
        end = next((at.end() for cut in _CUTS if (at := cut.search(text, start, most))), most)
        chunks.append(text[start:end])
        start = end
    return [*chunks, text[start:]]


def add_doc(tokens: Tokens, doc: Any) -> None:
    """Add a spaCy Doc's sentences, with whatever annotations it has."""
    is_parsed = doc.has_annotation("DEP")
    for sentence in doc.sents if doc.has_annotation("SENT_START") and len(doc) else [doc]:
        words = [token for token in sentence if not token.is_space]
        place = {token.i: number for number, token in enumerate(words)}
        tokens.add(
            [token.text for token in words],
            lemma=[token.lemma_ or None for token in words],
            pos=[token.pos_ or token.tag_ or None for token in words],
            relation=[token.dep_ or None for token in words] if is_parsed else None,
            head=[place.get(t.head.i, i) - i for i, t in enumerate(words)] if is_parsed else None,
            space=[token.whitespace_ or ("" if token.i + 1 in place else " ") for token in words],
            attributes={
                "upos": [token.pos_ for token in words],
                "xpos": [token.tag_ for token in words],
                "feats": [str(token.morph) for token in words],
            },
        )
