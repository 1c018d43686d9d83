-- Pair counts of tagged ids. Each has a part of the mass of its words' cell in `untagged`, in
-- proportion to its count.
CREATE OR REPLACE MACRO _internal.with_shared_mass(counted, untagged) AS TABLE
SELECT c.*, w.mass * (c.f12 / w.f12) AS mass
FROM query_table(counted) AS c
JOIN query_table(untagged) AS w
    ON w.word_id = _internal.word_of(c.word_id) AND w.collocate_id = _internal.word_of(c.collocate_id);
