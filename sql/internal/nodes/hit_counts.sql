-- Hits counted by their further columns and by the `part` of their documents. A rate is of that
-- part's tokens. If `with_empty`, a part that has no hits has a row too.
CREATE OR REPLACE MACRO _internal.hit_counts(hits, parts, with_empty) AS TABLE
WITH in_documents AS (SELECT *, count(*) AS hits_here FROM query_table(hits) GROUP BY ALL),
in_parts AS (
    SELECT h.* EXCLUDE (document_id, hits_here), p.part, sum(h.hits_here)::BIGINT AS freq, count(*) AS docs
    FROM in_documents AS h JOIN query_table(parts) AS p USING (document_id)
    GROUP BY ALL
),
part_sizes AS (SELECT part, sum(tokens) AS tokens FROM query_table(parts) GROUP BY part)
SELECT
    s.part, c.* EXCLUDE (part) REPLACE (coalesce(c.freq, 0) AS freq, coalesce(c.docs, 0) AS docs),
    coalesce(1e6 * _internal.share(c.freq, s.tokens), 0) AS per_million
FROM part_sizes AS s LEFT JOIN in_parts AS c USING (part)
WHERE with_empty OR c.freq IS NOT NULL;
