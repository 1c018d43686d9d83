-- (1 + log10 tf) * log10(documents / df): tf is a word's count in a document, and df the number of
-- documents that hold the word.
CREATE OR REPLACE MACRO _internal.tfidf(tf, df, documents) AS
CASE WHEN tf > 0 AND df > 0 THEN (1 + log10(tf)) * log10(documents / df) END;
