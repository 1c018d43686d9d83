-- The block of an address. A token's address is block_id * block_size() + its place, from 1.
CREATE OR REPLACE MACRO block_of(address) AS ((address - 1) // block_size())::INTEGER;
