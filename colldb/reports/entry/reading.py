"""Reads a word's sentences, in the best of four ways that the corpus and the machine allow."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from colldb.query.layers import has_annotation
from colldb.query.view import CorpusView
from colldb.reports.entry import lines, neighbours
from colldb.reports.entry.citing import Capitals, plainness
from colldb.reports.entry.grouping import Met, clear_groups, name_of
from colldb.reports.entry.language import Lexicon, lexicon_of, plain_language
from colldb.reports.entry.lemmas import Lemmatiser
from colldb.reports.entry.parsers import model_named, parser_of
from colldb.reports.entry.relations import CLASSES, RELATIONS, SMALL, meetings
from colldb.reports.entry.trees import Tree
from colldb.reports.entry.words import Link, Word
from colldb.reports.examples import ExampleScorer
from colldb.reports.lemmas import lemma_meant
from colldb.reports.senses import FoundSenses, find_senses
from colldb.runtime.progress import display, silent, stage
from colldb.runtime.waiting import result_of
from colldb.store.database import Database
from colldb.store.thread_locks import under_my_lock

_MOSTLY = "SELECT 2 * count({0}) > count(*) FROM blocks"
_IS_A_TERM = "SELECT 1 FROM terms WHERE term = $term"
_PARSED_SENTENCES, _OTHER_SENTENCES = 1000, 10_000
_PARSED_AT_ONCE = 100
_WORDS_BEFORE, _WORDS_AFTER = 8, 6  # of a long sentence, those that the parser gets
_STORED_REACH = 20
_CLAUSE_END = re.compile(r"[;:—]|--")
_EMPHASIS = str.maketrans("_*’", "  '")  # of the same length, so that places hold

MEETINGS = pa.schema(
    {"line": pa.int64(), "relation_id": pa.int32()}
    | dict.fromkeys(("collocate", "pattern", "form"), pa.string())
    | {"plainness": pa.float64(), "opens_with_base": pa.bool_()}
)
SPELLINGS = pa.schema({"collocate": pa.string(), "term": pa.string()})


class _Analysed(NamedTuple):
    words: list[Word]
    own: int  # the hit's place among them
    links: Iterable[Link]
    text: str | None = None  # what the parser read


@dataclass
class Reading:
    """What was found in one word's sentences."""

    word: str
    sentences: int = 0
    of_sentences: int = 0
    lines: pa.Table | None = None  # of `lines.with_sentences`, where the hit is the word
    meetings: pa.Table = field(default_factory=MEETINGS.empty_table)
    spellings: pa.Table = field(default_factory=SPELLINGS.empty_table)  # each collocate's terms
    other_lemma: str | None = None  # where the word is hardly ever its own lemma
    is_name_left_out: bool = False  # whether most of the hits are a name, and so not the word

    @property
    def nbytes(self) -> int:
        return sum(t.nbytes for t in (self.lines, self.meetings, self.spellings) if t is not None)


class Reader:
    def __init__(
        self, database: Database, view: CorpusView, parser: str | None, lang: str | None
    ) -> None:
        """The `view` is of lemmas, if the corpus has them."""
        self._database, self._view = database, view
        self._scorer = ExampleScorer(database, view)
        self.lang = lang or self._scorer.lang or plain_language(database)
        self.has_heads = _mostly_has(database, "heads")
        self.has_tags = _mostly_has(database, "tags")
        model = model_named(parser, self.lang)
        self.model = None if self.has_heads and self.has_tags else model
        if self.model and not self.lang:
            self.lang = parser_of(self.model).lang
        self._lexicon: Lexicon = lexicon_of(self.lang)
        self._lemmatiser = Lemmatiser(database, self.lang)

    @property
    def knows_classes(self) -> bool:
        return bool(self.model) or self.has_tags

    @property
    def source(self) -> str:
        if self.model:
            return f"parsed by spaCy's {self.model}"
        if self.has_tags:
            return f"from the corpus's {'dependencies' if self.has_heads else 'tags'}"
        return "from neighbours"

    def lemma_of(self, word: str) -> str:
        """As far as it can be told out of context."""
        stored = self._view.layer == "lemma" and lemma_meant(self._database, word)
        return stored or self._lemmatiser.lemma_of(word)

    def read(self, word: str, may_be_name: bool, sample: int | None, seed: int) -> Reading:
        """If a word `may_be_name`, and mostly is one, those hits count as a noun's."""
        most = sample or (_PARSED_SENTENCES if self.model else _OTHER_SENTENCES)
        key = "entry", word, may_be_name, self._view.spans, self.model, self.lang, most, seed
        return self._database.remembered(key, lambda: self._read(word, may_be_name, most, seed))

    def _read(self, word: str, may_be_name: bool, most: int, seed: int) -> Reading:
        drawn, rows = self._drawn(word, most, seed)
        reading = Reading(word, drawn.sentences, drawn.of_sentences)
        if rows is None:
            return reading
        with ThreadPoolExecutor(1) as thread:
            senses = thread.submit(under_my_lock(partial(self._senses, seed=seed)), drawn)
            analysed = list(self._parsed(word, rows) if self.model else self._stored(word, drawn))
            found = result_of(senses)
        hits = [each.words[each.own] for each in analysed]
        if 2 * len(names := [hit for hit in hits if hit.pos == "PROPN"]) > len(hits):
            reading.is_name_left_out = not may_be_name
            for hit in names if may_be_name else ():
                hit.pos, hit.lemma = "NOUN", word
        is_own = [self._is_of(word, hit) for hit in hits]
        others = Counter(hit.lemma for hit in hits if hit.lemma != word)
        if 20 * sum(is_own) < len(hits) < 2 * others.total():
            reading.other_lemma = max(others, key=others.__getitem__)
        kept = {line: each for line, each in enumerate(analysed) if is_own[line]}
        capitals = Capitals((each.words for each in kept.values()), self._lexicon)
        documents = rows["document_id"].to_pylist()
        reading.meetings = self._meetings(kept, documents, capitals)
        classes = [hit.pos for hit in hits]
        columns = _clear_senses(found, drawn, classes, documents, reading.meetings)
        columns["pos"] = pa.array(classes)
        columns["word"] = pa.array([capitals.headword(word, pos) for pos in classes])
        for name, values in columns.items():
            rows = rows.append_column(name, values)
        reading.lines = rows.filter(pa.array(is_own))
        reading.spellings = self._spellings(
            analysed, set(reading.meetings["collocate"].to_pylist())
        )
        return reading

    def _senses(self, drawn: lines.Drawn, seed: int) -> FoundSenses:
        display.set(silent)  # the bar is the other thread's
        return find_senses(self._database, self._view, drawn.every, seed=seed)

    def _drawn(self, word: str, most: int, seed: int) -> tuple[lines.Drawn, pa.Table | None]:
        """The sentences are fetched while the model loads, and again if it knows further forms."""

        def draw(terms: set[str]) -> tuple[lines.Drawn, pa.Table | None]:
            drawn = lines.draw(self._database, self._view, terms, most, seed)
            if not drawn.hits:
                return drawn, None
            return drawn, lines.with_sentences(self._database, self._scorer, self._view, drawn)

        has_lemmas = self._view.layer == "lemma"
        terms = {word} if has_lemmas else self._lemmatiser.forms_of(word)
        if not self.model:
            return draw(terms)
        with ThreadPoolExecutor(1) as thread:
            loading = thread.submit(parser_of, self.model)
            drawn, parser = draw(terms), result_of(loading)
        further = set() if has_lemmas else parser.forms_of(word) - terms
        is_any_here = any(self._database.rows(_IS_A_TERM, term=form) for form in further)
        return draw(terms | further) if is_any_here else drawn

    def _is_of(self, word: str, hit: Word) -> bool:
        """Whether a hit is the word: not left for leave in "the left hand", nor a name."""
        if self.knows_classes and hit.pos not in CLASSES:
            return False
        return hit.lemma == word or self._view.layer == "lemma"

    def _parsed(self, word: str, rows: pa.Table) -> Iterator[_Analysed]:
        assert self.model
        parts = (rows[name].to_pylist() for name in ("left_context", "match", "whole"))
        clips = list(map(_clipped, *parts))
        parser = parser_of(self.model)
        portions = [
            clips[at : at + _PARSED_AT_ONCE] for at in range(0, len(clips), _PARSED_AT_ONCE)
        ]
        for portion in stage(f"Parsing {word}", portions):
            parsed = parser.parse([text for text, _ in portion])
            for (text, start), words in zip(portion, parsed, strict=True):
                own = next((n for n, each in enumerate(words) if each.end >= start), len(words) - 1)
                if words[own].pos == "ADV" and any(w.head == own and w.pos == "DET" for w in words):
                    words[own].pos = "NOUN"  # as in "no doubt"
                for each in words:
                    self._lemmatiser.mend(each)
                yield _Analysed(words, own, Tree(words).links(), text)

    def _stored(self, word: str, drawn: lines.Drawn) -> Iterator[_Analysed]:
        lexicon, has_heads = self._lexicon, self.has_heads and self.has_tags
        lemma_of = self._lemmatiser.lemma_of
        reach = _STORED_REACH if has_heads else 6
        for hits in stage(f"Reading {word}", drawn.hits):
            for words, own, opens in lines.stored_words(
                self._database, hits, reach, has_tags=self.has_tags, has_heads=has_heads
            ):
                if self._view.layer != "lemma":
                    is_word = words[own].lemma == word
                    for each in words:
                        each.lemma = lemma_of(each.form if self.lang == "de" else each.lemma)
                    if not self.has_tags and (is_word or self.lang == "de"):
                        words[own].lemma = word
                if has_heads and any(each.head >= 0 for each in words):
                    links = Tree(words).links()
                elif self.has_tags:
                    links = neighbours.Tagged(words, opens, self.lang, lexicon.joiners).links()
                else:
                    for each in words[:own] + words[own + 1 :]:
                        form = each.form.lower()
                        if form in lexicon.prepositions or form in lexicon.particles:
                            each.pos, each.lemma = "ADP", form
                    links = neighbours.beside(
                        words, opens, own, lexicon.function_words, lexicon.joiners
                    )
                yield _Analysed(words, own, links)

    def _meetings(
        self, analysed: dict[int, _Analysed], documents: list[int], capitals: Capitals
    ) -> pa.Table:
        rows, merits, firsts, spans, wordings = [], [], [], [], []
        for line, (words, own, links, text) in analysed.items():
            if own and capitals.is_name(words[0]):
                words[0].pos = "PROPN"
            for relation, collocate, first, last in meetings(words, own, links, self._lexicon):
                pattern = self._pattern(words[first : last + 1])
                rows.append((line, relation, collocate, pattern))
                opener = words[first]
                is_base = opener.pos == "VERB" and opener.form.lower() == opener.lemma
                merits.append((plainness(words, first, last, self._lexicon), is_base))
                firsts.append(opener)
                start, end = words[first].start, words[last].end
                if text is None:
                    spans.append((documents[line], start, end))
                else:
                    wordings.append(text[start : end + 1])
        wordings += lines.wordings(self._database, self._view, spans)
        forms = map(capitals.cited, wordings, firsts)
        whole = ((*row, next(forms), *merit) for row, merit in zip(rows, merits, strict=True))
        named = (zip(MEETINGS.names, row, strict=True) for row in whole)
        return pa.Table.from_pylist(list(map(dict, named)), MEETINGS)

    def _pattern(self, words: list[Word]) -> str:
        """What wordings share that differ only in inflection and determiners: made her decision."""
        return " ".join("_" if word.pos in ("DET", "PRON") else word.lemma for word in words)

    def _spellings(self, analysed: list[_Analysed], collocates: set[str]) -> pa.Table:
        """The terms whose frequencies add up to each collocate's: itself, and its forms here."""
        terms = defaultdict(set, {collocate: {collocate} for collocate in collocates})
        if self._view.layer != "lemma":
            for word in (word for each in analysed for word in each.words):
                if word.lemma in collocates:
                    terms[word.lemma].add(word.form.lower())
        rows = [{"collocate": c, "term": t} for c in sorted(terms) for t in sorted(terms[c])]
        return pa.Table.from_pylist(rows, SPELLINGS)


def _clear_senses(
    found: FoundSenses, drawn: lines.Drawn, classes: list[str], documents: list[int], met: pa.Table
) -> dict[str, pa.Array]:
    """The columns that give each line's sense. Each part of speech has its own."""
    senses = np.concatenate([found.of(hits) for hits in drawn.hits]).tolist()
    by_class = defaultdict(list)
    for line, relation, collocate in zip(*met.select(range(3)).to_pydict().values(), strict=True):
        if RELATIONS[relation].other != SMALL:
            by_class[classes[line]].append(Met(relation, collocate, senses[line], documents[line]))
    named: dict[tuple[str, int], tuple[int, str | None]] = {}
    for pos in set(classes):
        groups = clear_groups(by_class[pos], found.count)
        for number, group in enumerate(groups, 1):
            name = name_of(group, found.collocates, by_class[pos]) if len(groups) > 1 else None
            named |= {(pos, sense): (number, name) for sense in group}
    numbers, names = zip(*(named[each] for each in zip(classes, senses, strict=True)), strict=True)
    return {"sense": pa.array(numbers), "sense_name": pa.array(names, pa.string())}


def _mostly_has(database: Database, annotation: str) -> bool:
    return has_annotation(database, annotation) and database.facts(_MOSTLY.format(annotation))[0][0]


def _clipped(left: str, match: str, whole: str) -> tuple[str, int]:
    """The part of a sentence that the parser needs, and where the hit starts in it."""
    start = whole.index(match, len(left))
    before = _CLAUSE_END.split(whole[:start].translate(_EMPHASIS))[-1]
    after = _CLAUSE_END.split(whole[start:].translate(_EMPHASIS))[0]
    before = " ".join(re.split(" +", before)[-_WORDS_BEFORE - 1 :]).lstrip()
    return before + (" ".join(after.split()[: _WORDS_AFTER + 1]) or match), len(before)
