-- A window's margins by a convention, with each term's name.
CREATE OR REPLACE MACRO _internal.window_marginals(margins, convention, slots, alpha) AS TABLE
WITH table_marginals AS (FROM _internal.conventional_margins(margins, convention := convention, slots := slots)),
table_with_p AS (FROM _internal.with_probability('table_marginals', alpha)),
table_terms AS (FROM _terms)
FROM _internal.named_margins('table_with_p', 'table_terms');
