-- So many bins that chance fills each to a quarter of `min_freq`.
CREATE OR REPLACE MACRO _internal.bins_for(tokens, slots, min_freq) AS
(4 * tokens::BIGINT * len(slots) // greatest(min_freq, 1) + 1)::UBIGINT;
