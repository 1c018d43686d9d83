-- A stream in which a word has a different id for each of its parts of speech.
CREATE OR REPLACE MACRO _internal.tagged_blocks(annotated) AS TABLE
SELECT * REPLACE (
    list_transform(ids, lambda id, i: id + (coalesce(tags[i], 0)::BIGINT << 32)) AS ids
)
FROM query_table(annotated);
