-- The sum of Oij * ln(Oij / Eij) over the cells a, b, c and d.
CREATE OR REPLACE MACRO _internal.half_deviance(a, b, c, d) AS
list_aggregate(list_transform(
    [
        {'o': a, 'e': (a + b) * (a + c) / (a + b + c + d)},
        {'o': b, 'e': (a + b) * (b + d) / (a + b + c + d)},
        {'o': c, 'e': (c + d) * (a + c) / (a + b + c + d)},
        {'o': d, 'e': (c + d) * (b + d) / (a + b + c + d)}
    ],
    lambda one_cell: _internal.cell_deviance(one_cell.o, one_cell.e)
), 'sum');
