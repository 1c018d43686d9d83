-- How much commoner a word is here than in general language, by its rates per million. A word that
-- general language lacks needs a rate too.
CREATE OR REPLACE MACRO _internal.term_keyness(own_rate, general_rate) AS ln(own_rate / (general_rate + 0.3));
