-- A block's tokens as written: its words, with the cased forms put back in their places.
CREATE OR REPLACE MACRO _internal.block_forms(word_ids, places, form_ids) AS
list_transform(word_ids, lambda id, i: coalesce(form_ids[list_position(places, i)], id));
