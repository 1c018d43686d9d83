-- `log_odds` on one side of a comparison. The 0.5 in each cell would make a rare collocate look
-- attracted where the pair was never seen, so there it is at most 0. Without the word it is NULL.
CREATE OR REPLACE MACRO _internal.side_log_odds(f12, f1, f2, n) AS
CASE
    WHEN f12 > 0 THEN log_odds(f12, f1, f2, n)
    WHEN f1 > 0 THEN -_internal.not_negative(-log_odds(f12, f1, f2, n)) + 0
END;
