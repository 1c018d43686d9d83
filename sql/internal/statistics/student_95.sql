-- How many errors a 95% interval reaches to each side: Student's t, to a relative 1e-4. Beyond the
-- first few, it is the normal quantile's series in 1 / degrees (Cornish and Fisher).
CREATE OR REPLACE MACRO _internal.student_95(degrees) AS
CASE
    WHEN degrees > 5
        THEN 1.959964 + (2.372271 + (2.822499 + (2.555850 + 1.589534 / degrees) / degrees) / degrees) / degrees
    WHEN degrees > 0 THEN [12.706205, 4.302653, 3.182446, 2.776445, 2.570582][degrees]
END::DOUBLE;
