-- The rows of `term_counts`, each with its score.
CREATE OR REPLACE MACRO _internal.term_scores(counts, is_tagged) AS TABLE
SELECT *, round(0.2 * keyness + 0.3 * rarity + 0.3 * ln(freq - nested) + 0.4 * ln(1 + as_noun_phrase) - 0.4 * content_words, 6) AS score
FROM query_table(counts);
