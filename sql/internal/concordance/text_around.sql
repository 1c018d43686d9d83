-- One row for each token of the blocks within `width` words of some spans, with the text before
-- it. A document's closing text is one more row, with no word.
CREATE OR REPLACE MACRO _internal.text_around(spans, width) AS TABLE
WITH shown_blocks AS (
    SELECT *, string_split(gaps, chr(31))[:-2] AS texts
    FROM main.blocks
    WHERE block_id IN (
        SELECT unnest(range(_internal.block_of(opening - width), _internal.block_of(closing + width) + 1))::INTEGER
        FROM query_table(spans)
    )
)
SELECT
    document_id,
    unnest(_internal.addresses_in(block_id, len(texts))) AS address,
    unnest(range(position, position + len(texts))) AS position,
    sentences_before + unnest(_internal.sentence_numbers(sentence_starts, len(texts))) AS sentence,
    unnest(texts) AS gap,
    unnest(_internal.block_forms(words, cased_at, cased)) AS form_id
FROM shown_blocks;
