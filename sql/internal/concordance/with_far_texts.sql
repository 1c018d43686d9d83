-- The lines of `span_texts`, each with the text of its span in `far_partners` beyond an ellipsis.
CREATE OR REPLACE MACRO _internal.with_far_texts(texts, far_spans, far_texts) AS TABLE
SELECT t.* REPLACE (
    CASE WHEN s.is_before THEN trim(f.whole || ' … ' || t.left_context) ELSE t.left_context END AS left_context,
    CASE WHEN NOT s.is_before THEN trim(t.right_context || ' … ' || f.whole) ELSE t.right_context END AS right_context
)
FROM query_table(texts) AS t
LEFT JOIN query_table(far_spans) AS s ON s.line = t.line
LEFT JOIN query_table(far_texts) AS f ON f.line = t.line;
