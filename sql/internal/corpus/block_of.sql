-- The block of an address. A token's address is block_id * block_size() + its place, from 1.
CREATE OR REPLACE MACRO _internal.block_of(address) AS ((address - 1) // _internal.block_size())::INTEGER;
