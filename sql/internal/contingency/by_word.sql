-- Each tagged id as a `member` of its word, with the word's frequency over the members here. If
-- `is_other`, its word is that of the collocates' layer.
CREATE OR REPLACE MACRO _internal.by_word(margins, is_other := false) AS TABLE
SELECT
    t.term_id, t.term AS label, m.term_id AS member,
    sum(m.freq) OVER (PARTITION BY t.term_id) AS freq
FROM query_table(margins) AS m JOIN _terms AS t ON t.term_id = _internal.shown_term(m.term_id, is_other);
