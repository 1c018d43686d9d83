-- Like `bad_arguments`, for the arguments that only `ngrams` has. DuckDB works out range's argument as
-- it binds the query, so the error comes before any other that a bad value would cause.
CREATE OR REPLACE MACRO _internal.bad_ngram_arguments(
    shortest, longest, min_freq, min_docs, maximal, open_slots, stopwords
) AS TABLE
SELECT range::INTEGER AS refusal FROM range(CASE
    WHEN NOT _internal.is_whole(shortest, 1, 12) THEN error('length is a whole number from 1 to 12')
    WHEN NOT _internal.is_whole(longest, shortest::INTEGER, 12)
        THEN error('max_length is a whole number from length to 12')
    WHEN NOT _internal.is_whole(min_freq, 0, 1e18) THEN error('min_freq is a whole number, 0 or more')
    WHEN NOT _internal.is_whole(min_docs, 0, 1e18) THEN error('min_docs is a whole number, 0 or more')
    WHEN TRY_CAST(maximal AS BOOLEAN) IS NULL THEN error('maximal is true or false')
    WHEN TRY_CAST(open_slots AS BOOLEAN) IS NULL THEN error('open_slots is true or false')
    WHEN open_slots::BOOLEAN AND longest::INTEGER < 3 THEN error('open_slots needs a length of 3 or more')
    WHEN stopwords IS NOT NULL AND TRY_CAST(stopwords AS VARCHAR[]) IS NULL
        THEN error('stopwords is a list of words, such as [''the'', ''of'']')
    ELSE 0
END);
