-- One row for each of a list of words that is a term: its `number` in the list, and its id.
CREATE OR REPLACE MACRO _internal.named_terms(listed, layer) AS TABLE
WITH listed_spellings AS (
    SELECT l.number, l.entry, unnest(_internal.spellings_of(l.entry, layer, c.lang, c.rules)) AS spelling
    FROM unnest(listed) WITH ORDINALITY AS l(entry, number), _internal.corpus_language() AS c
)
SELECT DISTINCT ON (s.number) s.number, t.term_id, t.term
FROM listed_spellings AS s JOIN _terms AS t ON t.term = s.spelling
ORDER BY t.term = nfc_normalize(s.entry) DESC;
