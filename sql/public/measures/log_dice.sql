-- logDice, as in Sketch Engine: at most about 14, and comparable between corpora. In a window, f1 and
-- f2 are the words' corpus frequencies.
-- Formula: 14 + log2(2 * O / (f1 + f2))
-- Bias: Typical partners of middling frequency come first; use it with --min-freq.
-- Arguments: f12, CASE WHEN in_window THEN word_freq ELSE f1 END, CASE WHEN in_window THEN collocate_freq ELSE f2 END, n
CREATE OR REPLACE MACRO log_dice(f12, f1, f2, n) AS 14 + _internal.log2_ratio(dice(f12, f1, f2, n), 1);
