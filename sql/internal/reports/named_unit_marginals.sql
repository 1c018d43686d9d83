-- Like `window_marginals`, for the units of a list of document names, or of all if it is NULL.
CREATE OR REPLACE MACRO _internal.named_unit_marginals(members, stream, documents, unit, alpha) AS TABLE
WITH unit_documents AS (
    SELECT c.document_id FROM main.catalogue AS c
    WHERE documents IS NULL OR c.document IN (SELECT unnest(documents::VARCHAR[]))
),
unit_sizes AS (FROM _internal.unit_totals(stream, 'unit_documents', unit)),
unit_sums AS (FROM _internal.unit_marginals(members, 'unit_sizes')),
unit_with_p AS (FROM _internal.with_probability('unit_sums', alpha)),
unit_terms AS (FROM main.terms)
FROM _internal.named_margins('unit_with_p', 'unit_terms');
