"""From the meetings in a word's sentences to the rows of its entry, or to their lines."""

from collections.abc import Sequence
from importlib.util import find_spec

import pyarrow as pa
import pyarrow.compute as pc

from colldb.errors import UsageError, flag, unknown
from colldb.options import Drafting
from colldb.query.items import Item
from colldb.query.layers import has_annotation
from colldb.query.mistakes import check_is_text
from colldb.query.spans import Spans
from colldb.query.view import CorpusView
from colldb.reports.emptiness import Causes
from colldb.reports.entry.parsers import usual_model
from colldb.reports.entry.reading import MEETINGS, SPELLINGS, Reader, Reading
from colldb.reports.entry.relations import CLASSES, RELATIONS, SMALL
from colldb.results import Entry, Result
from colldb.runtime.progress import counted, stage
from colldb.store.database import Database
from colldb.store.expressions import Expression, column, sql
from colldb.store.queries import Query
from colldb.store.steps import Step, Steps, macro, rows_of
from colldb.store.supplied import Supplied
from colldb.text.language import Language
from colldb.wording import worded

_SPELLING = (
    "SELECT _internal.spellings_of($text, 'word', lang, rules)[1] FROM _internal.corpus_language()"
)
_LINES = pa.schema(
    {"line": pa.int64(), "document_id": pa.int32(), "position": pa.int64()}
    | dict.fromkeys(("size", "rare", "repeats", "sense"), pa.int32())
    | {"points_back": pa.bool_()}
    | dict.fromkeys(("pos", "sense_name", "left_context", "match", "right_context"), pa.string())
    | dict.fromkeys(("whole", "word"), pa.string())
)
_RELATIONS = pa.Table.from_pylist(
    [
        {
            "relation_id": n,
            "relation": r.name,
            "weight": float(r.weight),
            "is_small": r.other == SMALL,
        }
        for n, r in enumerate(RELATIONS)
    ]
)
_ROW = ("pos", "sense", "relation", "collocate")
_OF_AN_ENTRY = (*_ROW, "form", "f12", "docs", "score", "example", "sense_name", "word")
_OF_A_LINE = (
    *(*_ROW, "document", "position", "left_context", "match", "right_context"),
    *("form", "example", "word"),
)


def entry(database: Database, word: str | Sequence[str], options: Drafting) -> Result:
    steps, classes = Steps(), _classes(options.pos)
    names = list(dict.fromkeys(relation.name for relation in RELATIONS))
    if options.relation not in (None, *names):
        raise unknown("relation", str(options.relation), names)
    words = _headwords(database, word)
    # simplemma's lemmas are made out of context, so a parser would overrule them.
    is_guessed = database.settings().get("tagger") == "simplemma"
    layer = "lemma" if has_annotation(database, "lemmas") and not is_guessed else "word"
    view = CorpusView.of(database, steps, Spans.where(database, options.subcorpus, layer))
    reader = Reader(database, view, options.parser, Language.of(options.lang).lang)
    found = {
        each: _read(reader, each, words[each], options) for each in stage("Entries", list(words))
    }
    readings = list({reading.word: reading for reading in found.values()}.values())
    if not reader.knows_classes:
        classes = []

    def advise(head: pa.Table) -> list[str]:
        hints = [
            f"{asked} is a form of {reading.word}, whose entry this is."
            for asked, reading in found.items()
            if asked != reading.word
        ]
        if options.pos and not reader.knows_classes:
            hints.append(f"{flag('pos')} is not applied, as no part of speech is known.")
        if options.parser not in (None, "none") and not reader.model:
            hints.append(f"{flag('parser')} is not used, as the corpus has its own dependencies.")
        causes = Causes(database, options, view.spans)
        if not len(head) and (cause := causes.nothing_to_find()):
            return cause
        listed = set((database.table(query) if len(readings) > 1 else head)["word"].to_pylist())
        for reading in readings:
            if reading.is_name_left_out:
                hints.append(
                    f"{reading.word!r} is mostly a name here. To count those lines, ask for "
                    f"{reading.word.capitalize()}."
                )
            elif reading.lines is None:
                absent = causes.absent([Item.literal(reading.word)], are_rows=True)
                hints += absent or [f"{reading.word!r} has no hits."]
            elif listed.isdisjoint(reading.lines["word"].to_pylist()):
                hints.append(_why_no_row(reading, classes, options))
        return hints

    query = _query(steps, view, readings, classes, reader.lang, options)
    caption = _caption(view, reader, readings, options)
    if not options.lines:
        return Entry(database, query, caption=caption, advise=advise)
    headings = ["relation", "form"] if len(readings) == 1 else ["word", "relation", "form"]
    hidden = ("pos", "sense", "collocate", "position", "example", "word")
    return Result(
        database, query, caption=caption, hidden=hidden, grouped_by=headings, advise=advise
    )


def _classes(given: str | Sequence[str] | None) -> list[str]:
    names = given.split(",") if isinstance(given, str) else given or []
    classes = [str(name).strip().upper() for name in names]
    for name in classes:
        if name not in CLASSES:
            raise unknown("part of speech", name, CLASSES)
    return classes


def _headwords(database: Database, given: str | Sequence[str]) -> dict[str, bool]:
    """Each as the corpus would spell it, and whether it may be a name: not if typed in lower case."""
    words = list(given) if isinstance(given, list | tuple) else [given]
    for word in words or [""]:
        if not isinstance(word, str) or len(word.split()) != 1:
            raise UsageError(
                f"An entry is of one word, not {word!r}. A phrasal verb is under its verb; for any "
                "other phrase, see `collocates`."
            )
        check_is_text(word, "WORD")
    typed = (str(word).strip() for word in words)
    return {database.facts(_SPELLING, text=w)[0][0] or w: not w[0].islower() for w in typed}


def _read(reader: Reader, word: str, may_be_name: bool, options: Drafting) -> Reading:
    """A word that is only a form of another, as decisions is, leads to that one."""
    reading = reader.read(word, may_be_name, options.sample, options.seed)
    if reading.other_lemma:
        lemma = reading.other_lemma
    elif not reading.sentences and (usual := reader.lemma_of(word)) != word:
        lemma = usual
    else:
        return reading
    other = reader.read(lemma, may_be_name, options.sample, options.seed)
    return other if other.lines else reading


def _query(
    steps: Steps,
    view: CorpusView,
    readings: list[Reading],
    classes: list[str],
    lang: str,
    options: Drafting,
) -> Query:
    def supplied(name: str, schema: pa.Schema, tables: list[pa.Table | None]) -> Step:
        parts = [schema.empty_table() if each is None else each for each in tables]
        parts = [part.select(schema.names).cast(schema) for part in parts]
        parts = [
            part.append_column("word_id", pa.array([number] * len(part), pa.int32()))
            for number, part in enumerate(parts)
        ]
        return steps.add(name, Supplied(lambda: parts), materialized=True)

    relations = steps.add("relations", Supplied(lambda: [_RELATIONS]), materialized=True)
    lines = supplied("word_lines", _LINES, [reading.lines for reading in readings])
    meetings = supplied("meetings", MEETINGS, [reading.meetings for reading in readings])
    spellings = supplied("spellings", SPELLINGS, [reading.spellings for reading in readings])
    counts = steps.add("counts", macro("entry_counts", lines, meetings))
    frequencies = view.frequencies(steps)
    scored = steps.add("scored", macro("entry_scores", counts, spellings, frequencies))
    wanted: list[Expression] = [column("pos").in_(classes)] if classes else []
    if options.collocate is not None:
        wanted.append(column("collocate") == options.collocate.strip().lower())
    if options.relation is not None:
        ids = [n for n, relation in enumerate(RELATIONS) if relation.name == options.relation]
        wanted.append(column("relation_id").in_(ids))
    top = options.top if options.collocate is None else len(RELATIONS)
    limits = options.min_freq, options.min_docs, top
    chosen = macro("entry_rows", steps.where("wanted", scored, wanted), relations, *limits)
    rows = steps.add("chosen", chosen, materialized=True)
    ranked = steps.add("ranked", macro("entry_lines", rows, lines, meetings, lang))
    order = ("word_id", "pos_lines DESC", "pos", "sense", "relation_id", "score DESC", "collocate")
    listed = rows_of(ranked, *(_OF_A_LINE if options.lines else _OF_AN_ENTRY))
    if not options.lines:
        listed = listed.where(sql("place = 1"))
    return steps.finish(listed.order_by(*map(sql, order), column("place")))


def _caption(view: CorpusView, reader: Reader, readings: list[Reading], options: Drafting) -> str:
    read = sum(reading.sentences for reading in readings)
    total = sum(reading.of_sentences for reading in readings)
    words = ", ".join(reading.word for reading in readings[:5]) + ", …" * (len(readings) > 5)
    caption = (
        f"{words}: {view.spans}; {read:,} of {counted(total, 'sentence')} read; {reader.source}"
    )
    if reader.model or (reader.has_heads and reader.has_tags):
        return caption
    if options.parser == "none":
        return f"{caption}; a spaCy parser would do better"
    if not reader.lang:
        return f"{caption}; a spaCy parser would do better, once {worded(flag('lang'))} is given"
    if (model := usual_model(reader.lang)) is None:
        return (
            f"{caption}; a parsed corpus would do better, as spaCy has no model for {reader.lang}"
        )
    extra = "" if find_spec("spacy") else "the spacy extra, then "
    return f"{caption}; a spaCy parser would do better ({extra}python -m spacy download {model})"


def _why_no_row(reading: Reading, classes: list[str], options: Drafting) -> str:
    assert reading.lines is not None
    word = reading.word
    found = pc.unique(reading.lines["pos"]).to_pylist()
    if not found:
        return f"{word!r} is no noun, verb, adjective or adverb here, and so has no entry."
    if classes and not set(classes) & set(found):
        return f"{word!r} is never {' or '.join(classes)} here, but {' or '.join(sorted(found))}."
    if not options.top:
        return f"{flag('top', 0)} asks for no rows."
    which = "such " if options.relation or options.collocate else ""
    return (
        f"In {counted(reading.sentences, 'sentence')}, {word!r} has no {which}collocate that recurs "
        f"and beats chance. Try {flag('min_freq', 1)} {flag('min_docs', 1)}."
    )
