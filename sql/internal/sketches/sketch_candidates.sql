-- The `wanted` pairs of tokens in `met` as candidates for the example of each `line` of a sketch.
-- `opening` and `closing` enclose the hit and the collocate.
CREATE OR REPLACE MACRO _internal.sketch_candidates(met, lines) AS TABLE
SELECT m.* REPLACE (
    l.line AS group_id,
    least(m.opening, m.collocate_address) AS opening, greatest(m.closing, m.collocate_address) AS closing,
    least(m.sentence_first, m.collocate_address) AS sentence_first,
    greatest(m.sentence_last, m.collocate_address) AS sentence_last
)
FROM query_table(met) AS m
JOIN query_table(lines) AS l
    ON (l.relation_id, l.link_id, l.pool, l.term_id) = (m.relation_id, m.link_id, m.pool, _internal.word_of(m.collocate_id))
WHERE m.wanted;
