-- The term that a tagged id is shown as: its own, or if `is_other`, that from `two_layer_blocks`.
CREATE OR REPLACE MACRO _internal.shown_term(id, is_other) AS
CASE WHEN is_other THEN _internal.tag_of(id) ELSE _internal.word_of(id) END;
