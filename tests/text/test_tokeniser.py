import unicodedata

import pytest
from helpers import EFFORT, column, frequencies, small_batches, write
from hypothesis import given, settings
from hypothesis import strategies as st
from streams import pieces, sentences, tokens

import colldb

ELIDED = "c d j l m n s t qu jusqu lorsqu puisqu quoiqu un dell all dall nell sull coll quell quest"


def brute_words(text):
    """The counting rules, a character at a time."""
    text = unicodedata.normalize("NFC", text.replace("\xad", "").replace("\ufeff", ""))
    text = text.replace("’", "'").replace("\u2011", "-") + "  "

    def kind(i):
        return unicodedata.category(text[i])[0]

    def end_of_word(i):
        end, letters = i, 0
        while kind(end) == "L":
            after = end + 1
            while kind(after) == "M":
                after += 1
            if text[after] != ".":
                break
            end, letters = after + 1, letters + 1
        if letters >= 2:
            return end
        for start in ELIDED.split():
            end = i + len(start) + 1
            if text[i:end].lower() == start + "'":  # noqa: SIM102
                if unicodedata.normalize("NFD", text[end])[0].lower() in "aeiouyh":
                    return end
        while (
            kind(i) in "LMN"
            or (text[i] in "-'_&\u200c" and kind(i + 1) in "LMN")
            or (text[i] in ".," and text[i - 1].isdecimal() and text[i + 1].isdecimal())
        ):
            i += 1
        return i

    words, i = [], 0
    while i < len(text):
        end = end_of_word(i) if kind(i) in "LN" else i + 1
        if kind(i) in "LN":
            words.append(text[i:end])
        i = end
    return words


def forms(corpus):
    return column(corpus.sql("SELECT form FROM tokens ORDER BY document, position"), "form")


BITS = [
    *"aUlL1 2  ..,,'’-_&\"!)\n\t\xa0\xad\u2011\u200c\u0301\ufe0féж😀\x1f\x7f",
    *["qu", "dell", "tea", "Mr", "\r\n", "--", "हिन्दी"],
]


@settings(max_examples=30 * EFFORT)
@given(
    st.lists(st.lists(st.sampled_from(BITS), max_size=40).map("".join), min_size=20, max_size=20)
)
def test_words_equal_a_plain_reading_of_the_rules(texts):
    with small_batches(200):
        read = [piece for text in texts for piece in pieces("a.txt", text, input_format="text")]
        found = [row["form"] for row in tokens(read)]
    assert found == [word for text in texts for word in brute_words(text)]


def test_the_text_between_words_is_kept():
    text = '"Well," said Mr. Darcy -- twice;\n\n  (1.10) U.S. ' * 60 + "end?!"
    with small_batches(300), colldb.open(write("a.txt", text)) as corpus:
        gaps = "".join(column(corpus.sql("SELECT gaps FROM blocks ORDER BY block_id"), "gaps"))
        rebuilt = "".join(
            g + f for g, f in zip(gaps.split("\x1f"), [*forms(corpus), "", ""], strict=True)
        )
    assert rebuilt.strip() == text


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("jusqu'à l’hôtel d'Yvetot", "jusqu' à l' hôtel d' Yvetot"),
        ("qu'l'on l'1 o'clock d'x", "qu'l'on l'1 o'clock d'x"),
        ("e.g. U.S.A. A. 3,000.50 1. a--b", "e.g. U.S.A. A 3,000.50 1 a b"),
        ("_very_ snake_case 'tis dogs' ❤️", "very snake_case tis dogs"),
    ],
)
def test_examples(text, wanted):
    assert sentences(text).replace("| ", "") == wanted


def test_tokens_input_keeps_its_tokens():
    path = write("a.txt", "l'amour , 1/2 cafe\u0301 ...\nNew-York !")
    with colldb.open(path, input_format="tokens") as corpus:
        assert forms(corpus) == ["l'amour", "1/2", "café", "New-York"]
        assert column(corpus.sql("SELECT sentence FROM tokens"), "sentence") == [1, 1, 1, 2]


@pytest.mark.slow
@pytest.mark.parametrize("input_format", ["text", "tokens"])
def test_texts_without_words(input_format):
    paths = [write(f"{n}.txt", text) for n, text in enumerate(["", " \n", "... !"])]
    with colldb.open(paths, input_format=input_format) as corpus:
        assert (frequencies(corpus), len(corpus.pairs(top=5))) == ({}, 0)
        assert corpus.info()[0].documents == 3
