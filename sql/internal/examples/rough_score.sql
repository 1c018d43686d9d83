-- How good an example a sentence may be, from 0 to 1, by what is known without its text: its number
-- of words, how many of them are rare, its other hits, and whether its first word points back.
CREATE OR REPLACE MACRO _internal.rough_score(size, rare, repeats, points_back) AS
pow(least(size / 9, 1, 16 / greatest(size, 1)), 2)
* pow(0.1, rare / greatest(size, 1))
* pow(0.4, repeats)
* CASE WHEN points_back THEN 0.3 ELSE 1 END;
