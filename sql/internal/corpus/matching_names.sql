-- One row for each of a relation's names that fits one of a list of LIKE patterns, with that one's
-- `number`. Where none fits as it stands, case, folders and a file's extension do not count.
CREATE OR REPLACE MACRO _internal.matching_names(listed, names) AS TABLE
WITH name_fits AS (
    SELECT
        l.number, t.term_id, t.term = regexp_replace(l.entry, '\\(.)', '\1', 'g') AS is_exact
    FROM unnest(listed) WITH ORDINALITY AS l(entry, number), query_table(names) AS t
    WHERE nfc_normalize(t.term) ILIKE nfc_normalize(l.entry) ESCAPE '\'
        OR parse_filename(nfc_normalize(t.term), true) ILIKE nfc_normalize(l.entry) ESCAPE '\'
)
SELECT number, term_id FROM name_fits QUALIFY is_exact = bool_or(is_exact) OVER (PARTITION BY number);
