-- Hits, each a list of term `ids`, counted by unit and spelling. Those that begin or end with
-- one of a list of stop words are left out.
CREATE OR REPLACE MACRO _internal.match_frequencies(hits, stopped) AS TABLE
WITH match_counts AS (SELECT unit_id, ids, count(*) AS freq FROM query_table(hits) GROUP BY ALL),
stop_terms AS (FROM _internal.listed_terms(stopped::VARCHAR[]) WHERE len(stopped) > 0),
kept_matches AS (
    FROM match_counts WHERE ids[1] NOT IN (FROM stop_terms) AND ids[-1] NOT IN (FROM stop_terms)
)
SELECT m.unit_id, s.term AS word, sum(m.freq)::BIGINT AS freq
FROM kept_matches AS m JOIN _internal.spelt_out('kept_matches') AS s USING (ids)
GROUP BY ALL;
