-- The addresses of a block's first tokens, as a list.
CREATE OR REPLACE MACRO _internal.addresses_in(block, size) AS
range(block::BIGINT * _internal.block_size() + 1, block::BIGINT * _internal.block_size() + size + 1);
