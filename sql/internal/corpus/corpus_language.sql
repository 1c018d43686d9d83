-- The language that the corpus was loaded with, as a table of one row; NULL if there was none.
CREATE OR REPLACE MACRO _internal.corpus_language() AS TABLE
SELECT max(value) AS lang FROM main.settings WHERE name = 'lang';
