-- One row: the layer whose spelling a layer has, and the corpus's language and word rules.
CREATE OR REPLACE MACRO _internal.base_layer(layer_name) AS TABLE
SELECT coalesce((SELECT m.base FROM main.merged_layers AS m WHERE m.layer = layer_name), layer_name) AS base, c.lang, c.rules
FROM _internal.corpus_language() AS c;
