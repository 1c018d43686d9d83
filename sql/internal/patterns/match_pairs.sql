-- One row for each match, as a co-occurrence of its places x and y.
CREATE OR REPLACE MACRO _internal.match_pairs(matches) AS TABLE
SELECT
    COLUMNS('^(document_id|link_id)$'),
    origin + x AS address, y - x AS distance, ids[x] AS word_id, ids[y] AS collocate_id
FROM query_table(matches);
