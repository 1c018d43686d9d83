-- One row a metadata field, with the narrowest type that holds all its values without loss.
-- So 007 and 01/02/2024 stay text.
CREATE OR REPLACE MACRO metadata_types() AS TABLE
WITH entries AS (
    SELECT
        document_id,
        unnest(range(cardinality(metadata)::BIGINT)) AS place,
        unnest(map_keys(metadata)) AS field,
        unnest(map_values(metadata)) AS entry
    FROM catalogue
)
SELECT
    field,
    CASE
        WHEN bool_and(regexp_full_match(entry, '-?(0|[1-9]\d{0,17})')) THEN 'BIGINT'
        WHEN bool_and(regexp_full_match(entry, '-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d\d?)?'))
            THEN 'DOUBLE'
        WHEN bool_and(lower(entry) IN ('true', 'false')) THEN 'BOOLEAN'
        WHEN count(try_cast(entry AS TIMESTAMP)) < count(entry) THEN 'VARCHAR'
        WHEN bool_and(regexp_full_match(entry, '\d{4}[-/]\d\d?[-/]\d\d?([T ]00:00(:00)?)?')) THEN 'DATE'
        WHEN bool_and(regexp_full_match(entry, '\d{4}[-/]\d\d?[-/]\d\d?([T ][\d:.]+Z?)?'))
            THEN 'TIMESTAMP'
        ELSE 'VARCHAR'
    END AS type
FROM entries
GROUP BY field
ORDER BY min(document_id::BIGINT * 1000000 + place);
