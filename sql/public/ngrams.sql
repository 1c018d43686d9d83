-- One row for every sequence of `length` words, or from `length` to `max_length`, with its frequency.
-- With `open_slots`, one row for every frame, whose `variants` and `fillers` are otherwise NULL.
-- `stopwords` is a list of words that may not begin or end one, and `documents` a list of names.
CREATE OR REPLACE MACRO ngrams(
    length := 3, max_length := NULL, min_freq := 1, min_docs := 1, layer := 'word', within := 'phrase',
    documents := NULL, stopwords := NULL, maximal := false, open_slots := false
) AS TABLE
WITH ngrams_refused AS (
    FROM _internal.bad_ngram_arguments(
        length, coalesce(max_length::VARCHAR, length::VARCHAR), min_freq, min_docs, maximal, open_slots, stopwords
    )
    UNION ALL
    FROM _internal.bad_arguments(layer, within := within, documents := documents)
),
ngrams_stream AS (FROM _internal.subcorpus_blocks(layer, within, documents))
SELECT
    refusal AS ngram, refusal AS "length", refusal AS freq, refusal AS per_million, refusal AS docs,
    refusal AS variants, refusal AS fillers
FROM ngrams_refused
UNION ALL
FROM _internal.ngram_list(
    'ngrams_stream', length::INTEGER, coalesce(max_length::INTEGER, length::INTEGER), min_freq::BIGINT,
    min_docs::BIGINT, maximal::BOOLEAN, open_slots::BOOLEAN, stopwords::VARCHAR[]
);
