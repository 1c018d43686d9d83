"""Loading the same words in each format, at one size and at ten times that.

uv run benchmarks/formats.py FOLDER [--words 200000] [--against CHECKOUT] [--only pdf,docx]

The words come from the folder's .txt files. Times are CPU seconds, less those of loading one line
in that format, so growth in step with the input is 10. With --against, the formats that the other
checkout reads are loaded by both in turns, at the larger size, start-up included.
"""

import argparse
import io
import json
import re
import statistics
import subprocess
import sys
import tempfile
from itertools import cycle
from pathlib import Path

from harness import colldb_of, describe_machine, process

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))
import makers  # noqa: E402


def each(template, sentences):
    return "".join(template.format(sentence) for sentence in sentences)


def groups(sentences, size):
    return [sentences[at : at + size] for at in range(0, len(sentences), size)]


def columns(template, sentences, before="", after="\n"):
    """A token a line: the template takes its number and its form."""
    return "".join(
        before + "".join(template.format(*token) for token in enumerate(s.split(), 1)) + after
        for s in sentences
    )


def table(sentences, kind):
    import pyarrow.parquet
    import xlsxwriter

    buffer = io.BytesIO()
    if kind == "parquet":
        pyarrow.parquet.write_table(pyarrow.table({"text": sentences}), buffer)
    else:
        with xlsxwriter.Workbook(buffer) as book:
            book.add_worksheet().write_column(0, 0, ["text", *sentences])
    return buffer.getvalue()


def pdf(sentences):
    return makers.pdf(
        [
            makers.line("A Book", 50) + makers.block(page) + makers.line(number, 800)
            for number, page in enumerate(groups(sentences, 45), 1)
        ]
    )


def cue(number, sentence):
    time = f"{number // 3600:02}:{number // 60 % 60:02}:{number % 60:02}"
    return f"{number}\n{time},000 --> {time},900\n<i>{sentence}</i>\n\n"


def tei(body):
    return f'<TEI xmlns:t="http://textometrie.org/1.0"><text><body>{body}</body></text></TEI>'


TXM_WORD = '<w n="{0}"><t:form>{1}</t:form><t:ana type="#frlemma">{1}</t:ana></w>\n'

# For each --input-format, what writes sentences in it. A hyphen sets off a variety's name.
WRITERS = {
    "text": lambda s: each("{}\n", s),
    "tokens": lambda s: each("{}\n", s),
    "conllu": lambda s: columns("{0}\t{1}\t{1}\tX\t_\t_\t0\tdep\t_\t_\n", s),
    "vrt": lambda s: "<text>\n" + columns("{1}\tX\t{1}\n", s, "<s>\n", "</s>\n") + "</text>\n",
    "tei": lambda s: tei(each("<p>{}</p>", s)),
    "tei-words": lambda s: tei(columns('<w lemma="{1}" pos="X">{1}</w>\n', s, "<s>", "</s>")),
    "tei-txm": lambda s: tei(columns(TXM_WORD, s, "<p>", "</p>")),
    "tei-choices": lambda s: tei(each("<p><choice><sic>x</sic><corr>{}</corr></choice></p>", s)),
    "vrt-no-tags": lambda s: columns("{1}\tX\t{1}\n", s, after="<g/>\n.\tY\t.\n"),
    "conllu-plus": lambda s: "# global.columns = FORM ID A:B\n" + columns("{1}\t{0}\t*\n", s),
    "treetagger": lambda s: columns("{1}\tX\t{1}\n", s, after=".\tSENT\t.\n"),
    "tagged": lambda s: columns("{1}_X ", s, after="._.\n"),
    "csv": lambda s: "year,text\n" + each("1900,{}\n", s),
    "tsv": lambda s: "year\ttext\n" + each("1900\t{}\n", s),
    "xlsx": lambda s: table(s, "xlsx"),
    "parquet": lambda s: table(s, "parquet"),
    "jsonl": lambda s: each('{{"year": 1900, "text": "{}"}}\n', s),
    "json": lambda s: json.dumps([{"year": 1900, "text": text} for text in s], indent=1),
    "docx": lambda s: makers.docx("".join(map(makers.paragraph, s))),
    "odt": lambda s: makers.odt(each("<text:p>{}</text:p>", s)),
    "pdf": pdf,
    "epub": lambda s: makers.epub(
        {f"c{n}": each("<p>{}</p>", part) for n, part in enumerate(groups(s, 500))}
    ),
    "html": lambda s: each("<p class=a>{}</p>\n", s),
    "subtitles": lambda s: "".join(cue(*numbered) for numbered in enumerate(s, 1)),
    "iramuteq": lambda s: each("**** *year_1900\n{}\n", s),
}


def sentences_of(folder, count):
    """Ten words each, and only letters that need no escape in any format."""
    words = []
    for book in cycle(sorted(folder.rglob("*.txt"))):
        words += re.findall("[A-Za-z]+", book.read_text("utf-8"))
        if len(words) >= count:
            return [" ".join(ten) + "." for ten in groups(words[:count], 10)]
    sys.exit(f"{folder} holds no .txt file.")


def formats_of(checkout):
    done = subprocess.run(
        [*colldb_of(checkout), "load", "--help"], capture_output=True, text=True, check=True
    )
    return set(re.findall(r"\w+", done.stdout.split("--input-format")[1].split("Default")[0]))


def load(checkout, source, kind):
    database = source.with_name("corpus.duckdb")
    database.unlink(missing_ok=True)
    named = ["--input-format", kind.partition("-")[0]]
    return process([*colldb_of(checkout), "load", database, source, *named])


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--words", type=int, default=200_000, help="the smaller size")
    parser.add_argument("--against", type=Path)
    parser.add_argument("--only", default=",".join(WRITERS))
    parser.add_argument("--repeats", type=int, default=3)
    asked = parser.parse_args()
    sentences = sentences_of(asked.folder, 10 * asked.words)
    shared = formats_of(asked.against) if asked.against else set()
    if shared:
        shared |= {"tei-words", "tei-choices", "vrt-no-tags"}  # the release reads these too
    describe_machine()
    print(f"{'':12}{asked.words:>12,}{10 * asked.words:>12,}{'growth':>8}{'to other':>10}")
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "input")
        for kind in asked.only.split(","):
            times, ratio = [], ""
            for count in (1, len(sentences) // 10, len(sentences)):
                content = WRITERS[kind](sentences[:count])
                source.write_bytes(content if isinstance(content, bytes) else content.encode())
                ours, theirs = [], []
                for _ in range(asked.repeats):
                    ours.append(load(ROOT, source, kind).cpu_seconds)
                    if kind in shared and count == len(sentences):
                        theirs.append(load(asked.against, source, kind).cpu_seconds)
                times.append(statistics.median(ours))
                if theirs:
                    ratio = f"{times[-1] / statistics.median(theirs):.2f}"
            small, large = (time - times[0] for time in times[1:])
            growth = f"{large / small:.1f}" if small > 0 else "?"
            print(f"{kind:12}{small:12.2f}{large:12.2f}{growth:>8}{ratio:>10}", flush=True)


main()
