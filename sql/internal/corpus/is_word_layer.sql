-- Whether a layer is `word`, `form` or `lemma`: those that `blocks` holds, and that share an index.
CREATE OR REPLACE MACRO _internal.is_word_layer(layer) AS layer IN ('word', 'form', 'lemma');
