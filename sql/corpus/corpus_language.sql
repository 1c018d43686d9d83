-- The language that the corpus was loaded with, as a table of one row; NULL if there was none.
CREATE OR REPLACE MACRO corpus_language() AS TABLE
SELECT max(value) AS lang FROM settings WHERE name = 'lang';
