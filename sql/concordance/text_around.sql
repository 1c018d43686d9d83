-- One row for each token of the blocks within `width` words of some spans, with the text before
-- it. A document's closing text is one more row, with no word.
CREATE OR REPLACE MACRO text_around(spans, width) AS TABLE
WITH shown_blocks AS (
    SELECT *, string_split(gaps, chr(31))[:-2] AS texts
    FROM blocks
    WHERE block_id IN (
        SELECT unnest(range(block_of(opening - width), block_of(closing + width) + 1))::INTEGER
        FROM query_table(spans)
    )
)
SELECT
    document_id,
    unnest(addresses_in(block_id, len(texts))) AS address,
    unnest(range(position, position + len(texts))) AS position,
    sentences_before + unnest(sentence_numbers(sentence_starts, len(texts))) AS sentence,
    unnest(texts) AS gap,
    unnest(block_forms(words, cased_at, cased)) AS form_id
FROM shown_blocks;
