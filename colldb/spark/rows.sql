-- One row a Parquet file, with the number of its documents, and of those that have no text.
SELECT file, count(*) AS documents, count_if(content IS NULL) AS missing
FROM IDENTIFIER(:source)
GROUP BY file
ORDER BY file
