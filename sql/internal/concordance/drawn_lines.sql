-- So many of the numbers from 1 to `total`, which the seed picks at random.
CREATE OR REPLACE MACRO _internal.drawn_lines(total, size, seed) AS TABLE
SELECT line FROM generate_series(1, total) AS lines(line)
ORDER BY md5(concat(seed, ':', line))
LIMIT size;
