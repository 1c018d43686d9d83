-- A term, or * for the id of an open slot.
CREATE OR REPLACE MACRO _internal.or_slot(term_text, id) AS CASE WHEN id = 0 THEN '*' ELSE term_text END;
