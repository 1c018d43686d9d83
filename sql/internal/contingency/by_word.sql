-- Each tagged id as a `member` of its word, with the word's frequency over the members here.
CREATE OR REPLACE MACRO _internal.by_word(margins) AS TABLE
SELECT
    t.term_id, t.term AS label, m.term_id AS member,
    sum(m.freq) OVER (PARTITION BY t.term_id) AS freq
FROM query_table(margins) AS m JOIN main.terms AS t ON t.term_id = _internal.word_of(m.term_id);
