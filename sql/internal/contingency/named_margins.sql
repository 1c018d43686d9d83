-- Margins with each term's name.
CREATE OR REPLACE MACRO _internal.named_margins(margins, names) AS TABLE
SELECT t.term, m.*
FROM query_table(margins) AS m JOIN query_table(names) AS t USING (term_id);
