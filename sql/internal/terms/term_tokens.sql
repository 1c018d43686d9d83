-- One row a written word of a stream, from its `opening` token to its `closing` one: what a tagger
-- has cut at a hyphen, or out of a contraction, is whole again. `joiner` is what a term has before
-- the word, a space or nothing. It `is_cut` from the word before by punctuation or a sentence's end.
-- `form` is the word as it stands. `has_capital` is NULL where any word might have one.
CREATE OR REPLACE MACRO _internal.term_tokens(stream) AS TABLE
WITH block_tokens AS (
    SELECT
        document_id, block_id::BIGINT * _internal.block_size() AS origin, phrase_starts,
        sentence_starts, unnest(range(1, len(words) + 1))::UTINYINT AS place,
        unnest(words) AS word_id, unnest(coalesce(lemmas, words)) AS lemma_id, unnest(tags) AS tag_id,
        unnest(_internal.block_forms(words, cased_at, cased)) AS form_id,
        unnest(string_split(gaps, chr(31))[: len(words)]) AS gap
    FROM _blocks, _internal.planned_as_many()
    WHERE block_id IN (SELECT block_id FROM query_table(stream))
),
span_tokens AS (
    SELECT unnest(range(origin + 1, origin + len(ids) + 1)) AS address, origin + starts[1] AS edge
    FROM query_table(stream)
),
spelt_tokens AS (
    SELECT
        b.document_id, b.origin + b.place AS address, w.term AS word, l.term AS lemma, f.term AS form, b.tag_id,
        CASE WHEN list_contains(b.sentence_starts, b.place) THEN ' ' ELSE b.gap END AS gap,
        list_contains(b.phrase_starts, b.place) OR coalesce(s.address = s.edge, false) AS is_cut,
        CASE WHEN NOT list_contains(b.sentence_starts, b.place) AND NOT regexp_matches(b.gap, '[:«“"‘—–!?]')
            THEN b.form_id IN (SELECT term_id FROM _terms WHERE regexp_matches(term, '\p{Lu}'))
        END AS has_capital
    FROM block_tokens AS b
    JOIN span_tokens AS s ON s.address = b.origin + b.place
    JOIN _terms AS w ON w.term_id = b.word_id
    JOIN _terms AS l ON l.term_id = b.lemma_id
    JOIN _terms AS f ON f.term_id = b.form_id
),
kept_hyphens AS (SELECT address FROM spelt_tokens WHERE word = '-' AND gap = ''),
contracted AS (SELECT unnest(range(address + 1, address + size)) AS address FROM _contractions),
glued_tokens AS (
    SELECT *, address - row_number() OVER (ORDER BY address) AS run
    FROM spelt_tokens
    WHERE gap = '-' OR address IN (FROM contracted UNION ALL FROM kept_hyphens)
        OR gap = '' AND address - 1 IN (FROM kept_hyphens)
),
word_tails AS (
    SELECT
        min(address) - 1 AS address, max(address) AS closing, max_by(tag_id, address) AS tag_id,
        string_agg(gap || word, '' ORDER BY address) AS word,
        string_agg(gap || form, '' ORDER BY address) AS form,
        string_agg(gap || lemma, '' ORDER BY address) AS lemma
    FROM glued_tokens
    GROUP BY run
)
SELECT
    s.document_id, s.address AS opening, coalesce(t.closing, s.address) AS closing,
    coalesce(written.term, concat(s.word, t.word)) AS word,
    coalesce(written.term, concat(s.lemma, t.lemma)) AS lemma,
    coalesce(written.term, concat(s.form, t.form)) AS form,
    coalesce(t.tag_id, s.tag_id) AS tag_id, s.has_capital,
    CASE WHEN s.gap = '' THEN '' ELSE ' ' END AS joiner,
    s.is_cut OR regexp_matches(s.gap, '[^\s\pZ]') AS is_cut,
    s.gap IN ('.', '://', '@') AS continues_address
FROM spelt_tokens AS s
ANTI JOIN glued_tokens AS g ON g.address = s.address
LEFT JOIN word_tails AS t ON t.address = s.address
LEFT JOIN _contractions AS c ON c.address = s.address
LEFT JOIN _terms AS written ON written.term_id = c.word_id;
