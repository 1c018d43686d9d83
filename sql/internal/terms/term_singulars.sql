-- Each regular plural among some rows of `word, freq` whose `singular` is there too. This groups
-- variants in text that has no lemmas.
CREATE OR REPLACE MACRO _internal.term_singulars(counted, language) AS TABLE
WITH plural_endings(code, plural, singular) AS (
    VALUES
        ('en', 's', ''), ('en', 'ies', 'y'), ('en', 'sses', 'ss'), ('en', 'xes', 'x'), ('en', 'ches', 'ch'),
        ('en', 'shes', 'sh'), ('fr', 's', ''), ('fr', 'ux', 'u'), ('fr', 'aux', 'al'), ('es', 's', ''),
        ('es', 'es', ''), ('es', 'ones', 'ón'), ('es', 'ces', 'z'), ('pt', 's', ''), ('pt', 'res', 'r'),
        ('pt', 'ões', 'ão'), ('pt', 'ais', 'al')
),
false_plurals(code, listed) AS (
    VALUES
        ('en', 'news goods means arms customs economics politics physics mechanics dynamics aerodynamics '
            || 'electronics ethics statistics graphics plastics premises proceeds species series odds lens'),
        ('fr', 'cours fois mois fils pays fonds sens bras temps poids pois puis dans sans sous gens vers')
)
SELECT p.word, min_by(s.word, (-s.freq, s.word)) AS singular
FROM query_table(counted) AS p
JOIN plural_endings AS e ON e.code = language AND ends_with(p.word, e.plural)
JOIN query_table(counted) AS s ON s.word = left(p.word, -length(e.plural)) || e.singular
WHERE length(p.word) > 3 AND NOT ends_with(p.word, 'ss')
    AND p.word NOT IN (SELECT unnest(string_split(listed, ' ')) FROM false_plurals WHERE code = language)
GROUP BY p.word;
