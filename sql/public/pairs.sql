-- One row for every pair in a window, with its scores: adjacent words unless a side is named.
-- Nothing is filtered, so a symmetric window gives both orders. `documents` is a list of names.
-- With `segment`, the sentences or documents that hold both words are counted in place of a window.
-- `regions` names a table, view or CTE of `document, position, length`, such as some rows of the view
-- `regions`. Only their tokens count, and no pair crosses the edge of one.
CREATE OR REPLACE MACRO pairs(
    left_span := NULL, right_span := NULL, min_distance := 1, layer := 'word',
    within := 'document', convention := 'matrix', documents := NULL, alpha := 0.75, segment := NULL,
    regions := NULL
) AS TABLE
WITH pairs_refused AS (
    FROM _internal.bad_arguments(
        layer, has_node := false, min_distance := min_distance, within := within,
        left_span := _internal.window_side(left_span, right_span, 0), right_span := _internal.window_side(right_span, left_span, 1),
        convention := convention, documents := documents, alpha := alpha,
        segment := segment, has_window := left_span IS NOT NULL OR right_span IS NOT NULL
    )
),
pairs_layer AS (FROM _internal.subcorpus_blocks(layer, coalesce(segment::VARCHAR, within::VARCHAR), documents)),
pairs_stream AS (FROM _internal.in_regions('pairs_layer', regions, layer)),
pairs_segmented AS (FROM pairs_stream WHERE segment IS NOT NULL),
pairs_holdings AS (FROM _internal.segment_tokens('pairs_segmented')),
pairs_members AS (FROM _internal.segment_members('pairs_holdings')),
pairs_met AS (
    FROM _internal.window_pairs(
        'pairs_stream', 'pairs_stream',
        _internal.window_side(left_span, right_span, 0), _internal.window_side(right_span, left_span, 1), min_distance
    )
    WHERE segment IS NULL
),
pairs_allowed AS (
    FROM pairs_members
    WHERE (
        SELECT CASE
            WHEN b.pairs <= _internal.most_segment_pairs() THEN true
            ELSE error(format(
                'These segments hold {:,} pairs of words, and the limit is {:,}. Name fewer documents, or use collocates',
                b.pairs::BIGINT, _internal.most_segment_pairs()
            ))
        END
        FROM _internal.segment_pair_bound('pairs_members', 'pairs_members', true) AS b
    )
),
pairs_in_segments AS (FROM _internal.segment_pairs('pairs_allowed') WHERE segment IS NOT NULL),
pairs_counted AS (FROM _internal.pair_counts('pairs_met') UNION ALL FROM _internal.pair_counts('pairs_in_segments')),
pairs_whole AS (
    FROM _internal.mirrored(
        'pairs_counted',
        segment IS NOT NULL
            OR _internal.window_side(left_span, right_span, 0) = _internal.window_side(right_span, left_span, 1)
    )
),
pairs_frequencies AS (
    FROM _internal.term_frequencies('pairs_stream', is_all_words := layer = 'word' AND documents IS NULL AND regions IS NULL)
),
pairs_sums AS (
    FROM _internal.window_margins(
        'pairs_stream', 'pairs_frequencies', CASE WHEN regions IS NULL THEN within ELSE 'span' END,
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
    WHERE segment IS NULL
    UNION ALL BY NAME
    FROM _internal.segment_marginals('pairs_members', 'pairs_segmented', documents, CASE WHEN regions IS NULL THEN segment END, alpha)
    WHERE segment IS NOT NULL
)
FROM _internal.scored_table('pairs_whole', 'pairs_marginals', 'pairs_marginals', 'pairs_refused', segment IS NULL);
