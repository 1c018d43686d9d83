-- The rows of `ngrams`, for arguments that are known to be good.
CREATE OR REPLACE MACRO _internal.ngram_list(
    stream, shortest, longest, min_freq, min_docs, maximal, open_slots, stopwords
) AS TABLE
WITH list_blocks AS (FROM _internal.ngram_blocks(stream, longest)),
list_size AS (SELECT coalesce(sum(size), 0) AS token_count FROM list_blocks),
list_bins AS (
    FROM _internal.frequent_bins(
        'list_blocks', _internal.open_places(longest, open_slots), shortest, min_freq,
        (SELECT _internal.bins_for(token_count, _internal.open_places(longest, open_slots), min_freq) FROM list_size)
    )
),
list_starts AS (
    FROM _internal.frequent_starts(
        'list_blocks', _internal.open_places(longest, open_slots), shortest, min_freq,
        (SELECT _internal.bins_for(token_count, _internal.open_places(longest, open_slots), min_freq) FROM list_size),
        'list_bins'
    )
),
list_counted AS (FROM _internal.ngram_counts('list_starts', shortest, longest, min_freq, min_docs, false)),
list_filled AS (
    SELECT * FROM _internal.with_fillers('list_counted', 'list_starts', shortest, longest) WHERE open_slots
    UNION ALL BY NAME
    FROM list_counted WHERE NOT open_slots
),
list_unstopped AS (FROM _internal.unstopped_ngrams('list_filled', stopwords)),
list_maximal AS (FROM _internal.maximal_ngrams('list_unstopped', shortest, maximal))
SELECT ngram, length, freq, per_million, docs, variants, fillers
FROM _internal.named_ngrams('list_maximal', (FROM list_size));
