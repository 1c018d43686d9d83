-- Rows of `document_id, position, length` get the addresses `first` and `last` in a layer. A multiword
-- unit lies where its first word does, so a row that holds no first word goes.
CREATE OR REPLACE MACRO _internal.with_addresses(placed, layer_name, is_merged) AS TABLE
WITH document_origins AS (
    SELECT document_id, _internal.origin_of(block_id) AS origin FROM _blocks WHERE position = 1
),
of_words AS NOT MATERIALIZED (
    SELECT r.*, o.origin + r.position AS first, o.origin + r.position + r.length - 1 AS last
    FROM query_table(placed) AS r JOIN document_origins AS o USING (document_id)
),
merged_starts AS (
    SELECT _internal.origin_of(block_id) AS origin, word_address, offsets[:-2] AS offsets
    FROM _merged_blocks WHERE layer = layer_name AND is_merged
),
of_units AS (
    SELECT w.* REPLACE (
        f.origin + len(list_filter(f.offsets, lambda o: f.word_address + o < w.first)) + 1 AS first,
        l.origin + len(list_filter(l.offsets, lambda o: l.word_address + o <= w.last)) AS last
    )
    FROM of_words AS w
    ASOF JOIN merged_starts AS f ON w.first >= f.word_address
    ASOF JOIN merged_starts AS l ON w.last >= l.word_address
)
FROM of_words WHERE NOT is_merged
UNION ALL
FROM of_units WHERE is_merged AND first <= last;
