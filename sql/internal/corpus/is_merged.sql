-- Whether a layer is one that `merge` made. Such a layer hides an attribute of the same name.
CREATE OR REPLACE MACRO _internal.is_merged(layer_name) AS
NOT _internal.is_word_layer(layer_name) AND layer_name IN (SELECT m.layer FROM _merged_layers AS m);
