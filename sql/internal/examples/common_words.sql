-- The words that no reader of this corpus stumbles on: those seen three times, and ten times in a
-- million tokens. `is_mark` tells punctuation, where that is a token.
CREATE OR REPLACE MACRO _internal.common_words() AS TABLE
SELECT term_id, t.term, f.freq, NOT regexp_matches(t.term, '[\pL\pN]') AS is_mark
FROM _word_frequencies AS f JOIN _terms AS t USING (term_id)
WHERE f.freq >= (SELECT greatest(3, sum(tokens) / 1e5) FROM _catalogue);
