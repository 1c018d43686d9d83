-- One row for every collocate of a word or phrase, with its scores: five words a side unless one is named.
-- Alternatives (war|peace) and the words that fit a wildcard * count as one. `documents` is a list
-- of names. With `segment`, the sentences or documents that hold both are counted in place of a window.
-- `regions` names a table, view or CTE of `document, position, length`, such as some rows of the view
-- `regions`. Only their tokens count, and no pair crosses the edge of one.
CREATE OR REPLACE MACRO collocates(
    node, left_span := NULL, right_span := NULL, min_distance := 1, layer := 'word',
    within := 'document', convention := 'matrix', documents := NULL, alpha := 0.75, segment := NULL,
    regions := NULL
) AS TABLE
WITH collocates_found AS (FROM _internal.node_words(node, layer)),
collocates_refused AS (
    FROM _internal.bad_arguments(
        layer, node := node, min_distance := min_distance, within := within,
        left_span := _internal.window_side(left_span, right_span, 5), right_span := _internal.window_side(right_span, left_span, 5),
        convention := convention, documents := documents, alpha := alpha,
        segment := segment, has_window := left_span IS NOT NULL OR right_span IS NOT NULL
    )
    UNION ALL
    FROM _internal.bad_query(node, 'collocates_found', layer)
),
collocates_layer AS (FROM _internal.subcorpus_blocks(layer, coalesce(segment::VARCHAR, within::VARCHAR), documents)),
collocates_stream AS (FROM _internal.in_regions('collocates_layer', regions, layer)),
collocates_segmented AS (FROM collocates_stream WHERE segment IS NOT NULL),
collocates_holdings AS (FROM _internal.segment_tokens('collocates_segmented')),
collocates_members AS (FROM _internal.segment_members('collocates_holdings')),
collocates_node AS (SELECT DISTINCT number AS pool, term_id, label, size FROM collocates_found WHERE term_id IS NOT NULL AND number = 1),
collocates_blocks AS (FROM _internal.blocks_holding('collocates_node', layer)),
collocates_phrases AS (
    FROM _internal.phrase_tokens('collocates_stream', 'collocates_found', 'collocates_blocks')
    WHERE len(_internal.pieces_of(node)) > 1
),
collocates_hits AS (
    SELECT h.*, p.size - 1 AS further_tokens
    FROM _internal.node_hits(
        'collocates_stream', 'collocates_node', 'collocates_blocks', _internal.window_side(left_span, right_span, 5),
        _internal.window_side(right_span, left_span, 5) + len(_internal.pieces_of(node)[2:])
    ) AS h
    LEFT JOIN (FROM collocates_phrases WHERE number = 1 AND len(_internal.pieces_of(node)) > 1) AS p ON p.opening = h.origin + h.place
    WHERE len(_internal.pieces_of(node)) < 2 OR p.opening IS NOT NULL
),
collocates_met AS (
    FROM _internal.node_pairs(
        'collocates_hits',
        _internal.window_side(left_span, right_span, 5), _internal.window_side(right_span, left_span, 5), min_distance,
        further := further_tokens
    )
),
collocates_kept AS (
    FROM collocates_met WHERE convention <> 'span'
    UNION ALL
    FROM _internal.span_pairs('collocates_met') WHERE convention = 'span'
),
collocates_counted AS (FROM _internal.pair_counts('collocates_kept')),
collocates_frequencies AS (
    FROM _internal.term_frequencies('collocates_stream', is_all_words := layer = 'word' AND documents IS NULL AND regions IS NULL)
),
collocates_sums AS (
    FROM _internal.window_margins(
        'collocates_stream', 'collocates_frequencies', CASE WHEN regions IS NULL THEN within ELSE 'span' END,
        _internal.window_side(left_span, right_span, 5), _internal.window_side(right_span, left_span, 5), min_distance
    )
    WHERE convention <> 'span'
    UNION ALL
    FROM _internal.counted_margins('collocates_counted', 'collocates_frequencies') WHERE convention = 'span'
),
collocates_columns AS (
    FROM _internal.window_marginals(
        'collocates_sums', convention,
        len(_internal.window_offsets(
            _internal.window_side(left_span, right_span, 5), _internal.window_side(right_span, left_span, 5), min_distance
        )),
        alpha
    )
    WHERE segment IS NULL
    UNION ALL BY NAME
    FROM _internal.segment_marginals('collocates_members', 'collocates_segmented', documents, CASE WHEN regions IS NULL THEN segment END, alpha)
    WHERE segment IS NOT NULL
),
collocates_held AS (
    FROM _internal.pooled_holdings('collocates_holdings', 'collocates_node') WHERE len(_internal.pieces_of(node)) < 2
    UNION ALL
    FROM _internal.phrase_holdings('collocates_segmented', 'collocates_phrases') WHERE len(_internal.pieces_of(node)) > 1
),
collocates_sharing AS (FROM _internal.segment_members('collocates_held')),
collocates_in_segments AS (FROM _internal.segment_meetings('collocates_held', 'collocates_holdings')),
collocates_shares AS (FROM _internal.with_shares('collocates_columns')),
collocates_row AS (
    FROM _internal.pooled_margins('collocates_shares', 'collocates_node', alpha)
    WHERE segment IS NULL AND len(_internal.pieces_of(node)) < 2
    UNION ALL BY NAME
    SELECT
        1 AS term_id, min(label) AS term, count(label) AS freq,
        _internal.word_marginal(
            convention, count(label), sum(f12)::BIGINT,
            len(_internal.window_offsets(
                _internal.window_side(left_span, right_span, 5), _internal.window_side(right_span, left_span, 5), min_distance
            ))
        ) AS f1
    FROM (
        SELECT label, 0 AS f12 FROM collocates_phrases WHERE number = 1
        UNION ALL
        SELECT NULL, f12 FROM collocates_counted
    )
    HAVING segment IS NULL AND len(_internal.pieces_of(node)) > 1
    UNION ALL BY NAME
    FROM _internal.pooled_segment_margins('collocates_sharing', 'collocates_node', 'collocates_columns', alpha)
    WHERE segment IS NOT NULL
),
collocates_weighed AS (SELECT *, f12 AS mass FROM collocates_counted),
collocates_pooled AS (
    SELECT * EXCLUDE (mass) FROM _internal.pooled_counts('collocates_weighed', 'collocates_node', true)
    WHERE segment IS NULL
    UNION ALL
    FROM _internal.pair_counts('collocates_in_segments') WHERE segment IS NOT NULL
)
FROM _internal.scored_table(
    'collocates_pooled', 'collocates_row', 'collocates_columns', 'collocates_refused', segment IS NULL
);
