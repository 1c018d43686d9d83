-- No rows; but an error that names the first bad argument of `pairs`, `collocates` or `kwic`.
-- They add it to their rows by UNION ALL, with `refusal` in every column. DuckDB would skip a join
-- where there are no rows, and a branch of NULLs under a caller's WHERE.
CREATE OR REPLACE MACRO _internal.bad_arguments(
    layer, node := 'a', phrase := 'a', width := 0, left_span := 1, right_span := 1, min_distance := 1,
    within := 'document', convention := 'matrix', documents := NULL, alpha := 1, has_node := true,
    segment := NULL, has_window := false
) AS TABLE
WITH argument_problems AS (
    -- DuckDB works out range's argument as it binds the query, before it can trip over a bad value.
    SELECT NULL AS problem FROM range(CASE
        WHEN node IS NULL THEN error('node is a word, not NULL')
        WHEN len(_internal.pieces_of(node::VARCHAR)) > 21 THEN error('node has at most 21 words')
        WHEN phrase IS NULL THEN error('phrase is a word or several, not NULL')
        WHEN layer IS NULL THEN error('layer is the name of a layer, not NULL')
        WHEN NOT _internal.is_whole(width, 0, 1000) THEN error('width is a whole number from 0 to 1000')
        WHEN NOT _internal.is_whole(left_span, 0, 100) THEN error('left_span is a whole number from 0 to 100')
        WHEN NOT _internal.is_whole(right_span, 0, 100) THEN error('right_span is a whole number from 0 to 100')
        WHEN left_span::INTEGER + right_span::INTEGER = 0
            THEN error('The window is empty: left_span or right_span must be 1 or more')
        WHEN NOT _internal.is_whole(min_distance, 1, greatest(left_span::INTEGER, right_span::INTEGER))
            THEN error('min_distance is a whole number from 1 to the longer side of the window')
        WHEN coalesce(within::VARCHAR, '') NOT IN ('document', 'sentence', 'phrase')
            THEN error('within is one of document, sentence and phrase')
        WHEN coalesce(convention::VARCHAR, '') NOT IN ('matrix', 'tokens', 'cqpweb', 'span')
            THEN error('convention is one of matrix, tokens, cqpweb and span')
        WHEN convention::VARCHAR = 'span' AND NOT has_node THEN error('The span convention is for collocates')
        WHEN segment::VARCHAR NOT IN ('sentence', 'document') THEN error('segment is sentence or document')
        WHEN segment IS NOT NULL AND (has_window OR min_distance::INTEGER > 1)
            THEN error('segment takes the place of a window: leave out left_span, right_span and min_distance')
        WHEN segment IS NOT NULL AND convention::VARCHAR <> 'matrix'
            THEN error('segment has its own f1, f2 and n: leave out convention')
        WHEN segment IS NOT NULL AND within::VARCHAR NOT IN ('document', segment::VARCHAR)
            THEN error('segment pairs all the words of a sentence or document: leave out within')
        WHEN NOT coalesce(TRY_CAST(alpha AS DOUBLE) BETWEEN 0 AND 1, false)
            THEN error('alpha is a number from 0 to 1')
        WHEN documents IS NOT NULL AND TRY_CAST(documents AS VARCHAR[]) IS NULL
            THEN error('documents is a list of names, such as [''a.txt'']')
        ELSE 0
    END)
    UNION ALL
    FROM _internal.layer_problem(layer::VARCHAR)
    UNION ALL
    SELECT 'phrase has from 1 to 21 words'
    WHERE NOT _internal.is_merged(layer::VARCHAR)
        AND len(regexp_extract_all(phrase::VARCHAR, '\S+')) NOT BETWEEN 1 AND 21
    UNION ALL
    SELECT 'In documents, there is no document named ' || coalesce(l.entry, 'NULL')
    FROM (SELECT unnest(documents::VARCHAR[]) AS entry) AS l
    WHERE l.entry IS NULL OR l.entry NOT IN (SELECT c.document FROM _catalogue AS c)
)
SELECT error(problem)::INTEGER AS refusal FROM argument_problems WHERE error(problem);
