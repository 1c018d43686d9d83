-- A word, if a sequence of `size` words has the place `nth`. Past `longest`, DuckDB sees that none has.
CREATE OR REPLACE MACRO _internal.word_within(word_id, nth, size, longest) AS
CASE WHEN nth > longest THEN NULL WHEN nth <= size THEN word_id END;
