-- One row: the `lang` and `schema` to translate into. fr finds fr-FR, and NULL the only other language.
CREATE OR REPLACE MACRO _internal.other_language(asked) AS TABLE
WITH other_codes AS (
    SELECT
        lang, schema, regexp_replace(lower(lang), '[_@]', '-', 'g') || '-' AS known,
        (regexp_replace(lower(trim(asked::VARCHAR)), '[_@]', '-', 'g') || '-')::VARCHAR AS wanted
    FROM main.languages
    WHERE schema <> current_schema()
),
other_fitting AS (
    FROM other_codes
    WHERE wanted IS NULL OR starts_with(known, wanted) OR starts_with(wanted, known)
    QUALIFY rank() OVER (ORDER BY known = wanted DESC) = 1
)
SELECT any_value(lang) AS lang, CASE
    WHEN count(*) = 1 THEN any_value(schema)
    ELSE error(coalesce(
        'Choose a target from ' || (SELECT string_agg(lang, ', ' ORDER BY lang) FROM other_codes),
        'This corpus has no translations'
    ))
END AS schema
FROM other_fitting;
