-- A score as a DOUBLE, or NULL if it is infinite or not a number.
CREATE OR REPLACE MACRO _internal.finite(score) AS CASE WHEN isfinite(score::DOUBLE) THEN score::DOUBLE END;
