-- One row for each two different words that at least :min_freq sentences hold.
SELECT word, collocate, count(*) AS f12
FROM (SELECT sort_array(array_distinct(words)) AS members FROM IDENTIFIER(:source))
LATERAL VIEW posexplode(members) earlier AS place, word
LATERAL VIEW explode(slice(members, place + 2, size(members))) later AS collocate
GROUP BY word, collocate
HAVING count(*) >= :min_freq
