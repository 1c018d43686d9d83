-- One row for each word in each of the parts, with its frequency there, which may be 0. `counted`
-- has document_id, word and freq; `parts` has document_id, tokens, part and bin.
--
-- `low` and `high` are a 95% interval of the rate. The frequency's variance comes from how far each
-- document is from the part's rate. A few documents often miss the bursts, so its ratio to the
-- frequency is at least that of all the parts together, and at least 1. One document gives none.
CREATE OR REPLACE MACRO _internal.word_course(counted, parts, listed) AS TABLE
WITH part_sizes AS (
    SELECT
        part, bin, sum(tokens)::BIGINT AS tokens, count(*) FILTER (tokens > 0) AS documents,
        sum(pow(tokens, 2)) AS squared_sizes
    FROM query_table(parts)
    GROUP BY ALL
),
in_parts AS (
    SELECT
        p.part, c.word, sum(c.freq)::BIGINT AS freq, count(*) AS docs,
        sum(pow(c.freq, 2)) AS squares, sum(c.freq::DOUBLE * p.tokens) AS products
    FROM query_table(counted) AS c JOIN query_table(parts) AS p USING (document_id)
    GROUP BY ALL
),
rates AS (
    SELECT
        w.place, w.word, s.*, c.squares, c.products, coalesce(c.freq, 0) AS freq, coalesce(c.docs, 0) AS docs,
        _internal.share(coalesce(c.freq, 0), s.tokens) AS rate
    FROM query_table(listed) AS w
    CROSS JOIN part_sizes AS s
    LEFT JOIN in_parts AS c ON c.part = s.part AND c.word = w.word
),
spreads AS (
    SELECT
        *, (squares - 2 * rate * products + rate * rate * squared_sizes) * documents / nullif(documents - 1, 0) AS spread
    FROM rates
),
bursts AS (
    SELECT
        *, _internal.student_95(documents - 1) AS reach,
        greatest(1, spread / freq, sum(spread) OVER same / sum(freq) FILTER (spread IS NOT NULL) OVER same) AS burstiness
    FROM spreads
    WINDOW same AS (PARTITION BY word)
)
SELECT
    place, part, word, freq, 1e6 * rate AS per_million, docs, bin, tokens,
    1e6 * _internal.count_bound(freq, burstiness, -reach) / tokens AS low,
    CASE WHEN documents > 1 THEN 1e6 * least(1, _internal.count_bound(freq, burstiness, reach) / tokens) END AS high
FROM bursts;
