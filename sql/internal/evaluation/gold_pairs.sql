-- The pairs on a gold list that are terms, spelt as a layer spells them. The three lists run in
-- step, and an `entry` may have several readings. With `either_order`, the lesser word is first.
CREATE OR REPLACE MACRO _internal.gold_pairs(entries, gold_words, gold_collocates, layer, either_order) AS TABLE
SELECT
    e.entry::INTEGER AS entry,
    CASE WHEN either_order THEN least(w.term, k.term) ELSE w.term END AS word,
    CASE WHEN either_order THEN greatest(w.term, k.term) ELSE k.term END AS collocate
FROM unnest(entries) WITH ORDINALITY AS e(entry, place)
JOIN _internal.named_terms(gold_words, layer) AS w ON w.number = e.place
JOIN _internal.named_terms(gold_collocates, layer) AS k ON k.number = e.place;
