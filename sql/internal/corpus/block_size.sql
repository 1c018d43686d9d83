-- The number of tokens in a full row of `blocks`. No window is wider, so a token's window never
-- reaches past the neighbouring rows.
CREATE OR REPLACE MACRO _internal.block_size() AS 128;
