-- One row for each `cut` of some n-grams or frames into two parts, with the numbers that a measure
-- takes: f1 and f2 are the parts' frequencies, in which a slot is any word, and n is the tokens.
-- `frequencies` are the words', and `slots` those that a part may have.
CREATE OR REPLACE MACRO _internal.ngram_splits(counted, padded, frequencies, slots, longest, alpha) AS TABLE
WITH split_parts AS (
    SELECT ids, freq, cut, ids[1 : cut] AS first_ids, ids[cut + 1 :] AS second_ids
    FROM (SELECT ids, freq, unnest(range(1, len(ids))) AS cut FROM query_table(counted))
),
long_parts AS (
    FROM (SELECT unnest([first_ids, second_ids]) AS ids FROM split_parts) WHERE len(ids) > 1
),
part_starts AS (FROM _internal.starts_of(padded, slots, 2, 'long_parts')),
long_counts AS (
    SELECT COLUMNS('^w\d'), count(*) AS freq
    FROM _internal.sequences_at('part_starts', 2, greatest(longest - 1, 2))
    WHERE hashed IN (SELECT _internal.hash_of_ids(ids) FROM long_parts)
    GROUP BY ALL
),
part_counts AS (
    SELECT [term_id] AS ids, freq FROM query_table(frequencies)
    UNION ALL
    FROM _internal.as_ids('long_counts')
),
word_totals AS (SELECT sum(freq)::BIGINT AS n, fsum(pow(freq, alpha)) AS raised FROM query_table(frequencies))
SELECT
    s.ids, s.cut, s.first_ids, s.second_ids, s.freq AS f12, a.freq AS f1, b.freq AS f2, t.n,
    _internal.expected(a.freq, b.freq, t.n) AS expected, a.freq AS word_freq, b.freq AS collocate_freq,
    pow(b.freq, alpha) / t.raised AS p, false AS in_window
FROM split_parts AS s
JOIN part_counts AS a ON a.ids = s.first_ids
JOIN part_counts AS b ON b.ids = s.second_ids
CROSS JOIN word_totals AS t;
