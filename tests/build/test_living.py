"""A corpus that changes: metadata, subcorpora, appends, replacements and removals."""

import random
import tempfile
from pathlib import Path

import pyarrow as pa
import pytest
from helpers import EFFORT, SPEECHES, check_index, column, frequencies, write
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import colldb

COUNTS = {
    "wide": {"window": 3},
    "late": {"left": 2, "within": "sentence", "layer": "form", "subcorpus": "tokens > 5"},
}
CONTRACTIONS = """
SELECT document, position + (address - 1) % 128, size, term
FROM contractions JOIN terms ON term_id = form_id
LEFT JOIN blocks ON block_id = (address - 1) // 128 LEFT JOIN catalogue USING (document_id)
ORDER BY ALL
"""


def annotated(words):
    """A treebank in which each `of` is written together with the next word."""
    lines = []
    for number, word in enumerate(words, 1):
        if word == "of" and number < len(words):
            lines.append(f"{number}-{number + 1}\to'{words[number]}" + "\t_" * 8)
        lines.append(f"{number}\t{word}\t{word.title()}\tX\t{word[0]}\t_\t0\tdep\t_\t_")
    return "\n".join(lines)


def everything(corpus):
    queries = ["documents", "tokens", "words", "bigrams", "associations", "marginals"]
    results = [corpus.sql(f"FROM {name} ORDER BY ALL") for name in queries]
    results += [
        corpus.sql("FROM settings WHERE name = 'attributes'"),
        corpus.sql("SELECT attribute, len(ids) FROM token_attributes ORDER BY ALL"),
        corpus.sql(CONTRACTIONS),
        corpus.collocates("tea"),
        corpus.collocates("Tea", layer="form"),
        corpus.pairs(counts="wide"),
    ]
    return [
        [tuple(round(v, 9) if isinstance(v, float) else v for v in row) for row in r]
        for r in results
    ]


@settings(max_examples=2 * EFFORT, stateful_step_count=6)
class Living(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir="."))
        self.db, self.files = self.folder / "c.duckdb", {}
        colldb.load(self.db, [])
        for name, options in COUNTS.items():
            colldb.count(self.db, name, **options)
        self.load("b.conllu", 130, 1)
        self.load("c.txt", 300, 2)
        colldb.merge(self.db, "units", expressions=["of tea"])

    @rule(
        name=st.sampled_from(["a.txt", "b.conllu", "c.txt", "d.conllu"]),
        size=st.sampled_from([300, 128, 4, 0]),
        seed=st.integers(0, 3),
    )
    def load(self, name, size, seed):
        words = ["tea", "Tea", "cup.", "of", f"own{name[0]}{seed}"]
        chosen = random.Random(seed).choices(words, k=size)
        text = annotated(chosen) if name.endswith(".conllu") else " ".join(chosen)
        path = write(self.folder / name, text)
        if self.files.get(path, text) != text:
            with pytest.raises(colldb.DataError, match="replace=True"):
                colldb.load(self.db, path)
        report = colldb.load(self.db, path, replace=True)
        assert report.unchanged == (self.files.get(path) == text)
        self.files[path] = text

    @precondition(lambda self: self.files)
    @rule(choice=st.integers(0, 2))
    def remove(self, choice):
        path = list(self.files)[choice % len(self.files)]
        assert colldb.remove(self.db, path.name) == 1
        del self.files[path]

    @invariant()
    def equals_a_fresh_load(self):
        with colldb.open(list(self.files)) as fresh, colldb.open(self.db) as lived:
            for name, options in COUNTS.items():
                fresh.count(name, **options)
            assert everything(lived) == everything(fresh)
            check_index(lived)


TestLiving = pytest.mark.slow(Living.TestCase)


def documents(db="c.duckdb"):
    with colldb.open(db) as corpus:
        return [tuple(row) for row in corpus.sql("FROM documents ORDER BY document")]


def test_metadata_finds_its_files_and_reports_the_rest(cli):
    for name in ("a.txt", "sub/b.txt", "sub/c.txt", "d.txt", "é.txt"):
        write(f"d/{name}", "tea")
    write("d/meta.csv", "File;Year\na.txt;950\nsub\\b.txt;1990\nC;\ne\u0301.txt;5\ngone.txt;1\n")
    notes = cli("load c.duckdb d --metadata d/meta.csv").err
    assert "1 row of the metadata: gone.txt" in notes
    assert "1 file: d.txt" in notes
    assert [row[2] for row in documents()] == [950, None, 1990, None, 5]


@pytest.mark.slow
def test_metadata_can_come_later_and_outlives_a_replacement():
    colldb.load("c.duckdb", write("a.txt", "tea"))
    colldb.load("c.duckdb", "a.txt", metadata=write("m.csv", "file,year\na.txt,1990"))
    colldb.load("c.duckdb", write("a.txt", "strong tea"), replace=True)
    assert documents() == [("a.txt", 2, 1990)]
    colldb.load("c.duckdb", write("b.txt", "x"), metadata=write("m.csv", "file,year\nb.txt,old"))
    assert documents() == [("a.txt", 2, "1990"), ("b.txt", 1, "old")]
    colldb.remove("c.duckdb", "b.txt")
    assert documents() == [("a.txt", 2, 1990)]


@pytest.mark.slow
def test_a_subcorpus_equals_a_corpus_of_those_documents(sotu):
    where = "year >= 1850 AND party = 'Whig' AND date < DATE '1900-01-01' -- late"
    with colldb.open(sorted(SPEECHES.glob("185[0-2]*"))) as alone:
        for ask in (
            lambda corpus, **more: corpus.words(**more),
            lambda corpus, **more: corpus.pairs(window=2, top=50, min_word_freq=5, **more),
            lambda corpus, **more: corpus.collocates("law", convention="tokens", **more),
        ):
            assert ask(sotu, subcorpus=where).to_arrow() == ask(alone).to_arrow()
        assert sotu.info(subcorpus=where)[0][:4] == alone.info()[0][:4]


@pytest.mark.parametrize(
    "condition", ["yeer > 1", "party = Whig", "1; DROP TABLE blocks", "true) OR (1"]
)
def test_a_bad_subcorpus_is_explained(condition):
    table = pa.table({"text": ["strong tea"], "year": [1850], "party": ["Whig"]})
    with colldb.open(table) as corpus, pytest.raises(colldb.UsageError, match="subcorpus="):
        corpus.pairs(subcorpus=condition)


def test_removing_a_row_and_loading_its_file_again(cli):
    write("a.csv", "text\none\ntwo\n")
    cli("load c.duckdb a.csv")
    assert "a.csv#2" in cli("remove c.duckdb a.csv#1 a.csv#3", code=2).err
    cli("remove c.duckdb a.csv#1")
    assert documents() == [("a.csv#2", 1)]
    cli("load c.duckdb a.csv")
    assert documents() == [("a.csv#1", 1), ("a.csv#2", 1)]


def test_files_of_one_name_are_all_kept_once():
    paths = [write(f"{year}/1.txt", "same").parent for year in (1990, 1991)]
    for again in (paths, paths, paths[0], "."):
        colldb.load("c.duckdb", again)
    assert documents() == [("1990/1.txt", 1), ("1991/1.txt", 1)]


def test_plain_and_annotated_documents_mix():
    conllu = write("a.conllu", "1\tteas\ttea\tNOUN\t_\t_\t0\troot\t_\t_\n")
    with colldb.open([write("b.txt", "Tea cups"), conllu, write("c.txt", "cups")]) as corpus:
        assert frequencies(corpus, layer="lemma") == {"tea": 2, "cups": 2}
        assert column(corpus.sql("FROM tokens ORDER BY document, position"), "lemma") == [
            "tea",
            None,
            None,
            None,
        ]


@pytest.fixture(scope="module")
def emptied(tmp_path_factory):
    path = tmp_path_factory.mktemp("emptied") / "c.duckdb"
    colldb.load(path, texts={"only": "strong tea, and more strong tea"})
    colldb.remove(path, "only")
    return path


@pytest.mark.parametrize(
    "line",
    [
        "collocates {} tea",
        "kwic {} tea",
        "hits {} tea",
        "pairs {}",
        "words {}",
        "ngrams {}",
        "terms {}",
        "similar {} tea",
    ],
)
def test_a_corpus_that_lost_its_last_document_gives_no_rows(cli, emptied, line):
    printed = cli(line.format(emptied) + " --format csv")
    assert printed.out.splitlines()[1:] == []
    assert "Hint:" in printed.err
