-- One row that the planner takes for about a hundred. DuckDB expects UNNEST to add no rows, and so
-- would build its hash tables from the tokens and not from the vocabulary. Joining this to the
-- blocks puts the estimate right.
CREATE OR REPLACE MACRO _internal.planned_as_many() AS TABLE
SELECT true AS planned FROM range(640) WHERE range * range < 1;
