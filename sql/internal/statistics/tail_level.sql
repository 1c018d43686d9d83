-- The probability in each tail of an interval, with Bonferroni's correction for the number of
-- candidates; NULL unless the significance is between 0 and 1 and there is a candidate.
CREATE OR REPLACE MACRO _internal.tail_level(significance, candidates) AS
CASE WHEN significance > 0 AND significance < 1 AND candidates >= 1 THEN
    significance::DOUBLE / 2 / candidates
END;
