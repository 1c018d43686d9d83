-- Spans that cut each document of some `groups` into equal stretches of whole blocks, each a unit. A
-- stretch has about `wanted` tokens, but at least 512, and at least 1/3000 of its group. A shorter
-- document is one stretch. No edge lies between two, so their counts add up to the document's.
CREATE OR REPLACE MACRO _internal.long_stretches(groups, stream, wanted) AS TABLE
WITH group_lengths AS (
    SELECT unit_id, tokens, greatest(wanted, sum(tokens) OVER (PARTITION BY group_id) / 3000) AS length
    FROM query_table(groups)
),
unit_cuts AS (
    SELECT unit_id, greatest(1, max(least(round(tokens / length), tokens // 512)))::BIGINT AS pieces
    FROM group_lengths
    GROUP BY unit_id
),
numbered_blocks AS (
    SELECT
        document_id, block_id, origin, len(ids) AS size,
        (block_id - min(block_id) OVER same) * pieces // count(*) OVER same AS piece
    FROM query_table(stream) JOIN unit_cuts USING (unit_id)
    WINDOW same AS (PARTITION BY unit_id)
)
SELECT
    document_id, min(block_id) AS unit_id, min(origin) + 1 AS first, max(origin + size) AS last,
    false AS is_edge
FROM numbered_blocks
GROUP BY document_id, piece;
