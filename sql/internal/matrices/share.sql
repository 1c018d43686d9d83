-- A count over a total, or NULL for an empty total.
CREATE OR REPLACE MACRO _internal.share(part, total) AS part / nullif(total, 0);
