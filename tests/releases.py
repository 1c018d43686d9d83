"""A database in each released format, and the queries that it must answer.

    uv run tests/releases.py

saves two databases of today's format in `released/`, unless they are there.
"""

import lzma
import tempfile
from contextlib import chdir
from pathlib import Path

from helpers import write

import colldb
from colldb.store import formats

RELEASED = Path(__file__).with_name("released").absolute()

# Each word is form/lemma/tag/head/relation.
SENTENCES = {
    "early.conllu": [
        "She/she/PRON/2/nsubj drinks/drink/VERB/0/root strong/strong/ADJ/4/amod tea/tea/NOUN/2/obj",
        "Strong/strong/ADJ/2/amod tea/tea/NOUN/3/nsubj helps/help/VERB/0/root ././PUNCT/3/punct",
    ]
    * 20,
    "late.conllu": [
        "Zoë/Zoë/PROPN/2/nsubj drank/drink/VERB/0/root strong/strong/ADJ/4/amod café/café/NOUN/2/obj"
    ]
    * 3,
}
# A query for each kind of result, and for each thing that a database stores.
QUERIES = {
    "info": lambda c: c.info(),
    "measures": lambda c: c.measures(),
    "words": lambda c: c.words(layer="lemma"),
    "words across": lambda c: c.words(across="year"),
    "pairs": lambda c: c.pairs(window=2, within="sentence", subcorpus="year < 1950"),
    "pairs in full": lambda c: c.pairs(measures="all", dispersion=True, stability=True, top=3),
    "pairs of a relation": lambda c: c.pairs(relation="obj", layer="lemma"),
    "pairs of a count": lambda c: c.pairs(counts="w2"),
    "pairs of an import": lambda c: c.pairs(counts="paper"),
    "pairs of units": lambda c: c.pairs(layer="units"),
    "collocates": lambda c: c.collocates("strong", pos="NOUN"),
    "kwic": lambda c: c.kwic("tea", near="strong", show="all"),
    "kwic of units": lambda c: c.kwic("strong*", layer="units"),
    "sketch": lambda c: c.sketch("tea"),
    "sketch versus": lambda c: c.sketch("tea", versus="café"),
    "explain": lambda c: c.explain("strong", "tea"),
    "compare": lambda c: c.compare("strong", a="year < 1950"),
    "keywords": lambda c: c.keywords(a="year < 1950"),
    "evaluate": lambda c: c.evaluate(["strong tea"]),
    "matrix": lambda c: c.matrix(contexts="documents"),
    "similar": lambda c: c.similar("tea", min_word_freq=1),
    "complete": lambda c: c.complete("dr"),
    "overview": lambda c: c.overview(),
    "sql pairs": lambda c: c.sql("FROM pairs() ORDER BY ALL"),
    "sql collocates": lambda c: c.sql("FROM collocates('tea') ORDER BY ALL"),
    "sql kwic": lambda c: c.sql("FROM kwic('tea') ORDER BY ALL"),
    "sql tokens": lambda c: c.sql("FROM tokens ORDER BY ALL"),
    "sql documents": lambda c: c.sql("FROM documents ORDER BY ALL"),
    "sql units": lambda c: c.sql("FROM units ORDER BY ALL"),
}


def treebank(sentences):
    def line(number, word):
        form, lemma, tag, head, relation = word.split("/")
        return f"{number}\t{form}\t{lemma}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n"

    return "".join(
        "".join(line(*numbered) for numbered in enumerate(sentence.split(), 1)) + "\n"
        for sentence in sentences
    )


def build(name):
    """A database with rows in each of format 1's tables. Its input files stay in the current folder."""
    texts = [write(file, treebank(sentences)) for file, sentences in SENTENCES.items()]
    years = write("years.csv", "file,year\nearly.conllu,1900\nlate.conllu,2000\n")
    paper = write("paper.csv", "word,collocate,f12,f1,f2,n\nred,wine,3,9,8,99\nred,tape,2,7,5,90\n")
    colldb.load(name, texts, metadata=years)
    colldb.load(name, paper, input_format="counts", counts="paper")
    colldb.count(name, "w2", window=2)
    colldb.merge(name, "units", pattern="X/ADJ Y/NOUN", min_freq=3)
    with colldb.open(name) as corpus:
        corpus.vectors(dimensions=2, min_word_freq=1, store=True)
    return Path(name)


def add_format_2(name):
    """Text with what format 1 did not store: a contraction, both tags, and a further column."""
    lines = [
        "1-2 du _ _ _ _ _ _ _ _",
        "1 de de ADP P _ 2 case _ _",
        "2 le le DET D Definite=Def 0 root _ _",
    ]
    colldb.load(name, write("french.conllu", "\n".join(lines).replace(" ", "\t")))
    colldb.load(name, write("kinds.vrt", "milk\tfood\n"), vrt_columns="word,sem")
    with colldb.open(name) as corpus:
        corpus.vectors(dimensions=2, min_word_freq=1, store=True)
    return Path(name)


def add_format_3(name):
    """Turns and paragraphs, and a table of speakers of whom one is yet to speak."""
    talk = write("talk.csv", "talk,speaker,text\none,Ada,Weak tea?\none,Bo,No milk.\n")
    people = write("people.csv", "speaker,age\nAda,70\nBo,9\nCy,30\n")
    colldb.load(name, talk, document_column="talk", metadata=people)
    with colldb.open(name) as corpus:
        corpus.vectors(dimensions=2, min_word_freq=1, store=True)
    return Path(name)


def add_format_5(name):
    """A keyed row with a code on it, and a named subcorpus."""
    colldb.load(name, write("rows.csv", "id,text\nr1,green tea\n"), key="id")
    codes = write("codes.csv", "document,position,length,match,use\nr1,2,1,tea,drink\n")
    colldb.annotate(name, "code", codes)
    colldb.subcorpus(name, "recent", "year > 1950")
    with colldb.open(name) as corpus:
        corpus.vectors(dimensions=2, min_word_freq=1, store=True)
    return Path(name)


def parallel(name):
    """Three languages, of which one unit lacks two, with a count and a layer in French."""
    units = "en,fr,de,year\n" + "strong tea,thé fort,starker Tee,1900\n" * 3 + ",du lait,,2000\n"
    colldb.load(name, write("units.csv", units), text_column="en,fr,de")
    colldb.count(name, "w2", window=2, lang="fr")
    colldb.merge(name, "units", min_freq=3, lang="fr")
    return Path(name)


def unpacked(version, name, kind="format"):
    return write(name, lzma.decompress((RELEASED / f"{kind}-{version}.duckdb.xz").read_bytes()))


def grown(name):
    """Only a file that began in format 1 has rows in every table of one language."""
    return add_format_5(unpacked(4, name))


def record():
    for kind, make in {"format": grown, "parallel": parallel}.items():
        saved = RELEASED / f"{kind}-{formats.current_version()}.duckdb.xz"
        if not saved.exists():
            with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
                saved.write_bytes(lzma.compress(make("made.duckdb").read_bytes()))


if __name__ == "__main__":
    record()
