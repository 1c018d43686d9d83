-- Hits as matches of one token. A match is ids[opening : closing], and has just `taken` the token
-- `id` at `place`.
CREATE OR REPLACE MACRO _internal.seeds(hits) AS TABLE
SELECT
    document_id, origin, ids, place AS opening, place AS closing, 1 AS taken, place, word_id AS id
FROM query_table(hits);
