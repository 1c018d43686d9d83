-- One row a pair of `unit_counts`: its documents, the share of it that the one with the most
-- holds, and Gries's DP, half the sum of |a document's share of the pair - its share of the tokens|.
-- Both shares add up to 1, so that is the sum of the excesses, and only these documents have one.
CREATE OR REPLACE MACRO _internal.dispersion(counted, sampled) AS TABLE
WITH pair_totals AS (
    SELECT word_id, collocate_id, sum(f12)::DOUBLE AS total FROM query_table(counted) GROUP BY ALL
),
sizes AS (SELECT unit_id, tokens / sum(tokens) OVER () AS size FROM query_table(sampled))
SELECT
    word_id, collocate_id, count(*) AS docs, max(c.f12 / t.total) AS top_doc_share,
    fsum(greatest(0, c.f12 / t.total - d.size)) AS dp
FROM query_table(counted) AS c
JOIN pair_totals AS t USING (word_id, collocate_id)
JOIN sizes AS d USING (unit_id)
GROUP BY word_id, collocate_id;
