-- One row for each block that has a value of a stored attribute: its term ids, with 0 for none.
CREATE OR REPLACE MACRO _internal.attribute_ids(attribute_name) AS TABLE
SELECT block_id, ids FROM _token_attributes WHERE attribute = attribute_name;
