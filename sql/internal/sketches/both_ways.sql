-- Triples as seen from each of their two words. A row that several rules give counts once.
CREATE OR REPLACE MACRO _internal.both_ways(triples) AS TABLE
SELECT DISTINCT
    CASE WHEN s.turned THEN t.inverse ELSE t.relation END AS shape,
    coalesce(_internal.word_of(t.link_id), 0) AS link_id,
    t.document_id,
    t.address + CASE WHEN s.turned THEN t.distance ELSE 0 END AS address,
    CASE WHEN s.turned THEN -t.distance ELSE t.distance END AS distance,
    CASE WHEN s.turned THEN t.collocate_id ELSE t.word_id END AS word_id,
    CASE WHEN s.turned THEN t.word_id ELSE t.collocate_id END AS collocate_id
FROM query_table(triples) AS t, (VALUES (false), (true)) AS s(turned)
WHERE NOT s.turned OR t.inverse IS NOT NULL;
