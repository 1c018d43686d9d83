-- Cubic mutual information: PMI with the pair's frequency cubed, so rare pairs no longer win.
-- Formula: log2(O^3 / E)
-- Bias: Frequent pairs come first, function words among them; use it with --stopwords.
-- Capped: yes
CREATE OR REPLACE MACRO mi3(f12, f1, f2, n) AS _internal.log2_ratio(pow(f12, 3), _internal.expected(f1, f2, n));
