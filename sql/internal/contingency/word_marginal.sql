-- f1, as a convention takes it from a word's frequency, its row's sum, and the window's slots.
CREATE OR REPLACE MACRO _internal.word_marginal(convention, freq, row_sum, slots) AS
CASE
    WHEN convention IN ('matrix', 'span') THEN row_sum
    WHEN convention = 'tokens' THEN freq
    WHEN convention = 'cqpweb' THEN freq * slots
END;
