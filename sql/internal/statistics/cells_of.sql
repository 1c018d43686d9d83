-- The four cells of a 2x2 table, as a struct.
CREATE OR REPLACE MACRO _internal.cells_of(f12, f1, f2, n) AS
{'o11': f12, 'o12': f1 - f12, 'o21': f2 - f12, 'o22': n - (f1 + f2) + f12};
