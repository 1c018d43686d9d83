-- The number of a regular expression's matches in a text.
CREATE OR REPLACE MACRO _internal.times_found(written, pattern) AS len(regexp_extract_all(written, pattern));
