"""Lemmas, parts of speech, dependencies and names for plain text, from simplemma or spaCy."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import islice
from pathlib import PurePath
from typing import Any

import pyarrow as pa
import regex

from colldb.errors import UsageError, flag, require
from colldb.runtime.progress import notice
from colldb.text import marks
from colldb.text.breaks import PARAGRAPH_END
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
# While text is tidied and cut, one character stands for each mark.
_HELD = marks.END
_MARK = re.compile(f"{marks.PATTERN}|{_HELD}")
_ENDING = re.compile(rf"({DOCUMENT_END}|\u2029|\n(?:[^\S\n]*\n|(?=(?:[^\S\n]|{_HELD})*+\n)))")
_LETTER = re.compile(r"[^\W_]")
_SPACE_AFTER_MARKS = re.compile(rf"(?<![^ ])({_HELD}++) ")
_NEW_PARAGRAPH = marks.closing("p") + marks.opening("p")

Placed = deque[tuple[int, str]]  # marks, each with its place in a text


def check(tagger: str | None, lang: str | None, token_pattern: str | None) -> None:
    if tagger == "simplemma" and not lang:
        raise UsageError(
            f"{flag('tagger', 'simplemma')} needs a language, as with {flag('lang', 'fr')}."
        )
    if tagger not in (None, "simplemma") and not re.fullmatch("spacy:.+", tagger or ""):
        raise UsageError(f"{flag('tagger')} is simplemma or spacy:MODEL, not {tagger!r}.")
    if tagger not in (None, "simplemma") and token_pattern:
        raise UsageError(f"spaCy cuts its own tokens, so {flag('token_pattern')} cannot apply.")


def for_language(taggers: str | None, lang: str) -> str | None:
    """Which of the taggers that have commas between them serves one language of a parallel corpus.
    A spaCy model's name starts with its language."""
    for tagger in map(str.strip, taggers.split(",") if taggers else ()):
        check(tagger, lang, None)
        if tagger == "simplemma":
            require("simplemma", "lemmas")
            with suppress(UsageError):  # it lacks the language
                lemmatiser(lang)
                return tagger
        elif PurePath(tagger.removeprefix("spacy:")).name.startswith(f"{lang}_"):
            return tagger
    if taggers:
        notice(f"{flag('tagger', taggers)} has nothing for {lang}, which gets no lemmas.")
    return None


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


@cache
def known_lemmas(lang: str) -> Callable[[str], str] | None:
    """Gives a word's lemma in lower case. None unless simplemma is here and knows the language."""
    try:
        import simplemma

        simplemma.lemmatize("a", lang=lang)
    except (ImportError, ValueError):
        return None
    return lambda word: word and (simplemma.lemmatize(word, lang=lang) or word).lower()


def is_known_word(word: str, lang: str) -> bool:
    """To simplemma, in a language for which there are `known_lemmas`."""
    return bool(require("simplemma", "lemmas").is_known(word, lang=lang))


def installed_models() -> list[str]:
    """spaCy's. This imports neither it nor them."""
    from importlib.metadata import entry_points

    return sorted(entry_points(group="spacy_models").names)


def spacy_model(model: str, exclude: Iterable[str] = ()) -> Any:
    spacy = require("spacy", "spacy")
    try:
        return spacy.load(model, exclude=list(exclude))
    except OSError as error:
        raise UsageError(
            f"spaCy has no model {model!r} here. Install it: python -m spacy download {model}"
        ) from error
    except ImportError as error:
        raise UsageError(f"spaCy's {model} needs a package that is missing. {error}") from error
    except AttributeError as error:  # spaCy calls `load` of any package that is named
        raise UsageError(f"{model!r} is a package, but no model of spaCy's.") from error


def parser(model: str) -> Callable[[Iterable[str]], Iterator[Tokens]]:
    """Turns running text, with its `DOCUMENT_END` marks, into annotated tokens."""
    nlp = spacy_model(model)
    if not {"parser", "senter", "sentencizer"} & set(nlp.pipe_names):
        nlp.add_pipe("sentencizer")

    def parse(texts: Iterable[str]) -> Iterator[Tokens]:
        for doc, (placed, closes) in nlp.pipe(_paragraphs(texts), as_tuples=True, batch_size=32):
            tokens = Tokens()
            add_doc(tokens, doc, placed)
            if closes:
                tokens.close_document()
            yield tokens

    return parse


def _paragraphs(texts: Iterable[str]) -> Iterator[tuple[str, tuple[Placed, bool]]]:
    """Each paragraph on one line, with its marks, and whether it closes a document."""
    waiting: deque[str] = deque()  # the marks that a `_HELD` stands for

    def hold(found: re.Match[str]) -> str:
        waiting.append(found[0] if len(found[0]) > 1 else "")
        return _HELD

    rest, is_new = "", True
    leading = ""  # the marks before the document's first word
    has_own: bool | None = None  # whether the document's reader marks its paragraphs
    for text in texts:
        held = _MARK.sub(hold, text) if _HELD in text else text
        *parts, rest = _ENDING.split(rest + held)
        if len(rest) > _LONGEST_PARAGRAPH:
            *whole, rest = _shorter(rest)
            parts += [part for chunk in whole for part in (chunk, "")]
        for paragraph, ending in zip(parts[::2], parts[1::2], strict=True):
            if has_own is None:
                before, *words = _LETTER.split(paragraph, 1)
                leading += "".join(islice(waiting, before.count(_HELD)))
                if words:
                    has_own = bool(leading) and marks.PLAIN_PARAGRAPHS not in leading
            line = _SPACE_AFTER_MARKS.sub(r"\1", " ".join(plain(clean(paragraph)).split()))
            chunks = _shorter(line)
            for number, chunk in enumerate(chunks, 1):
                bare, placed = marks.taken_out(re.sub(_HELD, lambda _: waiting.popleft(), chunk))
                if is_new and has_own is False:
                    placed.appendleft((0, _NEW_PARAGRAPH))
                is_new, is_last = False, number == len(chunks)
                if is_last and bare:
                    bare = bare.rstrip(" ") + " "
                yield bare, (placed, is_last and ending == DOCUMENT_END)
            is_new = bool(ending)
            if ending == DOCUMENT_END:
                has_own, leading = None, ""


def _shorter(text: str) -> list[str]:
    chunks, start = [], 0
    while len(text) - start > _LONGEST_PARAGRAPH:
        most = start + _LONGEST_PARAGRAPH
        end = next((at.end() for cut in _CUTS if (at := cut.search(text, start, most))), most)
        chunks.append(text[start:end])
        start = end
    return [*chunks, text[start:]]


def paragraphs_in(text: str) -> Placed:
    starts = [0, *(found.end() for found in PARAGRAPH_END.finditer(text))]
    return deque((start, _NEW_PARAGRAPH) for start in starts)


def _mark(tokens: Tokens, doc: Any, placed: Placed) -> None:
    """Place the marks and entities of a Doc whose words are the next to be added."""
    before = [len(tokens)]  # for each of spaCy's tokens, how many of ours
    for token in doc:
        if placed and not token.is_space:
            tokens.mark(marks.before_word(placed, token.idx, token.idx + len(token)), before[-1])
        before.append(before[-1] + (not token.is_space))
    tokens.mark("".join(mark for _, mark in placed), before[-1])
    for entity in doc.ents:
        tokens.mark(marks.opening("name", {"type": entity.label_}, "entity"), before[entity.start])
        tokens.mark(marks.closing("name", "entity"), before[entity.end])


def add_doc(tokens: Tokens, doc: Any, placed: Placed) -> None:
    """Add a spaCy Doc's sentences, with whatever annotations it has."""
    _mark(tokens, doc, placed)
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
