-- One row for each term that a stored macro's query stands for, by the `number` of its item, and one
-- with no term for an alternative that fits none. `items` has `number` and `item`: alternatives with
-- | between, in which * is a wildcard and a backslash takes the next character as it is.
CREATE OR REPLACE MACRO _internal.query_words(items, layer_name) AS TABLE
WITH query_alternatives AS (
    SELECT
        number, item,
        unnest(CASE
            WHEN item IN ('|', '\') THEN ['\' || item]
            ELSE regexp_extract_all(item, '(?s)(?:\\.|[^|\\])+')
        END) AS alternative
    FROM query_table(items)
),
query_characters AS (
    SELECT *, regexp_extract_all(alternative, '(?s)\\?.') AS characters FROM query_alternatives
),
query_written AS (
    SELECT
        number, item, alternative, list_contains(characters, '*') AS is_wild,
        array_to_string(list_transform(characters, lambda c: CASE
            WHEN c = '*' THEN '%'
            WHEN is_wild AND c[-1] IN ('%', '_', '\') THEN '\' || c[-1]
            ELSE c[-1]
        END), '') AS written
    FROM query_characters
),
query_base AS (  -- the layer whose spelling this one has
    SELECT coalesce((SELECT m.base FROM _merged_layers AS m WHERE m.layer = layer_name), layer_name) AS base, c.*
    FROM _internal.corpus_language() AS c
),
query_spellings AS (
    SELECT w.*, unnest(list_distinct(_internal.spellings_of(w.written, b.base, b.lang, b.rules))) AS spelling
    FROM query_written AS w, query_base AS b
),
query_found AS (
    SELECT s.number, s.alternative, t.term_id, t.term
    FROM query_spellings AS s JOIN _terms AS t ON t.term = s.spelling
    WHERE NOT s.is_wild
    QUALIFY row_number() OVER (
        PARTITION BY s.number, s.alternative ORDER BY t.term = nfc_normalize(s.written) DESC
    ) = 1
    UNION
    SELECT s.number, s.alternative, t.term_id, t.term
    FROM query_spellings AS s JOIN _terms AS t ON t.term LIKE s.spelling ESCAPE '\'
    WHERE s.is_wild
)
SELECT
    w.number, w.alternative, f.term_id,
    CASE WHEN w.is_wild OR length(w.alternative) < length(w.item) THEN w.item ELSE f.term END AS label
FROM query_written AS w LEFT JOIN query_found AS f USING (number, alternative);
