-- Scored rows for the pair counts in `counted`, against a window's margins. `refused` is from
-- `bad_arguments`.
CREATE OR REPLACE MACRO _internal.window_table(counted, margins, convention, slots, alpha, refused) AS TABLE
WITH table_marginals AS (FROM _internal.conventional_margins(margins, convention := convention, slots := slots)),
table_with_p AS (FROM _internal.with_probability('table_marginals', alpha)),
table_terms AS (FROM main.terms),
table_named AS (FROM _internal.named_margins('table_with_p', 'table_terms')),
table_cells AS (
    SELECT
        refusal AS word, refusal AS collocate, refusal AS f12, refusal AS f1, refusal AS f2, refusal AS n,
        refusal AS expected, refusal AS word_freq, refusal AS collocate_freq, refusal AS p, true AS in_window
    FROM query_table(refused)
    UNION ALL BY NAME
    FROM _internal.contingency(counted, 'table_named', 'table_named')
)
FROM _internal.scored('table_cells');
