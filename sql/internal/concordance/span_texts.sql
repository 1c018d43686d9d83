-- One row for each `line` of some spans: its text, with up to `width` words on each side, or to the
-- sentence's end if `in_sentence`. `mark` goes on both sides of the words in the list `near`.
-- A contraction is quoted as written, and whole where the span or the line covers a part of it.
CREATE OR REPLACE MACRO _internal.span_texts(spans, width, mark := '', in_sentence := false) AS TABLE
WITH line_contractions AS (FROM _internal.contracted_tokens(spans, width)),
line_spans AS (
    SELECT
        s.line, s.document_id, s.near, s.opening AS hit,
        coalesce(o.first_token, s.opening) AS opening, coalesce(c.last_token, s.closing) AS closing
    FROM query_table(spans) AS s
    LEFT JOIN line_contractions AS o ON o.address = s.opening
    LEFT JOIN line_contractions AS c ON c.address = s.closing
),
line_places AS (SELECT *, unnest(range(opening - width, closing + width + 1)) AS address FROM line_spans),
line_tokens AS (
    SELECT
        p.line, p.address, p.opening, p.closing, a.sentence,
        a.position + p.hit - p.opening AS position,  -- so that the opening token has the hit's own
        CASE WHEN p.address = p.opening - width OR p.address > c.first_token THEN '' ELSE a.gap END AS gap,
        CASE
            WHEN p.address > c.first_token AND p.address > p.opening - width THEN ''
            WHEN mark = '' THEN t.term
            WHEN c.address IS NULL AND list_contains(p.near, p.address)
                OR c.address IS NOT NULL AND list_has_any(p.near, range(c.first_token, c.last_token + 1))
                THEN mark || t.term || mark
            ELSE t.term
        END AS form
    FROM line_places AS p
    JOIN _internal.text_around('line_spans', width) AS a USING (address, document_id)
    LEFT JOIN line_contractions AS c ON c.address = p.address
    LEFT JOIN main.terms AS t ON t.term_id = coalesce(c.form_id, a.form_id)
),
line_lists AS (
    SELECT
        line, max(opening - address) AS before,
        max(closing - opening) + 1 AS size,
        list((address, position, sentence, gap, form)::STRUCT(
            address BIGINT, position BIGINT, sentence BIGINT, gap VARCHAR, form VARCHAR
        )) AS unsorted
    FROM line_tokens
    GROUP BY line
),
line_rows AS (SELECT line, before, size, list_sort(unsorted) AS row_tokens FROM line_lists),
line_openers AS (SELECT *, row_tokens[before + 1] AS opener FROM line_rows),
line_parts AS (
    SELECT
        line, before, size, opener,
        list_transform(row_tokens, lambda t: CASE
            WHEN in_sentence AND t.sentence <> opener.sentence THEN ''
            ELSE concat(t.gap, t.form)
        END) AS pieces
    FROM line_openers
)
SELECT
    line, opener.position AS position,
    _internal.one_line(concat(array_to_string(pieces[1 : before], ''), opener.gap)) AS left_context,
    _internal.one_line(concat(opener.form, array_to_string(pieces[before + 2 : before + size], ''))) AS match,
    _internal.one_line(array_to_string(pieces[before + size + 1 :], '')) AS right_context,
    regexp_replace(_internal.one_line(array_to_string(pieces, '')), '^[^\pL\pN]+', '') AS whole
FROM line_parts;
