-- One row for every pair in a window, with its scores: adjacent words unless a side is named.
-- Nothing is filtered, so a symmetric window gives both orders. `documents` is a list of names.
CREATE OR REPLACE MACRO pairs(
    left_span := NULL, right_span := NULL, min_distance := 1, layer := 'word',
    within := 'document', convention := 'matrix', documents := NULL, alpha := 0.75
) AS TABLE
WITH pairs_refused AS (
    FROM _internal.bad_arguments(
        layer, has_node := false, min_distance := min_distance, within := within,
        left_span := _internal.window_side(left_span, right_span, 0), right_span := _internal.window_side(right_span, left_span, 1),
        convention := convention, documents := documents, alpha := alpha
    )
),
pairs_stream AS (FROM _internal.subcorpus_blocks(layer, within, documents)),
pairs_met AS (
    FROM _internal.window_pairs(
        'pairs_stream',
        _internal.window_side(left_span, right_span, 0), _internal.window_side(right_span, left_span, 1), min_distance
    )
),
pairs_counted AS (FROM _internal.pair_counts('pairs_met')),
pairs_whole AS (
    FROM _internal.mirrored(
        'pairs_counted',
        _internal.window_side(left_span, right_span, 0) = _internal.window_side(right_span, left_span, 1)
    )
),
pairs_frequencies AS (
    FROM _internal.term_frequencies('pairs_stream', is_all_words := layer = 'word' AND documents IS NULL)
),
pairs_sums AS (
    FROM _internal.window_margins(
        'pairs_stream', 'pairs_frequencies', within,
        _internal.window_side(left_span, right_span, 0), _internal.window_side(right_span, left_span, 1), min_distance
    )
),
pairs_marginals AS (
    FROM _internal.window_marginals(
        'pairs_sums', convention,
        len(_internal.window_offsets(
            _internal.window_side(left_span, right_span, 0), _internal.window_side(right_span, left_span, 1), min_distance
        )),
        alpha
    )
)
FROM _internal.scored_table('pairs_whole', 'pairs_marginals', 'pairs_marginals', 'pairs_refused');
