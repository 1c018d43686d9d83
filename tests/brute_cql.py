"""Random treebanks and CQL queries, and a matcher that tries every way. It uses nothing of colldb.

A query is made as its text together with its meaning, so no parser stands between the two. A
part's meaning takes a place in a document and the labels so far, and gives each (place, labels)
that it can reach. A condition's takes a token and the labels, and gives each way for it to hold.
"""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

MOST_TRIES = 40_000
FORMS = ["a", "a", "a", "b", "b", "A", "á", "ab", "c", ".", "_x"]
LEMMAS = ["a", "a", "b", "B", "c", "_"]
TAGS = ["N", "V", "NP", "_"]
VALUES = {
    "word": ["a", "a", "b", "A", "á", "rare", "a|b", "a.*", ".", r"\.", "[^a]", "a?b", "zzz"],
    "lc": ["a", "b", "A", "a|c", "rare"],
    "lemma": ["a", "b", "B", "_", "[ab]"],
    "lemma_lc": ["a", "b", "B", "_"],
    "upos": ["N", "V", "N.*", "_", "n", ".*"],
    "xpos": ["x", "y", "_"],
    "pos": ["N", "V|x", "_"],
    "tag": ["x", "y|N", "_"],
    "deprel": ["obj", "root", "obj|det", "_"],
}


@dataclass(eq=False)
class Word:
    values: dict[str, str]
    number: int  # in the corpus
    sentence: int
    starts: bool
    ends: bool
    head: "Word | None" = None
    dependents: list["Word"] = field(default_factory=list)


class TooManyWays(Exception):
    """Brute force would take too long over this query."""


class Made(NamedTuple):
    text: str
    meaning: Callable


def treebank(random, sizes):
    """Documents of these sizes, and their CoNLL-U. A token's features are its number."""
    documents, lines, number = [], [], 0
    for size in sizes:
        lines.append(f"# newdoc id = d{len(documents)}")
        document = []
        while len(document) < size:
            length = min(random.choice([1, 2, 3, 5, 8, 13]), size - len(document))
            sentence = [_word(random, number, at, length) for at in range(length)]
            order = random.sample(sentence, length)
            for at, word in enumerate(order[1:], 1):
                word.head = random.choice(order[:at])
                word.head.dependents.append(word)
            order[0].values["deprel"] = "root"
            for at, word in enumerate(sentence, 1):
                head = word.head.number - number + 1 if word.head else 0
                cells = [word.values[name] for name in ("word", "lemma", "upos", "xpos", "feats")]
                lines.append("\t".join([str(at), *cells, str(head), word.values["deprel"], "_\t_"]))
            lines.append("")
            document += sentence
            number += length
        documents.append(document)
    return documents, "\n".join(lines) + "\n"


def _word(random, first, at, length):
    form = "rare" if random.random() < 0.02 else random.choice(FORMS)
    lemma, upos, xpos = random.choice(LEMMAS), random.choice(TAGS), random.choice("xxyy_")
    values = {
        "word": form,
        "lc": form.lower(),
        "lemma": lemma,
        "lemma_lc": lemma.lower(),
        "upos": upos,
        "xpos": xpos,
        "pos": xpos if upos == "_" else upos,
        "tag": upos if xpos == "_" else xpos,
        "feats": str(first + at),
        "deprel": random.choice(["obj", "det", "obl"]),
    }
    return Word(values, first + at, first, starts=at == 0, ends=at == length - 1)


def _bare(text):
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def _labelled(labels, name, word):
    return frozenset({**dict(labels), name: word}.items())


def answered(random, documents, answer, pair=""):
    """Endless queries, each with what `answer(query, documents)` gives."""
    while True:
        query = RandomQuery(random, pair)
        with suppress(TooManyWays):
            yield query.text, answer(query, documents)


class RandomQuery:
    """`pair` names labels that every match must place, as X and Y in a pattern."""

    def __init__(self, random, pair=""):
        self.random, self.tries = random, 0
        self.free = list("dcba")
        self.sure = []  # the labels that every match has placed by now
        self.is_sure = True
        parts = [self.token(label) for label in pair[:1]] + [self.part(3)]
        parts += [self.part(1) for _ in range(random.randrange(3))]
        if pair or random.random() < 0.5 or not re.search(r'[\["]', _series(parts).text):
            parts.append(self.token(pair[1:]))
        self.text, self.body = _series(parts)
        self.constraint = lambda word, labels: [labels]
        if self.sure and random.random() < 0.6:
            text, self.constraint = self.condition(2, is_constraint=True)
            self.text += f" :: {text}"
        self.within_sentence = random.random() < 0.3
        if self.within_sentence:
            self.text += " within s"

    def matches(self, document):
        """Every (start, end, labels)."""
        for start in range(len(document)):
            for end, labels in self.body(document, start, frozenset()):
                if end == start or not self.constraint(None, labels):
                    continue
                if self.within_sentence and document[start].sentence != document[end - 1].sentence:
                    continue
                yield start, end, dict(labels)

    def hits(self, documents):
        """For each rule, each hit's first token and length."""
        found = {"longest": set(), "standard": set()}
        for document in documents:
            ends = {}
            for start, end, _ in self.matches(document):
                ends.setdefault(start, set()).add(end)
            longest = [(start, max(its)) for start, its in ends.items()]
            shortest = [(start, min(its)) for start, its in ends.items()]
            for start, end in longest:
                if not any(s < start and e >= end for s, e in longest):
                    found["longest"].add((document[start].number, end - start))
            for start, end in shortest:
                if not any(s < start and e == end for s, e in shortest):
                    found["standard"].add((document[start].number, end - start))
        return found

    def pairs(self, documents):
        """The numbers of X and Y, once for each distinct placing."""
        found = (labels for document in documents for _, _, labels in self.matches(document))
        return {(labels["X"].number, labels["Y"].number) for labels in found}

    def unsure(self, make, *arguments):
        """Make something that a match may do without."""
        was, self.is_sure = self.is_sure, False
        made = make(*arguments)
        self.is_sure = was
        return made

    def part(self, depth):
        kinds = ["token"] * 5 + ["edge"]
        if depth:
            kinds += ["series", "series", "choice", "choice", "repeat", "repeat", "repeat"]
        match self.random.choice(kinds):
            case "edge":
                return self.random.choice([Made("<s>", _start), Made("</s>", _end)])
            case "series":
                return _series([self.part(depth - 1) for _ in range(2)])
            case "choice":
                one, other = (self.unsure(self.part, depth - 1) for _ in range(2))
                return Made(
                    f"({one.text} | {other.text})",
                    lambda *at: one.meaning(*at) | other.meaning(*at),
                )
            case "repeat":
                counts = {"?": (0, 1), "*": (0, None), "+": (1, None), "{2}": (2, 2)}
                counts |= {"{1,3}": (1, 3), "{,2}": (0, 2), "{2,}": (2, None), "{0,9}": (0, 9)}
                mark, (least, most) = self.random.choice(list(counts.items()))
                part = self.part(depth - 1) if least else self.unsure(self.part, depth - 1)
                return Made(f"({part.text}){mark}", _repeat(part.meaning, least, most))
        return self.token()

    def token(self, label=""):
        text, holds = self.bracketed(2, label)

        def meaning(document, at, labels):
            self.tries += 1
            if self.tries > MOST_TRIES:
                raise TooManyWays
            ways = holds(document[at], labels) if at < len(document) else []
            return {(at + 1, way) for way in ways}

        return Made(text, meaning)

    def bracketed(self, depth, label=""):
        text, holds = "[]", lambda word, labels: [labels]
        if self.random.random() < 0.25:
            text, holds = self.comparison(Made("word", lambda word, _: word.values["word"]), "word")
            text = text.removeprefix("word=")
        elif self.random.random() < 0.8:
            inside, holds = self.condition(depth)
            text = f"[{inside}]"
        if not label and self.free and self.random.random() < 0.25:
            label = self.free.pop()
        if not label:
            return Made(text, holds)
        if self.is_sure:
            self.sure.append(label)
        return Made(
            f"{label}:{text}",
            lambda word, labels: [_labelled(way, label, word) for way in holds(word, labels)],
        )

    def condition(self, depth, is_constraint=False):
        kinds = ["value"] * 4 + ["same"] * (3 if is_constraint else 1)
        if depth:
            kinds += ["not", "and", "or"]
        if depth and not is_constraint:
            kinds += ["head", "dependent"]
        match kind := self.random.choice(kinds):
            case "not":
                free, self.free = self.free, []
                text, holds = self.condition(depth - 1, is_constraint)
                self.free = free
                return Made(f"!({text})", _negation(holds))
            case "and":
                sure = list(self.sure)  # one side does not lean on the other's labels
                one = self.condition(depth - 1, is_constraint)
                placed, self.sure = self.sure[len(sure) :], sure
                other = self.condition(depth - 1, is_constraint)
                self.sure += placed
                return Made(
                    f"{one.text} & {other.text}",
                    lambda w, labels: [b for a in one[1](w, labels) for b in other[1](w, a)],
                )
            case "or":
                one, other = (self.unsure(self.condition, depth - 1, is_constraint) for _ in "12")
                return Made(
                    f"({one.text} | {other.text})",
                    lambda *at: one.meaning(*at) + other.meaning(*at),
                )
            case "head" | "dependent":
                text, holds = self.bracketed(depth - 1)
                text = f"[word={text}]" if text.startswith('"') else text

                def linked(word, labels):
                    others = word.dependents if kind == "dependent" else [word.head]
                    return [way for other in others if other for way in holds(other, labels)]

                return Made(f"{kind}={text}", linked)
        name = self.random.choice(list(VALUES))
        left = self.attribute(name, is_constraint)
        if kind == "same":
            right = self.attribute(self.random.choice([name, name, "lemma"]), is_constraint)
            text = f"{left.text}={right.text}"

            def holds(word, labels):
                return [labels] if left[1](word, labels) == right[1](word, labels) else []
        else:
            text, holds = self.comparison(left, name)
        if self.random.random() < 0.25:
            return Made(text.replace("=", "!=", 1), _negation(holds))
        return Made(text, holds)

    def attribute(self, name, needs_label):
        steps = ["head"] * self.random.choice([0, 0, 0, 0, 0, 1, 1, 2])
        has_label = needs_label or (self.sure and self.random.random() < 0.3)
        label = self.random.choice(self.sure) if has_label else None

        def value(word, labels):
            word = dict(labels)[label] if label else word
            for _ in steps:
                word = word and word.head
            return word.values[name] if word else "_"

        return Made(".".join([label, *steps, name] if label else [*steps, name]), value)

    def comparison(self, attribute, name):
        written = self.random.choice(VALUES[name])
        flags = self.random.choice(["", "", "", "", "", "%c", "%d", "%l", "%cd", "%cl", "%ld"])
        spelt = _bare if "d" in flags else str
        pattern = re.escape(spelt(written)) if "l" in flags else spelt(written)
        ignores_case = "c" in flags or name in ("lc", "lemma_lc")
        fits = re.compile(pattern, re.IGNORECASE if ignores_case else 0).fullmatch
        return Made(
            f'{attribute.text}="{written}"{flags}',
            lambda word, labels: [labels] if fits(spelt(attribute[1](word, labels))) else [],
        )


def _negation(holds):
    return lambda word, labels: [] if holds(word, labels) else [labels]


def _start(document, at, labels):
    return {(at, labels)} if at < len(document) and document[at].starts else set()


def _end(document, at, labels):
    return {(at, labels)} if at > 0 and document[at - 1].ends else set()


def _series(parts):
    def meaning(document, at, labels):
        reached = {(at, labels)}
        for part in parts:
            reached = {way for state in reached for way in part.meaning(document, *state)}
        return reached

    return Made(" ".join(part.text for part in parts), meaning)


def _repeat(part, least, most):
    def meaning(document, at, labels):
        reached, ways, times = set(), {(at, labels)}, 0
        while ways:
            if times >= least:
                reached |= ways
            if times == most:
                break
            ways = {way for state in ways for way in part(document, *state)} - reached
            times += 1
        return reached

    return meaning
