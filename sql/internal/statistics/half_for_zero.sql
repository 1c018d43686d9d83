-- A count, or 0.5 in place of 0. What rounding leaves of a difference of weighted counts is 0 too.
CREATE OR REPLACE MACRO _internal.half_for_zero(amount) AS
CASE WHEN amount::DOUBLE < 1e-10 THEN 0.5 ELSE amount::DOUBLE END;
