-- An estimate moved towards 0 by a margin, and no further than 0.
CREATE OR REPLACE MACRO _internal.towards_zero(estimate, margin) AS
list_transform(
    [{'centre': estimate, 'reach': margin}],
    lambda bounds: CASE
        WHEN abs(bounds.centre) <= bounds.reach THEN 0
        ELSE bounds.centre - sign(bounds.centre) * bounds.reach
    END
)[1];
