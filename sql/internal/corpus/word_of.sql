-- The term's own id, in an id from `tagged_blocks` or a plain one.
CREATE OR REPLACE MACRO _internal.word_of(id) AS (id & 2147483647)::INTEGER;
