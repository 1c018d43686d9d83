-- One row for each token from the address `low` to `high` of some spans, with the text before it, and for those
-- between two such in a block. A document's closing text is one more row, with no word.
CREATE OR REPLACE MACRO _internal.text_around(spans) AS TABLE
WITH span_blocks AS (
    SELECT
        low, high,
        unnest(range(_internal.block_of(low), _internal.block_of(high) + 1))::INTEGER AS block_id
    FROM query_table(spans)
),
shown_places AS (
    SELECT
        block_id, block_id::BIGINT * _internal.block_size() AS origin,
        greatest(min(low) - origin, 1) AS first_place, max(high) - origin AS last_place
    FROM span_blocks
    GROUP BY block_id
),
shown_blocks AS (
    SELECT *, string_split(gaps, chr(31))[:-2][first_place : last_place] AS texts
    FROM main.blocks JOIN shown_places USING (block_id)
),
shown_tokens AS (
    SELECT
        document_id, origin, position, cased_at, cased,
        unnest(range(first_place, first_place + len(texts))) AS place,
        unnest(texts) AS gap,
        unnest(words[first_place : last_place]) AS word_id
    FROM shown_blocks
)
SELECT
    document_id, origin + place AS address, position + place - 1 AS position,
    gap, coalesce(cased[list_position(cased_at, place::UTINYINT)], word_id) AS form_id
FROM shown_tokens;
