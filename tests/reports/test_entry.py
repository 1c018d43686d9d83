"""Entries, against counts and scores worked out here from sentences whose collocations are known."""

import csv
import io
import math
import random
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from helpers import write

import colldb
from colldb.errors import UsageError
from colldb.reports.entry import parsers
from colldb.text.tagging import installed_models
from colldb.web.endpoints import ENDPOINTS, parse

needs_model = pytest.mark.skipif(
    "en_core_web_sm" not in installed_models(), reason="needs spaCy's English model"
)
OBJECT, PHRASE = "verbs with it as object", "verbs with a preposition"
# Each token is form/lemma/class/head/label. Then what a dictionary takes from the sentence for plan.
SENTENCES = {
    "We/we/PRON/2/nsubj made/make/VERB/0/root a/a/DET/5/det bold/bold/ADJ/5/amod "
    "plan/plan/NOUN/2/obj": [("NOUN", "adjectives", "bold"), ("NOUN", OBJECT, "make")],
    "The/the/DET/2/det plans/plan/NOUN/4/nsubj:pass were/be/AUX/4/aux:pass "
    "dropped/drop/VERB/0/root": [("NOUN", OBJECT, "drop")],
    "The/the/DET/2/det plan/plan/NOUN/3/nsubj failed/fail/VERB/0/root": [
        ("NOUN", "verbs with it as subject", "fail")
    ],
    "They/they/PRON/2/nsubj stuck/stick/VERB/0/root to/to/ADP/5/case the/the/DET/5/det "
    "plan/plan/NOUN/2/obl": [("NOUN", PHRASE, "stick"), ("NOUN", "prepositions before", "to")],
    "This/this/DET/2/det plan/plan/NOUN/4/nsubj is/be/AUX/4/cop simple/simple/ADJ/0/root": [
        ("NOUN", "adjectives", "simple")
    ],
    "Plans/plan/NOUN/0/root and/and/CCONJ/3/cc hopes/hope/NOUN/1/conj": [
        ("NOUN", "and/or", "hope")
    ],
    "She/she/PRON/2/nsubj planned/plan/VERB/0/root the/the/DET/4/det trip/trip/NOUN/2/obj": [
        ("VERB", "objects", "trip")
    ],
    "Mary/Mary/PROPN/2/nsubj planned/plan/VERB/0/root it/it/PRON/2/obj "
    "out/out/ADP/2/compound:prt": [("VERB", "particles", "out")],
}
FILLER = "Rain/rain/NOUN/2/nsubj fell/fall/VERB/0/root again/again/ADV/2/advmod"
HABIT = "A/a/DET/3/det cunning/cunning/ADJ/3/amod plan/plan/NOUN/0/root"
_draw = random.Random(3)
DOCUMENTS = [_draw.choices(list(SENTENCES), k=12) + [FILLER] * 40 for _ in range(8)]
DOCUMENTS[0] += [HABIT] * 19
DOCUMENTS[1] += [HABIT]


def tokens(sentence):
    return [token.split("/") for token in sentence.split()]


def conllu(documents, has_heads=True):
    lines = []
    for number, sentences in enumerate(documents):
        lines.append(f"# newdoc id = d{number}")
        for sentence in sentences:
            for place, (form, lemma, pos, *arc) in enumerate(tokens(sentence), 1):
                arc = arc if has_heads else "__"
                lines.append("\t".join([str(place), form, lemma, pos, "_", "_", *arc, "_", "_"]))
            lines.append("")
    return "\n".join(lines) + "\n"


def opened(documents, **how):
    return colldb.open(write(Path("t.conllu"), conllu(documents, **how)), lang="en")


def expected():
    """f12, docs and score of each row."""
    lemmas = Counter(t[1].lower() for d in DOCUMENTS for s in d for t in tokens(s))
    met, lines = defaultdict(Counter), defaultdict(Counter)
    for number, sentences in enumerate(DOCUMENTS):
        for sentence in sentences:
            for row in SENTENCES.get(sentence, ()):
                met[row][number] += 1
            for _, lemma, pos, *_ in tokens(sentence):
                if lemma == "plan":
                    lines[pos][number] += 1
    rows = {}
    for row, times in met.items():
        own = lines[row[0]]
        spread = sum(min(n, max(2, own.total() // len(own) ** 2)) for n in times.values())
        by_chance = own.total() * lemmas[row[2]] / lemmas.total()
        score = pytest.approx(spread * math.log2(times.total() / by_chance))
        rows[row] = times.total(), len(times), score
    return rows


def numbers(result):
    return {(r.pos, r.relation, r.collocate): (r.f12, r.docs, r.score) for r in result}


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    path = write(tmp_path_factory.mktemp("entry") / "t.conllu", conllu(DOCUMENTS))
    with colldb.open(path, lang="en") as corpus:
        yield corpus


def test_a_treebank_gives_the_known_rows_and_no_pronoun_name_or_habit(treebank):
    entry = treebank.entry("Plan")
    assert entry.columns[:9] == "pos sense relation collocate form f12 docs score example".split()
    assert numbers(entry) == expected()
    assert "116 of 116 sentences read; from the corpus's dependencies" in entry.caption
    assert [row.pos for row in entry] == ["NOUN"] * 8 + ["VERB"] * 2
    forms = {row.collocate: (row.form, row.example) for row in entry}
    assert forms["stick"] == ("stuck to the plan", "They stuck to the plan")
    assert "cunning" in {row.collocate for row in treebank.entry("plan", min_docs=1)}


def test_tags_alone_give_the_same_here_but_for_the_particle():
    with opened(DOCUMENTS, has_heads=False) as corpus:
        entry = corpus.entry("plan", parser="none")
        assert numbers(entry) == {k: v for k, v in expected().items() if k[1] != "particles"}
        assert "from the corpus's tags; a spaCy parser would do better" in entry.caption


def test_each_row_leads_to_just_its_lines(treebank):
    entry, lines = treebank.entry("plan"), list(treebank.entry("plan", lines=True))
    for row in entry:
        own = [line for line in lines if line[:4] == row[:4]]
        assert len({(line.document, line.position) for line in own}) == len(own) == row.f12
        assert (len({line.document for line in own}), own[0].example) == (row.docs, row.example)
    one = treebank.entry("plan", lines=True, relation=OBJECT, collocate="drop", top=1)
    assert [line.match for line in one] == ["plans"] * expected()["NOUN", OBJECT, "drop"][0]


def test_options_choose_rows_and_sentences(treebank):
    assert {row.pos for row in treebank.entry("plan", pos="verb")} == {"VERB"}
    both = treebank.entry(["trip", "plan", "trip"], top=3)
    assert [row.word for row in both] == ["trip", "plan", "plan", "plan"]
    drawn = treebank.entry("plan", sample=16, min_freq=1, min_docs=1, lines=True)
    assert "16 of 116 sentences" in drawn.caption
    places = {(line.document, line.position) for line in drawn}
    assert max(Counter(document for document, _ in places).values()) == 2


@pytest.mark.parametrize(
    ("word", "how", "hint"),
    [
        ("plna", {}, "Did you mean plan"),
        ("the", {}, "is no noun"),
        ("plan", {"pos": "ADJ"}, "never ADJ here, but NOUN or VERB"),
        ("plan", {"min_freq": 99}, "no collocate that recurs"),
        (["plan", "zebra"], {}, "'zebra' is not a word"),
        ("planned", {}, "planned is a form of plan"),
    ],
)
def test_a_hint_says_what_became_of_a_word(treebank, word, how, hint):
    assert hint in " ".join(treebank.entry(word, **how).hints)


@pytest.mark.parametrize(
    ("word", "how"),
    [("give up", {}), ([], {}), (3, {}), ("a", {"pos": "X"}), ("a", {"parser": "stanza"})],
)
def test_refusals(treebank, word, how):
    with pytest.raises(UsageError):
        treebank.entry(word, **how)


def test_tiger_labels():
    sentences = [
        "Die/der/DET/2/nk Wahl/Wahl/NOUN/3/sb fand/finden/VERB/0/ROOT statt/statt/ADP/3/svp",
        "Er/er/PRON/2/sb hat/haben/AUX/0/ROOT eine/ein/DET/5/nk gute/gut/ADJ/5/nk "
        "Wahl/Wahl/NOUN/6/oa getroffen/treffen/VERB/2/oc",
        "Sie/sie/PRON/2/sb steht/stehen/VERB/0/ROOT zur/zu/ADP/2/mo Wahl/Wahl/NOUN/3/nk",
    ]
    with colldb.open(write(Path("t.conllu"), conllu([sentences * 2])), lang="de") as corpus:
        assert {(row.relation, row.collocate, row.form) for row in corpus.entry("Wahl")} == {
            ("adjectives", "gut", "gute Wahl"),
            (OBJECT, "treffen", "Wahl getroffen"),
            ("verbs with it as subject", "stattfinden", "Wahl fand statt"),
            (PHRASE, "stehen", "steht zur Wahl"),
            ("prepositions before", "zu", "zur Wahl"),
        }


def test_a_spanish_passive_has_no_label_of_its_own():
    sentence = (
        "La/el/DET/2/det ley/ley/NOUN/4/nsubj fue/ser/AUX/4/aux votada/votar/VERB/0/root "
        "en/en/ADP/6/case secreto/secreto/NOUN/4/obj"
    )
    with colldb.open(write(Path("t.conllu"), conllu([[sentence] * 2])), lang="es") as corpus:
        assert [(row.relation, row.collocate) for row in corpus.entry("votar")] == [
            ("objects", "ley"),
            ("nouns with a preposition", "secreto"),
            ("prepositions", "en"),
        ]


def rows_of(sentence, word, lang="en"):
    with colldb.open(write(Path("t.conllu"), conllu([[sentence] * 2])), lang=lang) as corpus:
        entry = corpus.entry(word)
        return [(row.word, row.relation, row.form) for row in entry], " ".join(entry.hints)


def test_a_german_verb_has_its_prefix_in_universal_dependencies_too():
    sentence = (
        "nimmt/nehmen/VERB/0/root an/an/ADP/3/case Wahlen/Wahl/NOUN/1/obl "
        "teil/teil/ADP/1/compound:prt"
    )
    with colldb.open(write(Path("t.conllu"), conllu([[sentence] * 2])), lang="de") as corpus:
        (row,) = corpus.entry("wahl", relation=PHRASE)
    assert (row.word, row.collocate, row.form) == ("Wahl", "teilnehmen", "nimmt an Wahlen teil")


def test_spanish_set_phrases():
    sentence = "dio/dar/VERB/0/root lugar/lugar/NOUN/1/compound"
    assert rows_of(sentence, "dar", "es")[0] == [("dar", "objects", "dio lugar")]
    sentence = "tuvo/tener/VERB/0/root en/en/ADP/3/case cuenta/cuenta/NOUN/1/compound"
    assert ("cuenta", PHRASE, "tuvo en cuenta") in rows_of(sentence, "cuenta", "es")[0]


def test_a_passive_s_by_is_no_row_and_a_noun_on_the_stop_list_is_one():
    sentence = "ruled/rule/VERB/0/root by/by/ADP/3/case will/will/NOUN/1/obl:agent"
    assert rows_of(sentence, "rule")[0] == [("rule", "subjects", "ruled by will")]


def test_a_name_has_an_entry_if_it_is_typed_as_one():
    sentence = "Ask/ask/VERB/0/root Congress/Congress/PROPN/1/obj"
    assert rows_of(sentence, "Congress") == ([("Congress", OBJECT, "ask Congress")], "")
    rows, hint = rows_of(sentence, "congress")
    assert not rows
    assert "mostly a name here. To count those lines, ask for Congress." in hint
    assert rows_of("访问/访问/VERB/0/root 北京/北京/PROPN/1/obj", "北京", "zh")[0]


PLAIN = [
    "They came to a decision at last. She gave up smoking. He felt a sharp pain. "
    "It was the decision that she had made. We made a decision. They gave up the fight. "
    "All of us have been here with them, and so it is as it should be if you can."
] * 3


def test_neighbours_serve_without_a_model(monkeypatch):
    monkeypatch.setattr(parsers, "installed_models", list)
    with colldb.open(texts=PLAIN) as corpus:
        entry = corpus.entry("give")
        assert "from neighbours" in entry.caption
        assert "spacy download en_core_web_sm" in entry.caption
        assert "spaCy has no model for tr" in corpus.entry("give", lang="tr").caption
        assert (None, "up", "gave up", 6) in [(r.pos, r.collocate, r.form, r.f12) for r in entry]


@needs_model
@pytest.mark.slow
def test_plain_text_is_parsed_once_and_nothing_is_stored(monkeypatch):
    colldb.load("c.duckdb", texts=PLAIN)
    before = Path("c.duckdb").read_bytes()
    with colldb.open("c.duckdb") as corpus:
        entry = corpus.entry(["decision", "give", "feel"])
        assert "parsed by spaCy's en_core_web_sm" in entry.caption
        assert {(r.relation, r.collocate, r.form, r.f12) for r in entry} >= {
            (PHRASE, "come", "came to a decision", 3),
            (OBJECT, "make", "made a decision", 6),
            ("particles", "up", "gave up", 6),
            ("objects", "pain", "felt a sharp pain", 3),
        }
        monkeypatch.setattr(parsers.Parser, "parse", None)
        assert len(corpus.entry("decision", lines=True, collocate="make")) == 6
    assert Path("c.duckdb").read_bytes() == before


def test_the_command_line(cli):
    write(Path("t.conllu"), conllu(DOCUMENTS))
    rows = csv.DictReader(io.StringIO(cli("entry t.conllu plan --lang en --format csv").out))
    assert {(r["pos"], r["relation"], r["collocate"]) for r in rows} == set(expected())


@pytest.mark.parametrize("parser", ["spacy:os", "spacy:./model", "spacy:/tmp", "spacy:blank:en"])
def test_a_request_names_only_an_installed_model(parser):
    with pytest.raises(UsageError, match="only an installed model"):
        parse(ENDPOINTS["entry"], [("word", "plan"), ("parser", parser)])
