-- The `hashed` of `sequences_at`, from a list of ids.
CREATE OR REPLACE MACRO _internal.hash_of_ids(ids) AS
hash(ids[1], ids[2], ids[3], ids[4], ids[5], ids[6], ids[7], ids[8], ids[9], ids[10], ids[11], ids[12]);
