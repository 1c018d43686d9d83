-- log2(above / below), or NULL unless both are positive.
CREATE OR REPLACE MACRO _internal.log2_ratio(above, below) AS
CASE WHEN above > 0 AND below > 0 THEN log2(above::DOUBLE / below) END;
