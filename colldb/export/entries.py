"""Rows laid out as the entries of a collocation dictionary: in a terminal, Markdown and HTML."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from colldb.export import Listing, stamps
from colldb.export.cells import readable
from colldb.export.documents import html_cell, html_opening, markdown_cell

_PARTS_OF_SPEECH = {"NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}
_NARROWEST_EXAMPLE = 60  # that stands beside its form, and not below it
_STYLE = """.entry { max-width: 48em; margin-bottom: 2.5em; font: 1.05em/1.5 Georgia, serif }
.entry h1 { margin: 0; border-bottom: 1px solid }
.entry h1 i { font-size: .6em; font-weight: normal }
.entry h2 { margin: 1.2em 0 0; font-size: 1.15em }
.entry h3 { margin: 1em 0 .2em; font: 600 .75em system-ui, sans-serif; text-transform: uppercase }
.entry ul { margin: 0; padding: 0; list-style: none }
.entry li { padding-left: 2.5em; text-indent: -1.5em }
.entry small, .entry h3, .source { opacity: .7 }"""


@dataclass(frozen=True)
class _Headword:
    word: str
    part_of_speech: str


@dataclass(frozen=True)
class _Sense:
    title: str


@dataclass(frozen=True)
class _Collocation:
    form: str
    times: str
    example: str


@dataclass(frozen=True)
class _Relation:
    name: str
    collocations: list[_Collocation]


def _text(value: object) -> str:
    """On one line, with nothing in it that a terminal would act on."""
    return "" if value is None else " ".join(readable(value).split())


def _sense(row: dict[str, Any]) -> _Sense:
    name = _text(row["sense_name"])
    return _Sense(f"Sense {row['sense']}: {name}" if name else f"Sense {row['sense']}")


def _collocation(row: dict[str, Any]) -> _Collocation:
    form = _text(row["form"]) or _text(row["collocate"])
    return _Collocation(form, f"{_text(row['f12'])}×", _text(row["example"]))


def _outline(listing: Listing) -> Iterator[_Headword | _Sense | _Relation]:
    """What is printed, in order. The one sense of a word gets no heading."""
    rows = (row for batch in listing.batches for row in batch.to_pylist())
    for (word, tag), grouped in groupby(rows, itemgetter("word", "pos")):
        yield _Headword(_text(word), _text(_PARTS_OF_SPEECH.get(tag, tag)))
        senses = [list(its) for _, its in groupby(grouped, itemgetter("sense"))]
        for of_sense in senses:
            if len(senses) > 1:
                yield _sense(of_sense[0])
            for name, its in groupby(of_sense, itemgetter("relation")):
                yield _Relation(_text(name), list(map(_collocation, its)))


def show(listing: Listing, console: Console) -> None:
    def wrapped(lead: Text, text: Text) -> None:
        for line in text.wrap(console, max(console.width - lead.cell_len, 1)):
            (whole := Text.assemble(lead, line)).rstrip()
            console.print(whole, soft_wrap=True)
            lead = Text(" " * lead.cell_len)

    def heading(row: _Collocation) -> Text:
        return Text.assemble((row.form, "bold"), " ", (row.times, "dim"))

    parts = list(_outline(listing))
    rows = [row for part in parts if isinstance(part, _Relation) for row in part.collocations]
    column = max((cell_len(f"    {row.form} {row.times}  ") for row in rows), default=0)
    for number, part in enumerate(parts):
        if number:
            console.print()
        if isinstance(part, _Headword):
            title = Text.assemble((part.word, "bold"), "  ", (part.part_of_speech, "italic"))
            wrapped(Text(), title)
            console.print("─" * console.width, style="dim")
        elif isinstance(part, _Sense):
            wrapped(Text(), Text(part.title, "bold"))
        else:
            wrapped(Text("  "), Text(part.name.upper(), "cyan"))
            for row in part.collocations:
                if console.width - column >= _NARROWEST_EXAMPLE:
                    lead = Text.assemble("    ", heading(row))
                    lead.pad_right(column - lead.cell_len)
                    wrapped(lead, Text(row.example, "italic"))
                else:
                    wrapped(Text("    "), heading(row))
                    if row.example:
                        wrapped(Text("        "), Text(row.example, "italic"))


def _marked(text: str, mark: str = "") -> str:
    """Markdown's text. A # would close a heading."""
    return text and mark + markdown_cell(text).replace("#", r"\#") + mark


def markdown(listing: Listing) -> Iterator[str]:
    level = "##"  # of a relation's heading
    for part in _outline(listing):
        if isinstance(part, _Headword):
            level = "##"
            yield f"# {_marked(part.word)} {_marked(part.part_of_speech, '*')}".rstrip() + "\n\n"
        elif isinstance(part, _Sense):
            level = "###"
            yield f"## {_marked(part.title)}\n\n"
        else:
            yield f"{level} {_marked(part.name)}\n\n"
            for row in part.collocations:
                line = f"- {_marked(row.form, '**')} ({row.times}) {_marked(row.example, '*')}"
                yield line.rstrip() + "\n"
            yield "\n"
    if caption := _text(listing.caption):
        yield _marked(caption, "*") + "\n"
    yield stamps.in_markdown(listing.stamp)


def _tagged(tag: str, text: str) -> str:
    return text and f"<{tag}><bdi>{html_cell(text)}</bdi></{tag}>"


def _articles(listing: Listing) -> Iterator[str]:
    closing = ""
    for part in _outline(listing):
        if isinstance(part, _Headword):
            title = f"<bdi>{html_cell(part.word)}</bdi> {_tagged('i', part.part_of_speech)}"
            yield f'{closing}<article class="entry">\n<h1>{title.rstrip()}</h1>\n'
            closing = "</article>\n"
        elif isinstance(part, _Sense):
            yield _tagged("h2", part.title) + "\n"
        else:
            yield f"{_tagged('h3', part.name)}\n<ul>\n"
            for row in part.collocations:
                form, example = _tagged("b", row.form), _tagged("i", row.example)
                yield f"<li>{form} <small>{html_cell(row.times)}</small> {example}</li>\n"
            yield "</ul>\n"
    yield f'{closing}<p class="source">{html_cell(listing.caption)}</p>\n'


def html_page(listing: Listing) -> Iterator[str]:
    yield html_opening(_STYLE)
    yield from _articles(listing)
    yield f"{stamps.in_html(listing.stamp)}</html>\n"


def html_preview(listing: Listing) -> str:
    """As a notebook shows it."""
    return "".join(_articles(listing))
