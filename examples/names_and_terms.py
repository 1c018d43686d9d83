"""Two measures, two kinds of pair. Run `colldb demo` first, in the same folder."""

import colldb

with colldb.open("demo.duckdb") as corpus:
    print("Terms, by log-likelihood:")
    for row in corpus.pairs(stopwords="en", top=10):
        print(f"  {row.word} {row.collocate} ({row.ll:,.0f})")

    print("Names, by PMI among pairs that are beyond doubt:")
    for row in corpus.pairs(by="pmi", min={"ll": 300}, top=10):
        print(f"  {row.word} {row.collocate} ({row.pmi:.1f} bits)")
