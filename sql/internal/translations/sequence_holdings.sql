-- One row for each of `sought`'s lists of `ids`, and each of `unit_lists` that holds it.
CREATE OR REPLACE MACRO _internal.sequence_holdings(sought, texts) AS TABLE
SELECT DISTINCT s.ids, t.document_id
FROM (SELECT *, unnest(ids) AS term_id, generate_subscripts(ids, 1) AS place FROM query_table(texts)) AS t
JOIN query_table(sought) AS s ON s.ids[1] = t.term_id
WHERE t.ids[t.place : t.place + len(s.ids) - 1] = s.ids;
