"""Hits that the index gives, with or without the text, are those of a plain loop."""

import random
from collections import Counter

import pytest
from helpers import EFFORT
from hypothesis import given, settings
from hypothesis import strategies as st

import colldb
from colldb.query import batches, excerpts, positions, search
from colldb.store import index

FORMS = ["a", "a", "a", "A", "b", "b", "B", "c"]


@pytest.fixture(scope="module")
def turns():
    """Documents of turns, some of which end where a block does."""
    draw = random.Random(2)
    sizes = [[128], [1], [100, 28, 3], [2, 300, 1], [256], [40, 40]]
    return [[draw.choices(FORMS, k=size) for size in each] for each in sizes]


@pytest.fixture(scope="module")
def corpus(turns, tmp_path_factory):
    folder = tmp_path_factory.mktemp("positions")
    lines = []
    for number, document in enumerate(turns):
        lines.append(f'<text id="d{number}">')
        for place, turn in enumerate(document):
            lines += [f'<turn who="p{place % 2}">', *turn, "</turn>"]
        lines.append("</text>")
    (folder / "t.vrt").write_text("\n".join(lines) + "\n")
    with pytest.MonkeyPatch.context() as patch:  # an entry then has several runs, of several rows
        patch.setattr(index, "RUN_BLOCKS", 3)
        patch.setattr(index, "ROW_OFFSETS", 16)
        colldb.load(folder / "c.duckdb", folder / "t.vrt")
    with colldb.open(folder / "c.duckdb") as opened:
        yield opened


@pytest.fixture(scope="module", autouse=True)
def _as_if_large():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "INDEX_FROM_TOKENS", 0)
        yield


TOKENS = {
    '"a"': lambda form: form == "a",
    '"B"': lambda form: form == "B",
    '"a|c"': lambda form: form in "ac",
    '[lc="b"]': lambda form: form in "bB",
    '[lc="a|c"]': lambda form: form in "aAc",
    '"b"%c': lambda form: form in "bB",
    "[]": lambda form: True,
}


@settings(max_examples=40 * EFFORT)
@given(
    tokens=st.lists(st.sampled_from(list(TOKENS)), min_size=1, max_size=4),
    part=st.sampled_from(["all", "turns", "speaker"]),
    most_places=st.sampled_from([0, 10**6]),
    narrowing=st.sampled_from([0, 10**6]),
)
def test_a_row_of_tokens(corpus, turns, tokens, part, most_places, narrowing):
    options, texts = {
        "all": ({}, [[form for turn in each for form in turn] for each in turns]),
        "turns": ({"within": "turn"}, [turn for each in turns for turn in each]),
        "speaker": ({"subcorpus": "turn.who = 'p0'"}, [t for each in turns for t in each[::2]]),
    }[part]
    wanted = Counter(
        " ".join(row).lower()
        for text in texts
        for row in zip(*(text[at:] for at in range(len(tokens))), strict=False)
        if all(TOKENS[token](form) for token, form in zip(tokens, row, strict=True))
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "most_places", lambda *_: most_places)
        patch.setattr(positions, "_MOST_TO_NARROW_BY", narrowing)
        found = corpus.hits(" ".join(tokens), cql=True, **options)
        assert {row.match: row.freq for row in found} == wanted


def test_a_phrase_is_counted_without_the_text(corpus, turns, monkeypatch):
    monkeypatch.delattr(batches.Batch, "values")
    texts = [" ".join(form for turn in each for form in turn).lower() for each in turns]
    wanted = sum(text.count("c b a") for text in texts)
    assert [(row.match, row.freq) for row in corpus.hits("c b a")] == [("c b a", wanted)]


def test_a_lemma_is_not_taken_for_a_word(tmp_path):
    (tmp_path / "t.conllu").write_text(
        "".join(
            f"{n}\t{form}\tgo\tVERB\t_\t_\t0\troot\t_\t_\n"
            for n, form in enumerate(["go", "went", "Go"], 1)
        )
    )
    colldb.load(tmp_path / "c.duckdb", tmp_path / "t.conllu")
    with colldb.open(tmp_path / "c.duckdb") as corpus:
        queries = '"go"', '[lc="go"]', '[lemma="go"]'
        assert [corpus.hits(q, cql=True, group="none")[0].freq for q in queries] == [1, 2, 3]


def test_a_corpus_that_is_asked_often_turns_to_whole_batches(monkeypatch, tmp_path):
    monkeypatch.setattr(excerpts, "TOKENS_A_PLACE", 1)
    monkeypatch.setattr(excerpts, "BATCH_TOKENS", 100)
    read, rows = [], batches.Batch._rows
    monkeypatch.setattr(
        batches.Batch, "_rows", lambda batch, *how: read.append(type(batch)) or rows(batch, *how)
    )
    colldb.load(tmp_path / "c.duckdb", texts=[f"w{n} after{n} " + "x " * 98 for n in range(5)])
    with colldb.open(tmp_path / "c.duckdb") as fresh:
        for n in range(5):
            assert fresh.hits(f"w{n}", group="R1")[0][0] == f"after{n}"
    assert read == [excerpts.Excerpts] * 3 + [batches.Batch]
