-- The start of the bin that holds a number. The rounding keeps 0.3 in its own bin of width 0.1.
CREATE OR REPLACE MACRO _internal.bin_start(number, width) AS round(floor(round(number / width, 9)) * width, 9);
