-- The addresses of a block's first tokens, as a list.
CREATE OR REPLACE MACRO addresses_in(block, size) AS
range(block::BIGINT * block_size() + 1, block::BIGINT * block_size() + size + 1);
