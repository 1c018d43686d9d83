-- The part of speech in an id from `tagged_blocks`; 0 for none.
CREATE OR REPLACE MACRO _internal.tag_of(id) AS (id::BIGINT >> 32)::INTEGER;
