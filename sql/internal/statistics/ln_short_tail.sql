-- `ln_hypergeometric_tail` for a table above chance. With a small cell, a few hundred terms of the sum
-- are enough; with none, the saddlepoint approximation is as good.
CREATE OR REPLACE MACRO _internal.ln_short_tail(cells) AS
list_transform([cells], lambda high: CASE
    WHEN least(high.o11, high.o12, high.o21, high.o22) < 2000
        THEN _internal.ln_hypergeometric(high.o11, high.o12, high.o21, high.o22)
            + ln(_internal.tail_terms(high.o11, high.o12, high.o21, high.o22))
    ELSE _internal.ln_normal_tail(_internal.saddlepoint_z(high.o11 - 0.5, high.o12 + 0.5, high.o21 + 0.5, high.o22 - 0.5))
END)[1];
