-- Like `tagged_blocks`, but in place of its part of speech, an id holds the token's term in another
-- stream. `tag_of` gives that term.
CREATE OR REPLACE MACRO _internal.two_layer_blocks(annotated, other) AS TABLE
SELECT a.* REPLACE (list_transform(a.ids, lambda id, i: id + (o.ids[i]::BIGINT << 32)) AS ids)
FROM query_table(annotated) AS a JOIN query_table(other) AS o USING (block_id);
