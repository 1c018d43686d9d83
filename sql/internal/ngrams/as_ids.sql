-- Rows in which the columns w1 to w12 of `sequences_at` have become a list, `ids`.
CREATE OR REPLACE MACRO _internal.as_ids(spread) AS TABLE
SELECT
    list_filter([w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12], lambda id: id IS NOT NULL) AS ids,
    * EXCLUDE (w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12)
FROM query_table(spread);
