-- One row: the language that the corpus was loaded with, and the version of its word rules. Either
-- may be NULL.
CREATE OR REPLACE MACRO _internal.corpus_language() AS TABLE
SELECT max(value) FILTER (name = 'lang') AS lang, max(value) FILTER (name = 'tokeniser') AS rules
FROM _settings;
