-- One row for each token of the contractions within `width` words of some spans, with its
-- contraction's first and last address, and the form that is written there.
CREATE OR REPLACE MACRO _internal.contracted_tokens(spans, width) AS TABLE
SELECT
    unnest(range(c.address, c.address + c.size)) AS address,
    c.address AS first_token, c.address + c.size - 1 AS last_token, c.form_id
FROM main.contractions AS c
WHERE _internal.block_of(c.address) IN (
    -- One block more on each side: a contraction may begin before the line, or lengthen it.
    SELECT unnest(range(_internal.block_of(opening - width) - 1, _internal.block_of(closing + width) + 2))::INTEGER
    FROM query_table(spans)
);
