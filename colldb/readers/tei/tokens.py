"""The tokens of an XML text whose words are <w> elements."""

from collections.abc import Iterator

from colldb.readers.annotated import columns
from colldb.readers.piece import PIECE_TOKENS, Collector, Piece
from colldb.readers.tei import annotations
from colldb.readers.tei.documents import BLOCKS, CLOSE, JOIN, is_within_word, joined
from colldb.readers.tei.markup import END, START, TEXT, Event
from colldb.readers.tei.regions import Regions
from colldb.text.sentences import Sentences
from colldb.text.words import WordRules

_TOKENS = ("w", "pc", "c")
_SENTENCES = ("s", "sentence")

Attributes = dict[str, str]


def _spelt(parts: list[str]) -> str:
    return " ".join(joined("".join(parts)).split())


def _content(body: Iterator[Event]) -> list[str]:
    """The text up to the end of the element that has just started."""
    parts, depth = [], 1
    for kind, content, attributes in body:
        if kind == TEXT:
            parts.append(content)
        elif is_within_word(attributes):
            parts.append(JOIN)
        if not (depth := depth + (kind == START) - (kind == END)):
            break
    return parts


class _Word:
    """A token's element, with all that is in it."""

    def __init__(self, attributes: Attributes, body: Iterator[Event]) -> None:
        self.attributes = attributes
        self.parts: list[str] = []  # all its text
        self.own: list[str] = []  # the text that is in no inner word
        self.inner: list[tuple[Attributes, list[str]]] = []  # of nested words, the innermost
        self.forms: dict[str, list[str]] = {}  # TXM's, by their types
        self._read(body)

    def _read(self, body: Iterator[Event]) -> None:
        depth, target = 1, self.own
        for kind, content, attributes in body:
            if kind == TEXT or is_within_word(attributes):
                text = content if kind == TEXT else JOIN
                self.parts.append(text)
                target.append(text)
            if kind == END:
                if not (depth := depth - 1):
                    return
                target = self.own if content == "w" else target
            elif kind == TEXT:
                continue
            elif content == "form":
                self.forms.setdefault(attributes.get("type", "default"), _content(body))
            elif content in ("ana", "interp"):
                name, value = attributes.get("type", "").lstrip("#"), _spelt(_content(body))
                if name != "type" and not self.attributes.get(name):
                    self.attributes[name] = value
            else:
                depth += 1
                if content == "w":
                    if target is not self.own:
                        self.inner.pop()
                    target = []
                    self.inner.append((attributes, target))


class Reader:
    def __init__(self, out: Collector) -> None:
        self._out, self._sentences = out, Sentences()
        self._rules = WordRules()  # for text outside any token
        self._forms: list[str] = []
        self._attributes: list[Attributes] = []
        self._glued: list[int] = []  # the tokens with no space after them
        self._links: dict[str, Attributes] = {}  # by the dependent's id
        self._marks: list[tuple[int, str]] = []  # each with its token's place among the forms
        self._in_sentence = False

    def document(self, body: Iterator[Event], regions: Regions) -> Iterator[Piece]:
        """Read up to the document's CLOSE."""
        in_syntax = False
        for kind, content, attributes in body:
            is_token = kind == START and content in _TOKENS
            if is_token or (kind == TEXT and not content.isspace()):
                if due := regions.due():
                    self._marks.append((len(self._forms), due))
            elif kind in (START, END):
                regions.follow(kind, content, attributes)
            if kind == TEXT:  # outside any token: punctuation, as a rule
                if not content.isspace():
                    for form in " ".join(self._rules.split(content)).split():
                        self._add(form, {})
            elif is_token:
                self._add_word(_Word(attributes, body))
            elif kind == CLOSE:
                break
            elif content == "linkGrp":
                in_syntax = attributes.get("type") == "UD-SYN"
            elif content == "link" and in_syntax and kind == START:
                self._link(attributes)
            elif content in _SENTENCES or (content in BLOCKS and not self._in_sentence):
                self._end_sentence()
                self._in_sentence = content in _SENTENCES and kind == START
                yield from self._out.if_full()
            if len(self._forms) >= PIECE_TOKENS:
                self._flush()
                yield from self._out.if_full()
        self._end_sentence()
        self._in_sentence = False

    def _add(self, form: str, attributes: Attributes) -> None:
        if form:
            self._forms.append(form)
            self._attributes.append(attributes)

    def _add_word(self, word: _Word) -> None:
        first, attributes = len(self._forms), word.attributes
        if word.forms:
            attributes.pop("type", None)  # TXM's says only whether it is a word
            self._add(
                _spelt(word.forms.get("default") or next(iter(word.forms.values()))), attributes
            )
        elif word.inner:
            self._add_nested(word)
        else:
            self._add(_spelt(word.parts), attributes)
        last = len(self._forms) - 1
        if last < first:
            return
        join = attributes.get("join")
        if join in ("left", "both") and first:
            self._glued.append(first - 1)
        # The BNC keeps the space after a token inside it.
        is_tight = "c5" in attributes and word.parts and not word.parts[-1][-1:].isspace()
        is_tight = is_tight or columns.is_tight(attributes.get("misc", ""))  # OPUS's
        if join in ("right", "both") or is_tight:
            self._glued.append(last)

    def _add_nested(self, word: _Word) -> None:
        inner = [
            (form, given)
            for given, parts in word.inner
            if (form := _spelt(parts) or given.get("norm") or given.get("lemma", ""))
        ]
        written, first = _spelt(word.own), len(self._forms)
        if not inner or (written and len(inner) == 1):  # only a part of it is marked
            self._add(_spelt(word.parts), (inner[0][1] if inner else {}) | word.attributes)
            return
        for form, given in inner:
            self._add(form, given)
        if written:
            self._out.tokens.contractions.append(
                (len(self._out.tokens) + first, len(inner), written)
            )
        if "".join(form for form, _ in inner) == (written or _spelt(word.parts)):
            self._glued += range(first, len(self._forms) - 1)

    def _link(self, attributes: Attributes) -> None:
        """ParlaMint lists a sentence's dependencies after its words."""
        ends = [target.lstrip("#") for target in attributes.get("target", "").split()]
        if len(ends) == 2:
            relation = attributes.get("ana", "").lstrip("#").removeprefix("ud-syn:")
            self._links[ends[1]] = {"head": ends[0], "deprel": relation.replace("_", ":")}

    def _flush(self) -> None:
        for place, mark in self._marks:
            self._out.tokens.mark(mark, len(self._out.tokens) + place)
        self._marks = []
        if self._forms:
            tokens = self._attributes
            if self._links:
                for token, own in zip(tokens, annotations.ids(tokens), strict=True):
                    token.update(self._links.get(own or "", ()))
            found = annotations.as_columns(tokens)
            if self._glued:
                found["space"] = [None] * len(tokens)
                for place in self._glued:
                    found["space"][place] = ""
                if "c5" in tokens[-1]:  # the BNC writes none after a sentence
                    found["space"][-1] = None
            is_marked = self._in_sentence or "head" in found
            self._sentences.add(self._out.tokens, self._forms, found, is_marked=is_marked)
        self._forms, self._attributes, self._glued, self._links = [], [], [], {}

    def _end_sentence(self) -> None:
        self._flush()
        self._sentences.end()
