-- For each `group_id` of a shortlist, the best of its lines' texts.
CREATE OR REPLACE MACRO _internal.best_examples(shortlist, texts, lang) AS TABLE
SELECT s.group_id, min_by(t.whole, (-_internal.example_score(s.rough, t.whole, lang), line)) AS example
FROM query_table(shortlist) AS s JOIN query_table(texts) AS t USING (line)
GROUP BY s.group_id;
