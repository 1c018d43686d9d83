-- One row for every collocate of a word, with its scores: five words a side unless one is named.
-- `documents` is a list of names.
CREATE OR REPLACE MACRO collocates(
    node, left_span := NULL, right_span := NULL, min_distance := 1, layer := 'word',
    within := 'document', convention := 'matrix', documents := NULL, alpha := 0.75
) AS TABLE
WITH collocates_stream AS (FROM subcorpus_blocks(layer, within, documents)),
collocates_node AS (FROM find_term(node, layer := layer)),
collocates_blocks AS (FROM blocks_holding('collocates_node', layer)),
collocates_hits AS (
    FROM node_hits(
        'collocates_stream', 'collocates_node', 'collocates_blocks',
        window_side(left_span, right_span, 5), window_side(right_span, left_span, 5)
    )
),
collocates_met AS (
    FROM node_pairs(
        'collocates_hits',
        window_side(left_span, right_span, 5), window_side(right_span, left_span, 5), min_distance
    )
),
collocates_counted AS (FROM pair_counts('collocates_met'))
FROM window_table(
    'collocates_counted', 'collocates_stream', layer = 'word' AND documents IS NULL, within,
    window_side(left_span, right_span, 5), window_side(right_span, left_span, 5), min_distance,
    convention, alpha
);
