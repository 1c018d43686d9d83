-- The lines of `span_texts`, each with the text of its span in `far_partners` beyond an ellipsis.
CREATE OR REPLACE MACRO _internal.with_far_texts(texts, far_spans, far_texts) AS TABLE
SELECT t.* REPLACE (
    if(s.is_before, trim(f.whole || ' … ' || t.left_context), t.left_context) AS left_context,
    if(NOT s.is_before, trim(t.right_context || ' … ' || f.whole), t.right_context) AS right_context
)
FROM query_table(texts) AS t
LEFT JOIN query_table(far_spans) AS s ON s.line = t.line
LEFT JOIN query_table(far_texts) AS f ON f.line = t.line;
