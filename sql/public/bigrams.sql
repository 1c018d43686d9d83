-- One row for every pair of adjacent words, with its scores.
CREATE OR REPLACE VIEW bigrams AS FROM pairs();
