-- A stream of whole documents, kept to the `region_spans` of a table with some name, unless that is NULL.
CREATE OR REPLACE MACRO _internal.in_regions(stream, table_name, layer_name) AS TABLE
WITH no_regions AS (SELECT NULL::VARCHAR AS document, 0 AS position, 0 AS length WHERE false),
spans_of_regions AS (FROM _internal.region_spans(coalesce(table_name, 'no_regions'), layer_name))
FROM query_table(stream) WHERE table_name IS NULL
UNION ALL
FROM _internal.in_spans(stream, 'spans_of_regions') WHERE table_name IS NOT NULL;
