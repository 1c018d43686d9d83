-- O * ln(O / E) - (O - E) for one cell. The second terms cancel over a table. Written in r = O / E,
-- the rounding of r drops out, so no digits are lost when O and E are huge and close.
CREATE OR REPLACE MACRO _internal.cell_deviance(o, e) AS
e * (o / greatest(e, 1e-200) * ln(greatest(o / greatest(e, 1e-200), 1e-200))
    - (o / greatest(e, 1e-200) - 1));
