-- For each of some spans whose line of `width` words lacks its nearest word in the list `near`, or a
-- part of that phrase: a span of what it lacks, with up to two more words on each side.
CREATE OR REPLACE MACRO _internal.far_partners(spans, width) AS TABLE
WITH partner_lines AS (
    SELECT
        line, document_id, near, opening, closing,
        greatest(opening - width, sentence_first) AS low, least(closing + width, sentence_last) AS high
    FROM query_table(spans)
),
partner_tokens AS (
    SELECT DISTINCT line, unnest(near) AS address FROM partner_lines
),
partner_islands AS (
    SELECT *, address - row_number() OVER (PARTITION BY line ORDER BY address) AS island
    FROM partner_tokens
),
partner_runs AS (
    SELECT line, min(address) AS first_token, max(address) AS last_token
    FROM partner_islands
    GROUP BY line, island
),
nearest_runs AS (
    SELECT *, first_token < low AS is_before
    FROM partner_lines JOIN partner_runs USING (line)
    QUALIFY 1 = row_number() OVER (
        PARTITION BY line
        ORDER BY
            first_token < low OR last_token > high,
            greatest(opening - last_token, first_token - closing), first_token
    )
)
SELECT
    line, document_id, near, is_before,
    CASE WHEN is_before THEN first_token - 2 ELSE greatest(first_token - 2, high + 1) END AS opening,
    CASE WHEN is_before THEN least(last_token + 2, low - 1) ELSE last_token + 2 END AS closing,
    NULL::BIGINT AS sentence_first, NULL::BIGINT AS sentence_last
FROM nearest_runs
WHERE first_token < low OR last_token > high;
