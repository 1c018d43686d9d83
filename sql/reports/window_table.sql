-- Scored rows for the pair counts in `counted`, against the margins of a window over `stream`.
CREATE OR REPLACE MACRO window_table(
    counted, stream, is_all_words, within, left_span, right_span, min_distance, convention, alpha
) AS TABLE
WITH table_frequencies AS (FROM term_frequencies(stream, is_all_words := is_all_words)),
table_sums AS (
    FROM window_margins(stream, 'table_frequencies', within, left_span, right_span, min_distance)
),
table_marginals AS (FROM conventional_margins('table_sums', convention := convention)),
table_with_p AS (FROM with_probability('table_marginals', alpha)),
table_named AS (FROM named_margins('table_with_p')),
table_cells AS (FROM contingency(counted, 'table_named', 'table_named'))
FROM scored('table_cells');
