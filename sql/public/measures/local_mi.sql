-- Local mutual information: PMI weighted by the pair's frequency.
-- Formula: O * log2(O / E)
-- Bias: Frequent pairs come first; it ranks much as log-likelihood does.
-- Capped: yes
CREATE OR REPLACE MACRO local_mi(f12, f1, f2, n) AS f12 * pmi(f12, f1, f2, n);
