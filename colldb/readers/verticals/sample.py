"""What the first lines of a vertical file tell: its columns, and which element is a document."""

import re
from collections import Counter
from collections.abc import Sequence

from colldb.readers.annotated.tagsets import are_tags
from colldb.readers.verticals.tags import COMMENT, tags_of

DOCUMENTS = ("text", "doc")
PARLAMINT = "word,-,lemma,upos,feats,id,deprel,-,-,-,dephead".split(",")

_USUAL = ["word", "pos", "lemma"]
_CONLL = "id,word,lemma,upos,xpos,feats,dephead,deprel".split(",")
_LEMPOS = re.compile(r".+-[a-z]")
_UPOS = re.compile(r"[A-Z|]+")
WRAPPERS = ("corpus", "vrt", "file", "root", "teicorpus", "tei", "body")
_PARTS = "s sentence p paragraph head u sp turn l line lb pb note name ne entity hi phr mwe".split()

Column = list[str]


def token_rows(lines: Sequence[str]) -> list[list[str]]:
    bare = (line.strip("\ufeff ").rstrip("\t") for line in lines)
    return [
        line.split("\t")
        for line in bare
        if line and not (line[0] == "<" and (tags_of(line) or COMMENT.fullmatch(line)))
    ]


def has_spaces_for_tabs(lines: Sequence[str]) -> bool:
    """As in the data of CoNLL's older tasks: a word, its tag and more, alike in each line."""
    if len({line.count(" ") for line in lines[:20] if line.strip() and line[0] != "<"}) != 1:
        return False
    rows = [row[0].split(" ") for row in token_rows(lines) if len(row) == 1]
    if len(set(map(len, rows))) != 1 or len(rows[0]) < 2:
        return False
    return are_tags([row[0] for row in rows], [row[1] for row in rows])


def with_tabs(line: str) -> str:
    return line.strip().replace(" ", "\t") if token_rows([line]) else line


def syntactic_words(line: str) -> list[str]:
    """The lines for the words in one of ParlaMint's contractions: `du` has `de|le` in its second
    column. A value that the words share stands once."""
    _, *fields = (field.split("|") for field in line.split("\t"))
    size = len(fields[4]) if len(fields) > 4 else 1  # of the ids
    if size == 1 or len(fields[0]) != size:
        return [line]
    words = [
        [field[at] if len(field) == size else field[0] for field in fields] for at in range(size)
    ]
    return ["\t".join([word[0], *word]) for word in words]


def document_element(lines: Sequence[str]) -> str | None:
    """Where there is no <text> or <doc>: the outermost element that has attributes."""
    found: list[str] = []
    for line in lines:
        if token_rows([line]):
            break
        for tag in tags_of(line.strip("\ufeff \t")):
            if tag.name in DOCUMENTS:
                return None
            if tag.is_end and tag.name in found:
                found.remove(tag.name)
            elif "=" in tag.rest and not tag.is_empty and tag.name not in WRAPPERS:
                found.append(tag.name)
    return found[0] if found and found[0] not in _PARTS else None


def column_names(lines: Sequence[str]) -> list[str]:
    """`word,pos,lemma`, unless the values show otherwise."""
    rows = [row for row in token_rows(lines) if len(row) > 1]
    if not rows:
        return _USUAL
    width = max(Counter(map(len, rows)).most_common(1)[0][0], len(_USUAL))
    columns = [[row[at] if at < len(row) else "" for row in rows] for at in range(width)]
    is_numbered = _are_numbers(columns[0]) and columns[0][:2] == ["1", "2"]
    if is_numbered and width >= len(_CONLL) and _are_numbers(columns[6]):
        return _CONLL
    words = columns[is_numbered]
    others = range(is_numbered + 1, width)
    alike = [at for at in others if _resembles(words, columns[at])]
    if width >= len(PARLAMINT) and 1 in alike and _is_parlamint(columns):
        return PARLAMINT

    names = ["-"] * width
    names[is_numbered] = "word"
    if alike:
        # A lower-case or corrected spelling is nearer to the word than its lemma is.
        lemma = max(alike, key=lambda at: _differences(words, columns[at]))
        names[lemma] = "lempos" if _are_lempos(words, columns[lemma]) else "lemma"
    rest = [at for at in others if at not in alike]
    tags = [at for at in rest if are_tags(words, columns[at])]
    if rest:
        names[rest[0] if rest[0] == 1 else (tags or rest)[0]] = "pos"
    # The third is the lemma also where it is unlike the word, which may have prefixes.
    is_other = 2 in tags or _are_chunks(columns[2]) or _are_numbers(columns[2])
    if not (alike or is_other) and names[2] == "-":
        names[2] = "lempos" if _are_lempos(words, columns[2]) else "lemma"
    return names


def _are_numbers(values: Column) -> bool:
    return sum(value.isdecimal() for value in values) >= 0.8 * len(values)


def _are_chunks(values: Column) -> bool:
    return all(value == "O" or value.startswith(("B-", "I-")) for value in values)


def _resembles(words: Column, values: Column) -> bool:
    """Whether the values often start as their words do, which tags do only by chance."""
    pairs = [
        (word.lower(), value.lower())
        for word, value in zip(words, values, strict=True)
        if word.isalpha() and value not in ("", "_", "-", "<unknown>")
    ]
    same = sum(word[:2] == value.lstrip("|")[:2] or word == value[:-2] for word, value in pairs)
    return same >= 2 and 5 * same >= 2 * len(pairs)


def _differences(words: Column, values: Column) -> int:
    return sum(word.lower() != value.lower() for word, value in zip(words, values, strict=True))


def _are_lempos(words: Column, values: Column) -> bool:
    """Sketch Engine's lemma with its word class, as in tea-n."""
    own = [v for word, v in zip(words, values, strict=True) if word.isalpha() and v]
    return bool(own) and sum(bool(_LEMPOS.fullmatch(value)) for value in own) >= 0.7 * len(own)


def _is_parlamint(columns: Sequence[Column]) -> bool:
    """Its sixth column numbers the tokens, and its eleventh gives their heads by those numbers."""
    ids, heads = ({own for value in columns[at] for own in value.split("|")} for at in (5, 10))
    heads -= {"-", ""}
    numbered = sum(own[-1:].isdecimal() for own in columns[5])  # a contraction's may be `p|s`
    has_tags = all(_UPOS.fullmatch(tag) or tag in ("", "-") for tag in columns[3])
    return has_tags and 2 * numbered > len(columns[5]) and 2 * len(heads & ids) >= len(heads)
