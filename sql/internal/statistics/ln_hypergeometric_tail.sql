-- ln of the probability, given a table's sums, that its first cell is at least as high as in `cells`.
-- At or below chance it comes from the opposite tail, which is the shorter one there.
CREATE OR REPLACE MACRO _internal.ln_hypergeometric_tail(cells) AS
-- A list of one names a value, so that its expression is expanded and computed once.
list_transform([cells], lambda seen: CASE
    WHEN least(seen.o11, seen.o22) <= 0 OR least(seen.o12, seen.o21) < 0 THEN 0
    ELSE list_transform(
        [_internal.ln_short_tail(CASE WHEN seen.o11 * seen.o22 > seen.o12 * seen.o21 THEN seen ELSE {
            'o11': seen.o12 + 1, 'o12': seen.o11 - 1, 'o21': seen.o22 - 1, 'o22': seen.o21 + 1
        } END)],
        lambda ln_tail: CASE
            WHEN seen.o11 * seen.o22 > seen.o12 * seen.o21 THEN ln_tail ELSE ln(1 - exp(ln_tail))
        END
    )[1]
END)[1];
