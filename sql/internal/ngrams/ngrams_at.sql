-- The n-grams or frames that begin at some `ngram_starts`: `sequences_at`, whose slot is never last.
CREATE OR REPLACE MACRO _internal.ngrams_at(started, shortest, longest) AS TABLE
FROM _internal.sequences_at(started, shortest, longest) WHERE size - slot > 0;
