-- Whether a value of any type is a whole number from `low` to `high`. NULL is not.
CREATE OR REPLACE MACRO _internal.is_whole(given, low, high) AS
coalesce(TRY_CAST(given AS DOUBLE) BETWEEN low AND high AND TRY_CAST(given AS DOUBLE) % 1 = 0, false);
