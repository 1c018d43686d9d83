-- Spans of a merged layer, with their addresses as those of the words.
CREATE OR REPLACE MACRO _internal.in_words(spans, layer_name) AS TABLE
WITH span_tokens AS (
    SELECT DISTINCT unnest([opening, closing, sentence_first, sentence_last] || near) AS address FROM query_table(spans)
),
span_words AS (
    SELECT
        s.address,
        b.word_address + b.offsets[(s.address - 1) % _internal.block_size() + 1] AS first_word,
        b.word_address + b.offsets[(s.address - 1) % _internal.block_size() + 2] - 1 AS last_word
    FROM span_tokens AS s
    JOIN _merged_blocks AS b ON b.layer = layer_name AND b.block_id = _internal.block_of(s.address)
),
near_words AS (
    SELECT s.line, flatten(list(range(w.first_word, w.last_word + 1))) AS near
    FROM (SELECT line, unnest(near) AS address FROM query_table(spans)) AS s
    JOIN span_words AS w USING (address)
    GROUP BY s.line
)
SELECT s.* REPLACE (
    o.first_word AS opening, c.last_word AS closing, coalesce(n.near, []) AS near,
    f.first_word AS sentence_first, l.last_word AS sentence_last
)
FROM query_table(spans) AS s
JOIN span_words AS o ON o.address = s.opening
JOIN span_words AS c ON c.address = s.closing
LEFT JOIN span_words AS f ON f.address = s.sentence_first
LEFT JOIN span_words AS l ON l.address = s.sentence_last
LEFT JOIN near_words AS n USING (line);
