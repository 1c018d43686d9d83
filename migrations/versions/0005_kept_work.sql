-- Conditions that `subcorpus` keeps. Each works as a boolean metadata column, in every language.
CREATE TABLE named_subcorpora (name VARCHAR NOT NULL, condition VARCHAR NOT NULL);
