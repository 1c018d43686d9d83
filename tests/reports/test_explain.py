import json
import math

import pytest
from helpers import write

import colldb
from colldb import UsageError

TEXTS = {
    "one": "Strong tea, very strong black tea. He likes tea strong; she likes strong coffee.",
    "two": "Weak tea and strong tea.",
    "three": "No drink at all, and no more words than these few here.",
}
FUNCTIONS = {
    "log2": math.log2,
    "ln": math.log,
    "sqrt": math.sqrt,
    "sign": lambda x: (x > 0) - (x < 0),
}


@pytest.fixture(scope="module")
def corpus():
    with colldb.open(texts=TEXTS) as opened:
        yield opened


def test_the_facts_of_a_pair(corpus):
    told = corpus.explain("Strong", "tea", window=2)
    assert told.section("distances") == {"-2": 2, "-1": 1, "+1": 2, "+2": 1}
    assert told.section("documents") == {"one": 4, "two": 2}
    dp = (abs(4 / 6 - 14 / 31) + abs(2 / 6 - 5 / 31) + 12 / 31) / 2
    spread = {"documents": 3, "docs": 2, "top_doc_share": 4 / 6, "dp": dp}
    assert told.section("dispersion") == pytest.approx(spread)
    counts = told.section("counts")
    for section in ("observed", "expected"):
        cells = list(told.section(section).values())
        sums = cells[0] + cells[1], cells[0] + cells[2], sum(cells)
        assert sums == pytest.approx((counts["f1"], counts["f2"], counts["n"]))
    assert "Weak tea and [strong] tea." in [row.detail for row in told if row.section == "lines"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"window": 2},
        {"convention": "span", "window": 1},
        {"pattern": "X Y"},
        {"add_k": 0.5, "shift": 2},
    ],
    ids=str,
)
def test_each_worked_formula_and_the_sql_give_the_score_that_collocates_gives(corpus, options):
    told = corpus.explain("strong", "tea", **options)
    ranked = next(
        r for r in corpus.collocates("strong", measures="all", **options) if r.collocate == "tea"
    )
    by_sql = corpus.sql(told.sql)[0]
    assert (by_sql[:9], by_sql.ll) == (ranked[:9], ranked.ll)
    for row in (row for row in told if row.section == "measures"):
        assert ("add_k" in options and row.item == "f12") or row.value == ranked[row.item]
        if row.item not in ("fisher", "lrc", "lrc_normal"):
            worked = eval(row.worked.replace("^", "**"), dict(FUNCTIONS))
            assert worked == pytest.approx(row.value, rel=1e-4, abs=1e-4), row


def test_words_that_never_meet_and_words_that_are_not_there(corpus):
    told = corpus.explain("tea", "drink", measures="pmi,my=f1 + f12")
    assert told.section("observed")["O11"] == 0 and told.section("measures")["pmi"] is None
    assert f"{told.section('counts')['f1']} + 0" in repr(told)
    with pytest.raises(UsageError, match=r"Did you mean .*tea"):
        corpus.explain("strong", "tee")


def test_imported_counts_on_the_command_line(cli):
    write("c.csv", "word,collocate,f12,f1,f2,n\nA,b,10,20,40,1000\n")
    line = "explain c.csv A b --input-format counts --measures pmi"
    assert "log2(10 / 0.8)" in cli(line).out
    rows = json.loads(cli(f"{line} --format json").out)
    assert [r["value"] for r in rows if r["section"] == "observed"] == [10, 10, 30, 950]
