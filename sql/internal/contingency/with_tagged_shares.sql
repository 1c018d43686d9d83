-- `with_shares` for tagged ids. A word's parts of speech share its row and its column in proportion
-- to their counts, so that the table has the shape that it has without tags.
CREATE OR REPLACE MACRO _internal.with_tagged_shares(margins) AS TABLE
SELECT
    *,
    row_sum / greatest(sum(row_sum) OVER same_word, 1) AS own_rows,
    column_sum / greatest(sum(column_sum) OVER same_word, 1) AS own_columns
FROM query_table(margins)
WINDOW same_word AS (PARTITION BY _internal.word_of(term_id));
