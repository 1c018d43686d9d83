-- A stream in which each block's `size` tokens are followed by those of the next block that a sequence
-- of `longest` words can reach. In `cuts`, the bit 2^(i - 1) is set if an edge lies before place i.
CREATE OR REPLACE MACRO _internal.ngram_blocks(stream, longest) AS TABLE
WITH next_heads AS (
    SELECT origin, ids[1 : least(longest - 1, starts[1] - 1)] AS head
    FROM query_table(stream)
)
SELECT
    b.block_id, b.origin, b.unit_id, len(b.ids) AS size, list_concat(b.ids, h.head) AS ids,
    coalesce(list_bit_or(list_transform(b.starts, lambda i: 1::UHUGEINT << (i - 1)::UHUGEINT)), 0) AS cuts
FROM query_table(stream) AS b
LEFT JOIN next_heads AS h ON h.origin = b.origin + len(b.ids);
