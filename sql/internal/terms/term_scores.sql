-- The rows of `whole_terms`, each with its score. docs/terms.md gives the reason for each part.
CREATE OR REPLACE MACRO _internal.term_scores(counts) AS TABLE
WITH term_evidence AS (
    SELECT
        *,
        keyness + 0.5 * family_keyness
        + CASE WHEN size > 1 THEN (0.75 + keyness / 5) * ln(freq - nested) + 0.5 * ln(freq / rarest_freq) ELSE 0 END
        + 0.75 * ln(1 + noun_phrases)
        + 0.5 * ln(docs)
        + 2.5 * in_prose
        - 1.25 * greatest(size - 2, 0)
        - CASE WHEN 'L' IN shape THEN 3 ELSE 0 END
        - CASE WHEN 'P' IN shape THEN 2 ELSE 0 END
        - CASE WHEN has_seldom_noun AND 'W' IN shape THEN 2 ELSE 0 END
        - CASE WHEN has_verb AND 'W' IN shape THEN 1 + ln(freq) ELSE 0 END
        - CASE WHEN has_symbol OR has_vague_word THEN 5 ELSE 0 END AS evidence
    FROM query_table(counts)
)
SELECT
    term, freq, docs,
    round(
        evidence
        -- Names would fill the top. They are drawn to a score that three terms in a hundred pass.
        + 0.75 * name_share * ((SELECT quantile_cont(evidence, 0.97) FROM term_evidence) - evidence)
        - CASE WHEN 'W' IN shape THEN 0.3 * part_name_share * abs(evidence) ELSE 0 END,
        6
    ) AS score,
    places
FROM term_evidence;
