-- Like `window_marginals`, for the segments of a list of document names, or of all if it is NULL.
CREATE OR REPLACE MACRO _internal.segment_marginals(members, stream, documents, kind, alpha) AS TABLE
WITH segment_documents AS (
    SELECT c.document_id AS unit_id, c.tokens FROM _catalogue AS c
    WHERE documents IS NULL OR c.document IN (SELECT unnest(documents::VARCHAR[]))
),
segment_sums AS (
    SELECT *, (SELECT sum(t.n)::BIGINT FROM _internal.segment_totals(stream, 'segment_documents', kind) AS t) AS n
    FROM _internal.segment_margins(members)
),
segment_with_p AS (FROM _internal.with_probability('segment_sums', alpha)),
segment_terms AS (FROM _terms)
FROM _internal.named_margins('segment_with_p', 'segment_terms');
