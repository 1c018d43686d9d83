-- Hardie's log ratio: how many times commoner the collocate is with the word than elsewhere, in bits.
-- Formula: log2((max(O, 0.5) / f1) / (max(O21, 0.5) / (n - f1))); 0.5 replaces only a zero, not a smoothed count
-- Bias: Rare pairs come first; use it with --min-freq, or use lrc.
-- Directional: yes
CREATE OR REPLACE MACRO log_ratio(f12, f1, f2, n) AS
CASE WHEN f1 > 0 AND n > f1 THEN
    _internal.if_possible(f12, f1, f2, n)
    * log2((_internal.half_for_zero(f12) / f1) / (_internal.half_for_zero(f2::DOUBLE - f12) / (n::DOUBLE - f1)))
END;
