-- One row for every collocate of a word, with its scores: five words a side unless one is named.
-- `documents` is a list of names.
CREATE OR REPLACE MACRO collocates(
    node, left_span := NULL, right_span := NULL, min_distance := 1, layer := 'word',
    within := 'document', convention := 'matrix', documents := NULL, alpha := 0.75
) AS TABLE
WITH collocates_refused AS (
    FROM bad_arguments(
        layer, node := node, min_distance := min_distance, within := within,
        left_span := window_side(left_span, right_span, 5), right_span := window_side(right_span, left_span, 5),
        convention := convention, documents := documents, alpha := alpha
    )
),
collocates_stream AS (FROM subcorpus_blocks(layer, within, documents)),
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
collocates_kept AS (
    FROM collocates_met WHERE convention <> 'span'
    UNION ALL
    FROM span_pairs('collocates_met') WHERE convention = 'span'
),
collocates_counted AS (FROM pair_counts('collocates_kept')),
collocates_frequencies AS (
    FROM term_frequencies('collocates_stream', is_all_words := layer = 'word' AND documents IS NULL)
),
collocates_sums AS (
    FROM window_margins(
        'collocates_stream', 'collocates_frequencies', within,
        window_side(left_span, right_span, 5), window_side(right_span, left_span, 5), min_distance
    )
    WHERE convention <> 'span'
    UNION ALL
    FROM counted_margins('collocates_counted', 'collocates_frequencies') WHERE convention = 'span'
)
FROM window_table(
    'collocates_counted', 'collocates_sums', convention,
    len(window_offsets(
        window_side(left_span, right_span, 5), window_side(right_span, left_span, 5), min_distance
    )),
    alpha, 'collocates_refused'
);
