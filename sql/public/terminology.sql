-- A field's terms, best first, as the command `terms` lists them, less examples and spellings.
-- `general` names a table or view of general language with the columns `word` and `per_million`, such
-- as another corpus's `words`. `lang` is a code such as 'fr', and `documents` a list of names.
CREATE OR REPLACE MACRO terminology(general, lang, documents := NULL, stopwords := NULL) AS TABLE
WITH terminology_stream AS (FROM _internal.subcorpus_blocks('word', 'document', documents))
SELECT refusal AS term, refusal AS freq, refusal AS docs, refusal AS score
FROM _internal.bad_arguments('word', documents := documents)
UNION ALL
SELECT term, freq, docs, score
FROM _internal.term_list('terminology_stream', general, lang::VARCHAR, stopwords::VARCHAR[])
ORDER BY score DESC, term;
