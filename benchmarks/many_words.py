"""The collocates of 200 words: a call for each, against one call for all.

uv run benchmarks/many_words.py DB
"""

import sys

from harness import call, compare, describe_machine

import colldb

describe_machine()
with colldb.open(sys.argv[1]) as corpus:
    listed = [row.word for row in corpus.words(stopwords="en", top=4000)]
    for title, words in {"commonest": listed[:200], "every 20th of 4,000": listed[::20]}.items():

        def loop(words=words):
            return [row for word in words for row in corpus.collocates(word, top=10)]

        def together(words=words):
            return list(corpus.collocates(words, top=10))

        runs = {"a call a word": call(loop, 1), "one call": call(together, 3)}
        compare(f"{len(words)} content words, {title}; top 10", runs)
