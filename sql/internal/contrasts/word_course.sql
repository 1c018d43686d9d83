-- One row for each word in each of the groups, with its frequency there, which may be 0. `counted`
-- has unit_id, word and freq; `groups` has unit_id, tokens, group_id and bin.
--
-- `low` and `high` are a 95% interval of the rate. The frequency's variance comes from how far each
-- document is from the group's rate. A few documents often miss the bursts, so its ratio to the
-- frequency is at least that of all the groups together, and at least 1. One document gives none.
CREATE OR REPLACE MACRO _internal.word_course(counted, groups, listed) AS TABLE
WITH group_sizes AS (
    SELECT
        group_id, bin, sum(tokens)::BIGINT AS tokens, count(*) FILTER (tokens > 0) AS documents,
        sum(pow(tokens, 2)) AS squared_sizes
    FROM query_table(groups)
    GROUP BY ALL
),
in_groups AS (
    SELECT
        p.group_id, c.word, sum(c.freq)::BIGINT AS freq, count(*) AS docs,
        sum(pow(c.freq, 2)) AS squares, sum(c.freq::DOUBLE * p.tokens) AS products
    FROM query_table(counted) AS c JOIN query_table(groups) AS p USING (unit_id)
    GROUP BY ALL
),
rates AS (
    SELECT
        w.place, w.word, s.*, c.squares, c.products, coalesce(c.freq, 0) AS freq, coalesce(c.docs, 0) AS docs,
        _internal.share(coalesce(c.freq, 0), s.tokens) AS rate
    FROM query_table(listed) AS w
    CROSS JOIN group_sizes AS s
    LEFT JOIN in_groups AS c ON c.group_id = s.group_id AND c.word = w.word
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
    place, group_id, word, freq, 1e6 * rate AS per_million, docs, bin, tokens,
    1e6 * _internal.count_bound(freq, burstiness, -reach) / tokens AS low,
    CASE WHEN documents > 1 THEN 1e6 * least(1, _internal.count_bound(freq, burstiness, reach) / tokens) END AS high
FROM bursts;
