-- For each `group_id` of some candidates, the `most` whose text is worth making, each with a `line`.
CREATE OR REPLACE MACRO _internal.shortlisted(candidates, most) AS TABLE
WITH rough_scores AS (
    SELECT *, _internal.rough_score(size, rare, repeats, points_back) AS rough FROM query_table(candidates)
),
short_lists AS (
    FROM rough_scores
    QUALIFY row_number() OVER (PARTITION BY group_id ORDER BY rough DESC, opening, closing) <= most
)
SELECT *, row_number() OVER (ORDER BY group_id, opening, closing) AS line FROM short_lists;
