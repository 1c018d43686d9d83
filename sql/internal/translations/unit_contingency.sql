-- A row like those of `contingency`, for a query and one translation, from their numbers of units.
CREATE OR REPLACE MACRO _internal.unit_contingency(source, target, shared, first_units, second_units, total) AS TABLE
SELECT
    source AS word, target AS collocate, shared::BIGINT AS f12,
    first_units::BIGINT AS f1, second_units::BIGINT AS f2, total::BIGINT AS n,
    _internal.expected(f1, f2, n) AS expected, f1 AS word_freq, f2 AS collocate_freq,
    f2 / n AS p, false AS in_window, 1 AS candidates;
