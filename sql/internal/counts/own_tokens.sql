-- One row for each token that is the own of one of some stretches: ids[place].
CREATE OR REPLACE MACRO _internal.own_tokens(stretched) AS TABLE
SELECT
    document_id, origin, ids,
    unnest(range(own_from, own_to + 1)) AS place,
    unnest(ids[own_from : own_to]) AS word_id
FROM query_table(stretched);
