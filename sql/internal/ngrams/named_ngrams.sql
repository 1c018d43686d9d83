-- Counted n-grams with their text, in which a slot is *, their length, and their rate in `tokens`.
-- A join for each place is many times quicker than an ordered aggregate. Each join holds its terms in
-- memory, so it gets only those that are used.
CREATE OR REPLACE MACRO _internal.named_ngrams(counted, tokens) AS TABLE
WITH used_terms AS (
    SELECT term_id, term FROM _terms WHERE term_id IN (SELECT unnest(ids) FROM query_table(counted))
)
SELECT
    concat_ws(
        ' ',
        _internal.or_slot(t1.term, c.ids[1]), _internal.or_slot(t2.term, c.ids[2]),
        _internal.or_slot(t3.term, c.ids[3]), _internal.or_slot(t4.term, c.ids[4]),
        _internal.or_slot(t5.term, c.ids[5]), _internal.or_slot(t6.term, c.ids[6]),
        _internal.or_slot(t7.term, c.ids[7]), _internal.or_slot(t8.term, c.ids[8]),
        _internal.or_slot(t9.term, c.ids[9]), _internal.or_slot(t10.term, c.ids[10]),
        _internal.or_slot(t11.term, c.ids[11]), _internal.or_slot(t12.term, c.ids[12])
    ) AS ngram,
    len(c.ids) AS length, 1e6 * c.freq / tokens AS per_million, c.*
FROM query_table(counted) AS c
LEFT JOIN used_terms AS t1 ON t1.term_id = c.ids[1]
LEFT JOIN used_terms AS t2 ON t2.term_id = c.ids[2]
LEFT JOIN used_terms AS t3 ON t3.term_id = c.ids[3]
LEFT JOIN used_terms AS t4 ON t4.term_id = c.ids[4]
LEFT JOIN used_terms AS t5 ON t5.term_id = c.ids[5]
LEFT JOIN used_terms AS t6 ON t6.term_id = c.ids[6]
LEFT JOIN used_terms AS t7 ON t7.term_id = c.ids[7]
LEFT JOIN used_terms AS t8 ON t8.term_id = c.ids[8]
LEFT JOIN used_terms AS t9 ON t9.term_id = c.ids[9]
LEFT JOIN used_terms AS t10 ON t10.term_id = c.ids[10]
LEFT JOIN used_terms AS t11 ON t11.term_id = c.ids[11]
LEFT JOIN used_terms AS t12 ON t12.term_id = c.ids[12];
