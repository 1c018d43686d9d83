-- Scored rows for the pair counts in `counted`, against a window's margins.
CREATE OR REPLACE MACRO window_table(counted, margins, convention, slots, alpha) AS TABLE
WITH table_marginals AS (FROM conventional_margins(margins, convention := convention, slots := slots)),
table_with_p AS (FROM with_probability('table_marginals', alpha)),
table_named AS (FROM named_margins('table_with_p')),
table_cells AS (FROM contingency(counted, 'table_named', 'table_named'))
FROM scored('table_cells');
