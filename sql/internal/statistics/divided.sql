-- above / below, or NULL unless `below` is positive.
CREATE OR REPLACE MACRO _internal.divided(above, below) AS CASE WHEN below > 0 THEN above::DOUBLE / below END;
