-- The lines that an entry's rows count. `form` is the commonest wording of a row's commonest pattern, in
-- which each word past the fourth halves the count, and `plainness` weighs it. A wording that opens with
-- a verb's base form counts two and a half times. `sense` is the one that most of its lines have.
-- In `place`, the best example is first; one in another wording or sense is worse.
CREATE OR REPLACE MACRO _internal.entry_lines(chosen, word_lines, meetings, lang) AS TABLE
WITH row_lines AS (
    SELECT
        c.word_id, c.relation_id, c.collocate, c.relation, c.pos_lines, c.f12, c.docs, c.score,
        l.* EXCLUDE (word_id), m.form AS wording, m.plainness,
        CASE WHEN m.opens_with_base THEN 2.5 ELSE 1 END AS base_weight,
        pow(0.5, greatest(len(string_split(m.form, ' ')) - 4, 0)) AS closeness,
        count(*) OVER (PARTITION BY c.word_id, c.relation_id, c.collocate, m.pattern) AS so_built,
        count(*) OVER (PARTITION BY c.word_id, c.relation_id, c.collocate, m.form) AS so_worded,
        count(*) OVER (PARTITION BY c.word_id, c.relation_id, c.collocate, l.sense) AS so_meant
    FROM query_table(chosen) AS c
    JOIN query_table(meetings) AS m USING (word_id, relation_id, collocate)
    JOIN query_table(word_lines) AS l USING (word_id, line)
),
typical AS (
    SELECT
        word_id, relation_id, collocate,
        min_by(
            wording, (-so_built * closeness * plainness, -so_worded * base_weight, length(wording), wording)
        ) AS form,
        min_by(sense, (-so_meant, sense)) AS usual_sense,
        min((-so_meant, sense, sense_name))[3] AS usual_sense_name
    FROM row_lines
    GROUP BY word_id, relation_id, collocate
)
SELECT
    word_id, r.word, nullif(r.pos, '') AS pos, r.pos_lines, t.usual_sense AS sense,
    t.usual_sense_name AS sense_name, relation_id, r.relation, collocate, t.form, r.f12, r.docs, r.score,
    d.document, r.position, r.left_context, r.match, r.right_context, r.whole AS example,
    row_number() OVER (
        PARTITION BY word_id, relation_id, collocate
        ORDER BY
            _internal.example_score(_internal.rough_score(r.size, r.rare, r.repeats, r.points_back), r.whole, lang)
            * CASE WHEN r.wording = t.form THEN 1 ELSE 0.1 END
            * CASE WHEN r.sense = t.usual_sense THEN 1 ELSE 0.5 END
            -- The further apart the two words stand, the likelier it is that the parser erred.
            * r.closeness DESC,
            r.line
    ) AS place
FROM row_lines AS r
JOIN typical AS t USING (word_id, relation_id, collocate)
JOIN _catalogue AS d USING (document_id);
