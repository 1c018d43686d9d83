-- Some terms, each with its place from 1 in the order of a language's dictionaries. ICU takes its
-- root collation for a language that it does not know.
CREATE OR REPLACE MACRO _internal.collated_terms(chosen, lang) AS TABLE
SELECT term_id, row_number() OVER (ORDER BY icu_sort_key(term, lang), term) AS place
FROM main.terms
WHERE term_id IN (SELECT term_id FROM query_table(chosen));
