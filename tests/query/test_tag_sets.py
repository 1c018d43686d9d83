"""A sketch, and a word class in a query, mean the same in each set of tags."""

import pytest
from helpers import column, write

import colldb

WORDS = "She gave him tea . Ann quickly drinks the strong tea in a cup . Tea is hot ."
TAGS = {
    "universal": "PRON VERB PRON NOUN . PROPN ADV VERB DET ADJ NOUN ADP DET NOUN . NOUN AUX ADJ .",
    "penn": "PRP VBD PRP NN . NNP RB VBZ DT JJ NN IN DT NN . NN VBZ JJ .",
    "treetagger": "PP VVD PP NN . NP RB VVZ DT JJ NN IN DT NN . NN VBZ JJ .",
    "claws5": "PNP VVD PNP NN1 . NP0 AV0 VVZ-NN2 AT0 AJ0 NN1-VVB PRP AT0 NN1 . NN1 VBZ AJ0 .",
    "claws7": "PPHS1 VVD PPHO1 NN1 . NP1 RR VVZ AT JJ NN1 II AT1 NN1 . NN1 VBZ JJ .",
    "coca": "pphs1 vvd ppho1 nn1 . np1 rr vvz at jj nn1 ii at1 nn1 . nn1 vbz jj .",
    "bnc": "PRON VERB PRON SUBST . SUBST ADV VERB ART ADJ SUBST PREP ART SUBST . SUBST VERB ADJ .",
    "stts": "PPER VVFIN PPER NN . NE ADV VVFIN ART ADJA NN APPR ART NN . NN VAFIN ADJD .",
    "french": "PRO:PER VER:simp PRO:PER NOM . NAM ADV VER:pres DET:ART ADJ NOM PRP DET:ART NOM . NOM "
    "VER:pres ADJ .",
}
# Word, tag, head and label, as in spaCy's German models.
GERMAN = """
Anna NE 2 sb; hat VAFIN 0 ROOT; Tee NN 6 oa; mit APPR 6 mo; Milch NN 4 nk; getrunken VVPP 2 oc
starken ADJA 2 nk; Tee NN 0 ROOT
Tee NN 2 sb; wird VAFIN 0 ROOT; oft ADV 4 mo; gekocht VVPP 2 oc
Tee NN 4 sb; und KON 1 cd; Kaffee NN 2 cj; sind VAFIN 0 ROOT; heiß ADJD 4 pd
Tee NN 2 sb; kann VMFIN 0 ROOT; helfen VVINF 2 oc
"""


def sketched(corpus, word):
    return {(row.relation, row.collocate) for row in corpus.sketch(word, min_freq=1)}


def treebank(text):
    lines = []
    for sentence in text.strip().splitlines():
        for number, token in enumerate(sentence.split("; "), 1):
            word, tag, head, label = token.split()
            lines.append(f"{number}\t{word}\t{word}\t_\t{tag}\t_\t{head}\t{label}\t_\t_")
        lines.append("")
    return write("a.conllu", "\n".join(lines) + "\n")


@pytest.mark.slow
@pytest.mark.parametrize("name", TAGS)
def test_word_classes(name):
    rows = zip(WORDS.split(), TAGS[name].split(), strict=True)
    file = write("a.vert", "".join(f"{word}\t{tag}\t{word}\n" for word, tag in rows))
    with colldb.open(file, vrt_columns="word,pos,lemma") as corpus:
        # Some sets do not tell "be" from other verbs.
        subject = "is" if name in ("penn", "bnc", "french") else "hot"
        assert sketched(corpus, "tea") == {
            ("modifiers", "strong"),
            ("object of", "drinks"),
            ("subject of", subject),
            ("~ in …", "cup"),
        }
        assert ("adverbs", "quickly") in sketched(corpus, "drinks")
        found = set(column(corpus.words(pos="NOUN,ADJ"), "word")) - {"ann"}
        assert found == {"tea", "cup", "strong", "hot"}


def test_tiger_labels():
    with colldb.open(treebank(GERMAN)) as corpus:
        assert sketched(corpus, "Tee") == {
            ("modifiers", "starken"),
            ("object of", "getrunken"),
            ("passive subject of", "gekocht"),
            ("subject of", "heiß"),
            ("subject of", "helfen"),
            ("and/or", "kaffee"),
        }
        wanted = {("subjects", "anna"), ("objects", "tee"), ("~ mit …", "milch")}
        assert sketched(corpus, "getrunken") == wanted


def test_unknown_labels_give_way_to_the_tags():
    with colldb.open(treebank("strong ADJ 2 Atr; tea NOUN 0 ExD")) as corpus:
        assert sketched(corpus, "tea") == {("modifiers", "strong")}
