-- How far a collocate leans to the first of two words: log2 of the ratio of its counts, each divided
-- by its word's corpus frequency. One more co-occurrence is shared out in proportion to those frequencies,
-- which keeps the ratio finite and cannot change its sign.
CREATE OR REPLACE MACRO _internal.leaning(f12, freq, versus_f12, versus_freq) AS
_internal.log2_ratio(
    f12 / nullif(freq, 0) + 1 / nullif(freq + versus_freq, 0),
    versus_f12 / nullif(versus_freq, 0) + 1 / nullif(freq + versus_freq, 0)
);
