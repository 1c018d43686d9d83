-- For each `group_id` of a shortlist, the best of its lines' texts, and that line's document.
CREATE OR REPLACE MACRO _internal.best_examples(shortlist, texts, lang) AS TABLE
SELECT
    s.group_id,
    unnest(min_by(
        {'example': t.whole, 'document_id': s.document_id},
        (-_internal.example_score(s.rough, t.whole, lang), line)
    ))
FROM query_table(shortlist) AS s JOIN query_table(texts) AS t USING (line)
GROUP BY s.group_id;
