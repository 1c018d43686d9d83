-- The address before a block's first token.
CREATE OR REPLACE MACRO _internal.origin_of(block) AS block::BIGINT * _internal.block_size();
