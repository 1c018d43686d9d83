-- Up to 100 of each term's units, evenly spaced. `holdings` has distinct `term_id, document_id`.
CREATE OR REPLACE MACRO _internal.sampled_holdings(holdings) AS TABLE
FROM query_table(holdings)
QUALIFY (row_number() OVER (PARTITION BY term_id ORDER BY document_id) - 1)
    % ((count(*) OVER (PARTITION BY term_id) + 99) // 100) = 0;
