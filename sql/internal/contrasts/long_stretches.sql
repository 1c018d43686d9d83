-- Some `parts` with each document cut into equal stretches of whole blocks. One row is a stretch in a
-- part, and its `unit_id` is its first block. A stretch has about `wanted` tokens, but at least 512,
-- and at least 1/3000 of its part. A shorter document is one stretch.
CREATE OR REPLACE MACRO _internal.long_stretches(parts, stream, wanted) AS TABLE
WITH part_lengths AS (
    SELECT document_id, tokens, greatest(wanted, sum(tokens) OVER (PARTITION BY part) / 3000) AS length
    FROM query_table(parts)
),
document_cuts AS (
    SELECT document_id, greatest(1, max(least(round(tokens / length), tokens // 512)))::BIGINT AS pieces
    FROM part_lengths
    GROUP BY document_id
),
numbered_blocks AS (
    SELECT
        document_id, block_id, len(ids) AS size,
        (block_id - min(block_id) OVER same) * pieces // count(*) OVER same AS piece
    FROM query_table(stream) JOIN document_cuts USING (document_id)
    WINDOW same AS (PARTITION BY document_id)
),
cut_documents AS (
    SELECT document_id, min(block_id) AS unit_id, sum(size)::BIGINT AS tokens
    FROM numbered_blocks
    GROUP BY document_id, piece
)
SELECT p.* REPLACE (c.unit_id AS unit_id, c.tokens AS tokens)
FROM query_table(parts) AS p JOIN cut_documents AS c USING (document_id);
