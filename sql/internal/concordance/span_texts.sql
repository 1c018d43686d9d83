-- One row for each `line` of some spans: its text, with up to `width` words on each side. Where the
-- addresses `sentence_first` and `sentence_last` are not NULL, the line ends there, with its sentence's
-- own marks, or else with an ellipsis. `mark` goes on both sides of the words in the list `near`.
-- A contraction is quoted as written, and whole where the span or the line covers a part of it.
CREATE OR REPLACE MACRO _internal.span_texts(spans, width, mark := '') AS TABLE
WITH line_contractions AS (  -- a row a token, with the form that is written for them all
    SELECT
        unnest(range(c.address, c.address + c.size)) AS address,
        c.address AS first_token, c.address + c.size - 1 AS last_token, c.form_id
    FROM _contractions AS c
    WHERE _internal.block_of(c.address) IN (
        -- One block more on each side: a contraction may begin before the line, or lengthen it.
        SELECT unnest(range(_internal.block_of(opening - width) - 1, _internal.block_of(closing + width) + 2))::INTEGER
        FROM query_table(spans)
    )
),
whole_spans AS (
    SELECT
        s.line, s.document_id, s.near, s.sentence_first, s.sentence_last, s.opening AS hit,
        coalesce(o.first_token, s.opening) AS opening, coalesce(c.last_token, s.closing) AS closing
    FROM query_table(spans) AS s
    LEFT JOIN line_contractions AS o ON o.address = s.opening
    LEFT JOIN line_contractions AS c ON c.address = s.closing
),
line_spans AS (
    SELECT
        *, greatest(opening - width, sentence_first) AS low,
        -- A sentence's closing marks stand before the next token.
        least(closing + width, sentence_last) + (sentence_last IS NOT NULL)::INTEGER AS high
    FROM whole_spans
),
span_blocks AS (
    SELECT
        low, high,
        unnest(range(_internal.block_of(low), _internal.block_of(high) + 1))::INTEGER AS block_id
    FROM line_spans
),
shown_places AS (
    SELECT
        block_id, block_id::BIGINT * _internal.block_size() AS origin,
        greatest(min(low) - origin, 1) AS first_place, max(high) - origin AS last_place
    FROM span_blocks
    GROUP BY block_id
),
shown_blocks AS (
    SELECT *, string_split(gaps, chr(31))[:-2][first_place : last_place] AS texts
    FROM _blocks JOIN shown_places USING (block_id)
),
shown_tokens AS (
    SELECT
        document_id, origin, position, cased_at, cased,
        unnest(range(first_place, first_place + len(texts))) AS place,
        unnest(texts) AS gap,
        unnest(words[first_place : last_place]) AS word_id
    FROM shown_blocks
),
text_around AS (  -- `gap` is the text before a token. A document's closing text has a row with no word
    SELECT
        document_id, origin + place AS address, position + place - 1 AS position,
        gap, coalesce(cased[list_position(cased_at, place::UTINYINT)], word_id) AS form_id
    FROM shown_tokens
),
line_places AS (SELECT *, unnest(range(low, high + 1)) AS address FROM line_spans),
line_tokens AS (
    SELECT
        p.line, p.address, p.hit, p.opening, p.closing,
        a.position + p.hit - p.opening AS position,  -- so that the opening token has the hit's own
        p.address = p.high AND p.sentence_last IS NOT NULL AS is_past_end,
        CASE
            WHEN p.address = p.sentence_first THEN _internal.opening_marks(a.gap, a.position = 1)
            WHEN p.address > p.sentence_last THEN _internal.closing_marks(a.gap, a.form_id IS NULL)
            WHEN p.address = p.low AND p.sentence_first IS NOT NULL THEN '… '
            WHEN is_past_end THEN ' …'
            WHEN p.address = p.low OR p.address > c.first_token THEN ''
            ELSE a.gap
        END AS gap,
        CASE
            WHEN is_past_end OR p.address > c.first_token AND p.address > p.low THEN ''
            WHEN mark = '' THEN t.term
            WHEN c.address IS NULL AND list_contains(p.near, p.address)
                OR c.address IS NOT NULL AND list_has_any(p.near, range(c.first_token, c.last_token + 1))
                THEN mark || t.term || mark
            ELSE t.term
        END AS form
    FROM line_places AS p
    JOIN text_around AS a USING (address, document_id)
    LEFT JOIN line_contractions AS c ON c.address = p.address
    LEFT JOIN _terms AS t ON t.term_id = coalesce(c.form_id, a.form_id)
),
line_lists AS (
    SELECT
        line, max(opening - address) AS before,
        max(closing - opening) + 1 AS size, max(closing - hit) + 1 AS length,
        list((address, position, gap, form)::STRUCT(
            address BIGINT, position BIGINT, gap VARCHAR, form VARCHAR
        )) AS unsorted
    FROM line_tokens
    GROUP BY line
),
line_rows AS (SELECT line, before, size, length, list_sort(unsorted) AS row_tokens FROM line_lists),
line_parts AS (
    SELECT
        line, before, size, length, row_tokens[before + 1] AS opener,
        list_transform(row_tokens, lambda t: concat(t.gap, t.form)) AS pieces
    FROM line_rows
)
SELECT
    line, opener.position AS position,
    _internal.one_line(concat(array_to_string(pieces[1 : before], ''), opener.gap)) AS left_context,
    _internal.one_line(concat(opener.form, array_to_string(pieces[before + 2 : before + size], ''))) AS match,
    _internal.one_line(array_to_string(pieces[before + size + 1 :], '')) AS right_context,
    _internal.one_line(array_to_string(pieces, '')) AS whole,
    length
FROM line_parts;
