"""A random treebank, and a brute-force matcher of pattern items that shares no code with colldb."""

import random
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import groupby
from typing import NamedTuple

FORMS = ["a", "a", "A", "b", "b", "ab", "Ab", "ba", "of", "of", "é"]
LEMMAS = {"ab": "a", "ba": "b"}
TAGS = ["NOUN", "NOUN", "VERB", "ADJ"]
RELATIONS = ["obj", "amod", "nmod", "nmod:poss"]
# Documents that end just before, at and just after the edge of a block.
SIZES = {f"t.conllu#{i}": size for i, size in enumerate([300, 128, 1, 129, 256, 127])}
YEARS = {name: 1900 + number for number, name in enumerate(SIZES)}


@dataclass(eq=False)
class Token:
    document: str
    position: int
    sentence: int
    phrase: int
    form: str
    tag: str
    relation: str
    after: str = " "  # the text up to the next word
    head: "Token | None" = None

    @property
    def word(self):
        return self.form.lower()

    @property
    def lemma(self):
        return LEMMAS.get(self.word, self.word)


def _sentence(draw, document, start, size):
    tokens, phrase = [], start
    for position in range(start, start + size):
        labels = map(draw.choice, (FORMS, TAGS, RELATIONS))
        tokens.append(Token(document, position, start, phrase, *labels))
        if draw.random() < 0.1:
            tokens[-1].after, phrase = ", ", position + 1
    tokens[-1].after = ". "
    for token in tokens:
        head = draw.choice(tokens)
        token.head = None if head is token else head
    return tokens


def _tokens():
    draw, tokens = random.Random(1), []
    for document, size in SIZES.items():
        start = 1
        while start <= size:
            length = min(draw.randint(1, 24), size - start + 1)
            tokens += _sentence(draw, document, start, length)
            start += length
    return tokens


TOKENS = _tokens()


def units(within="document", since=0):
    chosen = (token for token in TOKENS if YEARS[token.document] >= since)
    return [list(u) for _, u in groupby(chosen, lambda t: (t.document, getattr(t, within)))]


def conllu():
    lines = []
    for sentence in units("sentence"):
        if sentence[0].position == 1:
            name = sentence[0].document
            lines += [f"# newdoc id = {name[-1]}", f"# meta::year = {YEARS[name]}"]
        rows = [row for t in sentence for row in (t, t.after.strip()) if row]
        for number, row in enumerate(rows, 1):
            if isinstance(row, str):
                fields = [row, row, "PUNCT", "_", "_", 1, "punct", "_", "_"]
            else:
                head = rows.index(row.head) + 1 if row.head else 0
                note = "SpaceAfter=No" if row.after.strip() else "_"
                fields = [row.form, row.lemma, row.tag, "_", "_", head, row.relation, "_", note]
            lines.append("\t".join(map(str, [number, *fields])))
        lines.append("")
    return "\n".join(lines)


class Item(NamedTuple):
    words: str
    tags: str = ""
    least: int = 1
    most: int = 1

    @classmethod
    def of(cls, text):
        text, _, repeat = text.replace("?", "{0,1}").rstrip("}").partition("{")
        words, _, tags = text.partition("/")
        return cls(words, tags, *map(int, repeat.split(",") if repeat else ()))

    def fits(self, token, layer="word"):
        words = "*" if self.words in ("", "X", "Y") else self.words
        words = words if layer == "form" else words.lower()
        return any(fnmatchcase(getattr(token, layer), word) for word in words.split("|")) and any(
            fnmatchcase(token.tag, tag) for tag in (self.tags or "*").split("|")
        )


def _ways(items, unit, at, layer):
    if not items:
        yield {"end": at}
        return
    item = items[0]
    for size in range(item.least, item.most + 1):
        taken = unit[at : at + size]
        if len(taken) == size and all(item.fits(token, layer) for token in taken):
            for way in _ways(items[1:], unit, at + size, layer):
                yield way | {item.words: at}


def matches(pattern, unit, layer="word"):
    """For each way to match, its `start` and `end`, and the places of `X` and `Y`."""
    items = [Item.of(text) for text in pattern.split()]
    return [w | {"start": at} for at in range(len(unit)) for w in _ways(items, unit, at, layer)]


def meetings(pattern=None, relation=None, layer="word", within="document", since=0, **window):
    """The tokens that pair, as a set of (word, collocate)."""
    chosen = units(within, since)
    if pattern:
        return {(u[m["X"]], u[m["Y"]]) for u in chosen for m in matches(pattern, u, layer)}
    if relation:
        return {
            (token.head, token)
            for unit in chosen
            for token in unit
            if token.head and any(fnmatchcase(token.relation, r) for r in relation.split("|"))
        }
    left, right = (window.get(side, window.get("window", 0)) for side in ("left", "right"))
    return {
        (unit[i], unit[j])
        for unit in chosen
        for i in range(len(unit))
        for j in range(max(0, i - left), min(len(unit), i + right + 1))
        if abs(i - j) >= window.get("min_distance", 1)
    }


def as_options(since=0, **options):
    return options | ({"subcorpus": f"year >= {since}"} if since else {})
