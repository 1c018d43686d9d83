-- Each unit's vote for the candidate of the lowest `strength`, where that wins most of its `f12` units.
CREATE OR REPLACE MACRO _internal.unit_votes(held) AS TABLE
SELECT group_id, document_id, strength
FROM (
    SELECT group_id, document_id, min(strength) AS strength, arg_min(f12, strength) AS f12
    FROM query_table(held)
    GROUP BY group_id, document_id
)
QUALIFY 2 * count(*) OVER (PARTITION BY strength) > f12;
