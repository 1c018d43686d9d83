-- Whether a layer is one that `merge` made.
CREATE OR REPLACE MACRO _internal.is_merged(layer) AS layer NOT IN ('word', 'form', 'lemma');
